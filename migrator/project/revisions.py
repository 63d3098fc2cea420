"""A repository as it was at a git revision, in a scratch folder. The work tree and the index are not touched."""

import os

from migrator.errors import UsageError
from migrator.git.listing import tracked_in
from migrator.git.repository import SUBMODULE_MODE, Repository
from migrator.inventory.reader import Reader
from migrator.inventory.settings import find_settings
from migrator.inventory.sources import Sources
from migrator.inventory.tree import Disk, Tree
from migrator.paths import folder_of, moved, repository_of
from migrator.project.discovery import Finder
from migrator.project.wrappers import WrapperFinder


class Export:
    """Where the files of a revision are to go. `option` is the one that named it."""

    def __init__(self, root: str, name: str, scratch: str, option: str) -> None:
        self.root, self.name, self.top = root, name, os.path.join(os.path.realpath(scratch), "tree")
        self.object = _resolved(Repository(root), name, option)
        self.label = name[:10] if name == self.object else name
        os.makedirs(self.top)

    def then(self, path: str) -> str:
        """Where a path of the work tree is in the scratch folder."""
        return moved(path, self.root, self.top)

    def now(self, path: str) -> str:
        return moved(path, self.top, self.root)


class Revision(Export):
    """As a checkout would give it, through the user's filters."""

    def __init__(self, root: str, name: str, scratch: str, option: str, with_large_files: bool = True) -> None:
        """Through an index of our own, because `git archive` leaves out what is marked export-ignore."""
        super().__init__(root, name, scratch, option)
        environment = {} if with_large_files else {"GIT_LFS_SKIP_SMUDGE": "1"}
        own_index = Repository(root, {**environment, "GIT_INDEX_FILE": os.path.join(scratch, "index")})
        own_index.run("-c", "core.sparseCheckout=false", "read-tree", self.object)
        own_index.run("checkout-index", "--all", f"--prefix={self.top}{os.sep}")
        self.submodules = {
            os.path.join(self.top, path): item.object
            for path, item in tracked_in(own_index).items()
            if item.mode == SUBMODULE_MODE
        }
        """The commit of each, by its empty folder."""


def _resolved(repository: Repository, name: str, option: str) -> str:
    """The commit, or the tree if the name is only that."""
    for kind in ("commit", "tree"):
        status, found, _ = repository.attempt(
            "rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{{kind}}}"
        )
        if not status:
            return found
    message = f"{option}: {name!r} is no revision of the repository {repository.root}"
    if repository.attempt("rev-parse", "--is-shallow-repository")[1] == "true":
        message += ". The clone is shallow: get the history with `git fetch --unshallow`, or `fetch-depth: 0` in CI"
    raise UsageError(message)


def sources_at(revision: str, sources: Sources, scratch: str) -> tuple[Sources, list[str]]:
    """The sources at the revision, and the present files that stand in for those that it lacks."""
    import shutil

    root = repository_of(folder_of(sources.inventories[-1]))
    if not root:
        raise UsageError(f"--against needs a git repository, and {sources.inventories[-1]} is in none")
    repository, exported = Repository(root), Revision(root, revision, scratch, "--against")
    # Inventories link into submodules, Kubespray's sample above all. Those are taken as they are now.
    for place in filter(os.path.isdir, exported.submodules):
        os.rmdir(place)
        os.symlink(exported.now(place), place)
    then, borrowed = exported.then, []
    absent = {path for path, _ in sources.not_read}
    # A layer that ansible.cfg adds may be newer than the revision.
    homes = zip(sources.inventories, sources.folders(), strict=True)
    inventories = [
        path for n, (path, home) in enumerate(homes) if not sources.is_common_layer(n) or os.path.isdir(then(home))
    ]
    for path in (path for path in inventories if path not in absent):
        if not os.path.isdir(then(path if os.path.isdir(path) else os.path.dirname(path))):
            raise UsageError(f"{path} does not exist at {revision}, so there is nothing to compare with")
        if not os.path.exists(then(path)) and not os.path.islink(then(path)):
            # A generated hosts file is often kept out of git.
            shutil.copyfile(path, then(path))
            borrowed.append(path)
    borrowed += [path for path in sources.saved_lists if not os.path.exists(then(path))]
    untracked = [path for path in sources.extra_vars if not os.path.exists(then(path)) and repository.is_ignored(path)]
    extra_vars = (path if path in untracked else then(path) for path in sources.extra_vars)
    settings = sources.settings
    if settings.path and then(settings.path) != settings.path and os.path.isfile(then(settings.path)):
        settings = find_settings(Disk(), (), {**os.environ, "ANSIBLE_CONFIG": then(settings.path)})
    earlier = sources._replace(
        inventories=tuple(map(then, inventories)),
        saved_lists=tuple(then(path) if os.path.exists(then(path)) else path for path in sources.saved_lists),
        own_folder=sources.own_folder and then(sources.own_folder),
        not_read=tuple((then(path), reason) for path, reason in sources.not_read),
        extra_vars=tuple(filter(os.path.exists, extra_vars)),
        settings=settings,
    )
    tree, known = Tree(), [then(run.wrapper) for run in sources.wrappers.runs]
    finder = WrapperFinder(Finder(tree, Reader()), tree.disk, os.path.realpath(then(root)))
    wrappers = finder.find(earlier.inventories[-1], earlier, list(filter(os.path.isfile, known)) or None)
    return earlier.run_with(wrappers), [*borrowed, *untracked]
