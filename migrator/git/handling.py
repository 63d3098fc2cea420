"""How git would treat a file at some path: the attributes that may encrypt it, and whether it is ignored."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct

from migrator.encoding import encode
from migrator.git.repository import Repository
from migrator.paths import ancestors, repository_of

_RULE_FILES = (".gitattributes", ".gitignore")


class Handling(Struct, frozen=True):
    attributes: Mapping[str, str]
    is_ignored: bool

    @property
    def filter(self) -> str | None:
        """Such as git-crypt's."""
        name = self.attributes.get("filter")
        return None if name == "unset" else name


def handling(paths: Iterable[str], text_of: Callable[[str], str | None], is_own: bool) -> dict[str, Handling]:
    """Ask git about paths that need not exist yet. `text_of` gives the rule files as they will be by then.

    In a clone that is not the user's own, our settings switch filters off, so its committed rules alone count.
    """
    import tempfile

    by_root: dict[str | None, list[str]] = {}
    for path in paths:
        by_root.setdefault(repository_of(os.path.dirname(path)), []).append(path)
    found = dict.fromkeys(by_root.pop(None, ()), Handling({}, False))
    for root, inside in by_root.items():
        with tempfile.TemporaryDirectory(prefix="kubespray-migrator-") as scratch:
            _copy_rules(str(root), inside, text_of, os.path.join(scratch, "tree"))
            found |= _ask(str(root), inside, scratch, is_own)
    return found


def filtered(paths: Collection[str], text_of: Callable[[str], str | None], is_own: bool) -> set[str]:
    """Those that git passes through a filter. It is only started if some rule file speaks of one."""
    rule_files = set()
    for folder in {os.path.dirname(path) for path in paths}:
        if root := repository_of(folder):
            if is_own and os.path.isfile(private := os.path.join(root, ".git", "info", "attributes")):
                rule_files.add(private)
            rule_files.update(os.path.join(above, ".gitattributes") for above in ancestors(folder, root))
    if not any("filter" in (text_of(path) or "") for path in rule_files):
        return set()
    return {path for path, found in handling(paths, text_of, is_own).items() if found.filter}


def is_ignored(path: str) -> bool:
    """As things are now, by the repository around it."""
    root = repository_of(os.path.dirname(path))
    return root is not None and Repository(root).is_ignored(path)


def _copy_rules(root: str, paths: list[str], text_of: Callable[[str], str | None], tree: str) -> None:
    """Git takes every part of a path but the last for a folder, so those without rules need not exist."""
    os.mkdir(tree)
    for folder in sorted({folder for path in paths for folder in ancestors(os.path.dirname(path), root)}):
        copy = os.path.normpath(os.path.join(tree, os.path.relpath(folder, root)))
        for name in _RULE_FILES:
            if text := text_of(os.path.join(folder, name)):
                os.makedirs(copy, exist_ok=True)
                with open(os.path.join(copy, name), "wb") as file:
                    file.write(encode(text))


def _ask(root: str, paths: list[str], scratch: str, is_own: bool) -> dict[str, Handling]:
    tree = os.path.join(scratch, "tree")
    git_folder = Repository(root).run("rev-parse", "--absolute-git-dir") if is_own else os.path.join(scratch, "git")
    environment = {"GIT_DIR": git_folder, "GIT_WORK_TREE": tree, "GIT_INDEX_FILE": os.path.join(scratch, "index")}
    repository = Repository(tree, environment)
    if not is_own:
        repository.run("init", "--quiet", "--template=")
    names = {os.path.relpath(path, root): path for path in paths}
    attributes: dict[str, dict[str, str]] = {name: {} for name in names}
    answer = repository.ask(names, "check-attr", "--all")
    for name, attribute, value in zip(answer[::3], answer[1::3], answer[2::3], strict=True):
        attributes[os.path.normpath(name)][attribute] = value
    ignored = set(map(os.path.normpath, repository.ask(names, "check-ignore", "--no-index")))
    return {path: Handling(attributes[name], name in ignored) for name, path in names.items()}
