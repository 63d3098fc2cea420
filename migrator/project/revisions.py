"""An inventory as it was at a git revision, in a scratch folder. The work tree and the index are not touched."""

import os
import shutil

from migrator.errors import UsageError
from migrator.git.repository import Repository
from migrator.inventory.settings import find_settings
from migrator.inventory.sources import Sources
from migrator.inventory.tree import Disk
from migrator.paths import folder_of, is_within, repository_of


def sources_at(revision: str, sources: Sources, scratch: str) -> tuple[Sources, list[str]]:
    """The sources at the revision, and the present files that stand in for those that it lacks."""
    root = repository_of(folder_of(sources.inventories[-1]))
    if not root:
        raise UsageError(f"--against needs a git repository, and {sources.inventories[-1]} is in none")
    top = os.path.join(os.path.realpath(scratch), "tree")
    repository = Repository(root, {"GIT_INDEX_FILE": os.path.join(scratch, "index")})
    _export(repository, revision, top)
    borrowed = []

    def then(path: str) -> str:
        return os.path.normpath(os.path.join(top, os.path.relpath(path, root))) if is_within(path, root) else path

    for path in sources.inventories:
        if not os.path.isdir(then(path if os.path.isdir(path) else os.path.dirname(path))):
            raise UsageError(f"{path} does not exist at {revision}, so there is nothing to compare with")
        if not os.path.exists(then(path)) and not os.path.islink(then(path)):
            # A generated hosts file is often kept out of git.
            shutil.copyfile(path, then(path))
            borrowed.append(path)
    untracked = [path for path in sources.extra_vars if not os.path.exists(then(path)) and repository.is_ignored(path)]
    extra_vars = (path if path in untracked else then(path) for path in sources.extra_vars)
    settings = sources.settings
    if settings.path and then(settings.path) != settings.path and os.path.isfile(then(settings.path)):
        settings = find_settings(Disk(), (), {**os.environ, "ANSIBLE_CONFIG": then(settings.path)})
    earlier = sources._replace(
        inventories=tuple(map(then, sources.inventories)),
        extra_vars=tuple(filter(os.path.exists, extra_vars)),
        settings=settings,
    )
    return earlier, [*borrowed, *untracked]


def _export(repository: Repository, revision: str, top: str) -> None:
    """Through an index of our own, because `git archive` leaves out what is marked export-ignore."""
    status, tree, _ = repository.attempt("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{tree}}")
    if status:
        raise UsageError(f"--against: {revision!r} is no revision of the repository {repository.root}")
    os.makedirs(top)
    repository.run("-c", "core.sparseCheckout=false", "read-tree", tree)
    repository.run("checkout-index", "--all", f"--prefix={top}{os.sep}")
    # Inventories link into submodules, Kubespray's sample above all. Those are taken as they are now.
    for entry in repository.run("ls-files", "--stage", "-z").split("\0"):
        if entry.startswith("160000"):
            name = entry.partition("\t")[2]
            if os.path.isdir(place := os.path.join(top, name)):
                os.rmdir(place)
                os.symlink(os.path.join(repository.root, name), place)
