"""Keep secrets out of what verify prints, wherever a template has put them.

The inventory says which variables are secret or draw on one. Ansible says what those came to, after decryption,
lookups and filters. Any rendered value that holds such a text is masked.
"""

import re
from collections.abc import Collection, Iterator
from typing import Any

from migrator.effective.cohort import Cohort
from migrator.effective.disclosure import draws_on_secret, is_protected
from migrator.inventory.expansion import as_written
from migrator.secrets import MASK, flags_before, is_plain, is_secret_name, mask_value, name_of
from migrator.values import MISSING, Encrypted, map_leaves
from migrator.verify.runner import HostAnswer

_SHORTEST_PART = 6
# Fields of Kubernetes that only sound secret.
_PLAIN_KEYS = {"anonymous-auth", "authorization", "authorization-mode", "enable-bootstrap-token-auth"}


class Secrets:
    def __init__(self) -> None:
        self._texts: set[str] = set()

    def learn(self, cohort: Cohort, names: Collection[str], answer: HostAnswer) -> None:
        for name in names:
            written = cohort.value(name)
            actual = answer.values.get(name, MISSING)
            if actual is MISSING and written is not MISSING:
                actual = as_written(cohort.expanded(name))
            is_secret = is_protected(cohort, name) or (written is MISSING and name in answer.defined)
            for leaf in _scalars(actual) if is_secret else _secret_parts(cohort, name, written, actual):
                text = str(leaf).lower()
                # Templates split lists such as `a,b` and feature gates such as `Name=true`.
                self._texts.update(filter(None, map(str.strip, (text, *re.split(r"[,=\n]", text)))))

    def holds(self, value: Any) -> bool:
        """A short secret counts only as a whole word, or `5` would hide every address with a five in it."""
        text = str(value).lower()
        return any(
            secret in text
            and (len(secret) >= _SHORTEST_PART or re.search(rf"(?<![\w.]){re.escape(secret)}(?![\w.])", text))
            for secret in self._texts
        )

    def mask(self, path: tuple[str, ...], value: Any) -> Any:
        if value is MISSING:
            return value
        if any(_is_secret_key(key) for key in path) and value and not is_plain(value):
            return MASK
        return mask_value("", map_leaves(value, lambda leaf: MASK if self.holds(leaf) else leaf))


def _is_secret_key(key: str) -> bool:
    return key not in _PLAIN_KEYS and is_secret_name(key)


def _scalars(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _scalars(item)
    elif value is not MISSING and value is not None and not isinstance(value, Encrypted):
        yield value


def _secret_parts(cohort: Cohort, name: object, written: Any, actual: Any) -> Iterator[Any]:
    if is_secret_name(name) and not is_plain(actual):
        yield from _scalars(actual)
    elif isinstance(written, dict) and isinstance(actual, dict):
        by_text = {str(key): item for key, item in written.items()}
        for key, item in actual.items():
            yield from _secret_parts(cohort, name_of(key, actual), by_text.get(str(key), written), item)
    elif isinstance(written, list) and isinstance(actual, list) and len(written) == len(actual):
        for flag, *pair in zip(flags_before(actual), written, actual, strict=True):
            yield from _secret_parts(cohort, flag, *pair)
    elif draws_on_secret(cohort, written) or mask_value(name, written) != written:
        yield from _scalars(actual)
