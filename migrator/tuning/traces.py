"""The comments by which a later run tells our lines from the user's, and what ours replaced."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from migrator.editing import originals
from migrator.editing.comment_lines import without_comment
from migrator.editing.originals import Original
from migrator.effective.comparison import differences
from migrator.effective.estate import Estate
from migrator.inventory.layer import Definition, Layer
from migrator.plan.draft import Draft, route_of
from migrator.plan.refusal import Refusal
from migrator.plan.scope import our_definitions
from migrator.values import Route, is_empty, same

UPDATE_COMMENT = "How often a node checks its own status. A fault on a living node is noticed up to this late."

Place = tuple[Layer, Route]


def has_our_comment(item: Definition, comment: str) -> bool:
    layer = item.layer
    return not layer.is_ini and originals.has_comment(layer.text or "", route_of(layer, item.name), comment)


def takes_comments(item: Definition) -> bool:
    return item.layer.is_ini or originals.takes_comments(item.layer.text or "", route_of(item.layer, item.name))


def original_of(item: Definition) -> Original | None:
    return originals.original(item.layer.text or "", route_of(item.layer, item.name), item.layer.is_ini)


def places_of(definitions: Iterable[Definition]) -> list[Place]:
    """In an INI file the last comes first, since a route there is a line number."""
    places = [(item.layer, route_of(item.layer, item.name)) for item in definitions if not item.layer.protection]
    return sorted(places, key=lambda place: -place[1][0] if place[0].is_ini else 0)


@contextmanager
def keeping_originals(draft: Draft, name: str, comment: str | None = None) -> Iterator[None]:
    """Put what the block's edits replace into comments. For a variable, `comment` is what stands above ours."""
    before = draft.estate
    yield
    tree, old = draft.estate.tree, {item.layer.key: item for item in before.definitions(name)}
    edited, by_file = tree.changed_since(before.tree), dict[tuple[str, bool], list[tuple[Route, bool]]]()
    for layer, route in places_of(draft.estate.definitions(name)):
        was, earlier = old.get(layer.key), before.tree.text(layer.path)
        if layer.path not in edited or earlier is None or (was and same(was.value, layer.values[name])):
            continue
        is_replaced = bool(was and (not has_our_comment(was, comment) if comment else is_empty(was.value)))
        if is_replaced or not was or layer.is_ini or "*" in earlier:  # only then is it worth parsing
            by_file.setdefault((layer.path, layer.is_ini), []).append((route, is_replaced))
    texts = {
        path: originals.with_originals(before.tree.text(path) or "", tree.text(path) or "", routes, is_ini)
        for (path, is_ini), routes in by_file.items()
    }
    draft.change_comments({path: text for path, text in texts.items() if text != tree.text(path)}, ())


def put_back(draft: Draft, name: str, places: Iterable[Place], choose: Callable[[Layer, Original], str | None]) -> None:
    """For each place that has its original in a comment, `choose` gives the file's new text, if any."""
    texts: dict[str, str] = {}
    comments = []
    deleted_lines: dict[str, list[int]] = {}
    for layer, route in places:
        for line in deleted_lines.get(layer.path, ()) if layer.is_ini else ():
            route = (route[0] - 1, route[1]) if line < route[0] else route
        found = originals.original(texts.get(layer.path, draft.estate.tree.text(layer.path) or ""), route, layer.is_ini)
        if found and (text := choose(layer, found)) is not None:
            texts[layer.path] = text
            comments.append(found.comment)
            deleted_lines.setdefault(layer.path, []).append(found.line)
    for changed, pair in differences(draft.estate, with_texts(draft.estate, texts)) if texts else ():
        if changed != name:
            raise Refusal(f"`{changed}` shares its value through an alias", pair.old.winner(changed), pair.hosts)
        draft.expect(name, dict.fromkeys(pair.hosts, pair.new.value(name)))
    draft.change_comments(texts, comments)


def texts_around(estate: Estate, name: str) -> dict[str, str]:
    """By path, the files in which we may have left a comment about the variable."""
    layers = [layer for cluster in estate.clusters for layer in cluster.shared_layers]
    layers += [item.layer for item in our_definitions(estate, name)]
    return {layer.path: layer.text for layer in layers if layer.text and not layer.protection}


def delete_stray_comment(draft: Draft, name: str, comment: str) -> None:
    """People move or delete a variable, and leave our comment behind."""
    defining = {item.layer.path for item in draft.estate.definitions(name)}
    others = {path: text for path, text in texts_around(draft.estate, name).items() if path not in defining}
    texts = {path: without_comment(text, comment) for path, text in others.items() if comment in text}
    draft.change_comments({path: text for path, text in texts.items() if text != others[path]}, [f"# {comment}"])


def with_texts(estate: Estate, texts: Mapping[str, str | None]) -> Estate:
    return estate.reread(estate.tree.with_texts(texts))
