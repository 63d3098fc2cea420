"""Which entries of two versions of a file are the same one. Their order does not matter."""

from collections.abc import Callable, Hashable, Sequence

from migrator.sample.entries import Entry, has_words

Pairs = dict[Entry, Entry]

# A name may occur twice, as a value and as an example, so the closest likeness goes first.
_LIKENESSES: list[Callable[[Entry], Hashable]] = [
    lambda entry: (entry.name, entry.words, entry.setting),
    lambda entry: entry.name and (entry.name, entry.words),
    lambda entry: entry.name and (entry.name, entry.setting),
    lambda entry: entry.name and (entry.name, entry.is_set),
    lambda entry: entry.name,
]


def paired(left: Sequence[Entry], right: Sequence[Entry]) -> Pairs:
    pairs: Pairs = {}
    for likeness in _LIKENESSES:
        _pair_by(pairs, {entry: likeness(entry) for entry in left}, {entry: likeness(entry) for entry in right})
    _pair_prose(pairs, left, right)
    for direction in (1, -1):
        _pair_by(pairs, _places(left[::direction]), _places(right[::direction]))
    return pairs


def _pair_by(pairs: Pairs, left: dict[Entry, Hashable], right: dict[Entry, Hashable]) -> None:
    taken = set(pairs.values())
    free: dict[Hashable, list[Entry]] = {}
    for entry, key in right.items():
        if key and entry not in taken:
            free.setdefault(key, []).append(entry)
    for entry, key in left.items():
        if entry not in pairs and free.get(key):
            pairs[entry] = free[key].pop(0)


def _pair_prose(pairs: Pairs, left: Sequence[Entry], right: Sequence[Entry]) -> None:
    """Paragraphs that stand alone, by the lines that they have in common."""
    taken = set(pairs.values())
    free = [entry for entry in right if not entry.body and entry not in taken]
    for entry in left:
        if not entry.body and entry not in pairs:
            lines = set(filter(has_words, entry.words))
            shared = {other: len(lines.intersection(other.words)) for other in free}
            if any(shared.values()):
                pairs[entry] = max(shared, key=shared.__getitem__)
                free.remove(pairs[entry])


def _places(entries: Sequence[Entry]) -> dict[Entry, Hashable]:
    """For each paragraph that stands alone, the setting that comes before it."""
    places: dict[Entry, Hashable] = {}
    name = ""
    for entry in entries:
        name = entry.name or name
        if not entry.body:
            places[entry] = (name, entry.is_postscript)
    return places
