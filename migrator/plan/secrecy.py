"""Keep what is encrypted or kept out of git from reaching a place where it is not."""

import os
from collections.abc import Collection, Mapping, Sequence

from migrator.effective.cohort import Cohort, HostId
from migrator.effective.estate import Estate
from migrator.effective.provenance import Derived
from migrator.errors import MigratorError
from migrator.git.handling import Handling, handling
from migrator.inventory.tree import Tree
from migrator.plan.findings import all_quoted, quoted
from migrator.plan.refusal import Refusal


def refuse_encrypted(derived: Derived, hosts: Sequence[HostId]) -> None:
    for item in derived.definitions:
        if item.layer.protection:
            reason = f"it would copy the value of `{item.name}` into a plain file, and {item.layer.protection.value}"
            raise Refusal(reason, item, hosts, [item.name])


def refuse_exposure(estate: Estate, name: str, wanted: Mapping[Cohort, Derived], earlier: Tree) -> None:
    """Refuse the values just written if one came from a file that git filters or ignores, and its new file is not."""
    origins = {host: derived.files for cohort, derived in wanted.items() if derived.files for host in cohort.ids}
    if not origins:
        return
    edited = estate.tree.changed_since(earlier)
    copies = set()
    for (path, _), hosts in estate.audiences(name).items():
        if path in edited:
            copies |= {(origin, path) for host in hosts for origin in origins.get(host, ()) if origin != path}
    found = _handling(estate.tree, {path for copy in copies for path in copy})
    for origin, destination in sorted(copies):
        old, new = found[origin], found[destination]
        start = f"a value from this file would go into {quoted(os.path.basename(destination))}, which git does not"
        if old.filter and old.filter != new.filter:
            raise Refusal(f"{start} pass through the filter {quoted(old.filter)}", file=origin)
        if old.is_ignored and not new.is_ignored:
            raise Refusal(f"{start} ignore", file=origin)


def refuse_other_handling(before: Tree, after: Tree, moves: Mapping[str, str]) -> None:
    """Refuse to move files unless git treats each just the same under its new name."""
    # With the files in both places, git is asked once. A file of rules that moves along counts for its own folder only.
    both = after.with_texts({origin: before.text(origin) for origin in moves})
    found = _handling(both, [*moves, *moves.values()])
    for origin, destination in sorted(moves.items()):
        old, new = found[origin], found[destination]
        if old == new:
            continue
        differing = {name for name, _ in old.attributes.items() ^ new.attributes.items()}
        rules, what = ".gitattributes", f"other attributes ({all_quoted(sorted(differing))})"
        if not differing:
            rules, what = ".gitignore", "another ignore status"
        name = quoted(os.path.relpath(destination, os.path.dirname(os.path.commonpath([origin, destination]))))
        action = f"Make the patterns in {rules} cover the new path as they do the old one, and run this again."
        raise Refusal(f"git would give this file {what} as {name}", file=origin, action=action)


def _handling(tree: Tree, paths: Collection[str]) -> dict[str, Handling]:
    try:
        return handling(paths, tree.text, is_own=not tree.disk.boundary)
    except OSError as error:
        raise MigratorError(f"could not ask git whether the files are encrypted or ignored: {error.strerror}") from None
    except MigratorError as error:
        cause = str(error).partition("\n")[0]
        raise Refusal(f"git could not tell whether the files are encrypted or ignored ({cause})") from None
