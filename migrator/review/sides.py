"""One side of a comparison: the work tree, or its replica at a revision."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from migrator.effective.site import Site
from migrator.errors import FileError, MigratorError, UsageError
from migrator.inventory.reader import Reader
from migrator.paths import ancestors, folder_of, is_within, repository_of
from migrator.pipeline.opening import read_site
from migrator.project.checkout import is_checkout
from migrator.project.replica import Replica
from migrator.project.selection import Selection
from migrator.project.targets import Candidate, Project
from migrator.review.disks import OUTSIDE, SideDisk


class BrokenThen(MigratorError):
    """The revision has a file or setting that cannot be used. The change under review may be what repairs it."""


class Side:
    def __init__(
        self, selection: Selection, root: str, reader: Reader, is_trusted: bool, ignored: Sequence[str] = ()
    ) -> None:
        self.root, self.is_trusted = root, is_trusted
        boundary = None if is_trusted else root
        given = (*selection.inventories, *selection.extra_vars, *filter(None, [selection.checkout]))
        named = [os.path.realpath(path) for path in given if self._is_named_outside(path)]
        # Ansible reads the variables beside a hosts file.
        named += [folder_of(path) for path in selection.inventories if self._is_named_outside(path)]
        passwords = {os.path.realpath(password.path) for password in selection.passwords}
        self.disk = SideDisk(boundary, named, ignored, passwords)
        if selection.checkout:  # which is read without asking the disk
            self.disk.confine(selection.checkout)
        self.project = Project(selection._replace(untrusted_root=boundary), self.disk, reader, self._environment())

    def _is_named_outside(self, path: str) -> bool:
        return not is_within(os.path.abspath(path), self.root) and not link_out_of(path, self.root)

    def _environment(self) -> dict[str, str]:
        return dict(os.environ)

    def in_work_tree(self, path: str) -> str:
        return path

    def own(self, path: str) -> str:
        """Where this side has a path of the work tree."""
        return path

    def worded(self, text: str) -> str:
        return text

    @contextmanager
    def entered(self) -> Iterator[None]:
        """For whatever reads its files."""
        yield

    def read(self, candidate: Candidate) -> Site:
        with self.entered():
            return read_site(self.project, candidate)


class OlderSide(Side):
    def __init__(self, newer: Side, replica: Replica) -> None:
        self.replica = replica
        selection = newer.project.selection
        checkout = selection.checkout and os.path.realpath(self.own(os.path.realpath(selection.checkout)))
        earlier = Selection(
            extra_vars=tuple(filter(os.path.exists, (self.own(located(path)) for path in selection.extra_vars))),
            passwords=selection.passwords,
            checkout=checkout if checkout and is_checkout(checkout) else None,
            release=selection.release,
            # One outside the repository stands where today's pin does, so that of the time outranks it.
            is_checkout_for_samples=bool(checkout and not is_within(checkout, replica.top)),
        )
        outside = (path for path in selection.inventories if not is_within(located(path), replica.root))
        earlier = earlier._replace(inventories=tuple(map(located, outside)))
        super().__init__(earlier, replica.top, newer.project.reader, newer.is_trusted, replica.ignored)

    def _environment(self) -> dict[str, str]:
        root, top = os.path.join(self.replica.root, ""), os.path.join(self.replica.top, "")
        return {name: f"{value}/".replace(root, top)[:-1] for name, value in os.environ.items()}

    def in_work_tree(self, path: str) -> str:
        return self.replica.now(path)

    def own(self, path: str) -> str:
        return self.replica.then(path)

    def worded(self, text: str) -> str:
        """So that it does not name the scratch folder."""
        return text.replace(self.replica.top, self.replica.root)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """Ansible's configuration is looked for in the current folder."""
        start = os.getcwd()
        places = ancestors(self.own(start), self.root)
        os.chdir(next((place for place in places if os.path.isdir(place) and not os.path.islink(place)), start))
        try:
            yield
        except MigratorError as error:
            kind = BrokenThen if isinstance(error, FileError | UsageError) else MigratorError
            raise kind(f"at {self.replica.label}, {self.worded(str(error))}") from None
        finally:
            os.chdir(start)


def located(path: str) -> str:
    """Absolute, as the project knows it: a link to a file counts where the link is."""
    return os.path.realpath(path) if os.path.isdir(path) else os.path.join(folder_of(path), os.path.basename(path))


def link_out_of(path: str, root: str | None = None) -> str | None:
    """A link on the way to the path that lies in this repository, or in any, and leaves it."""
    for place in filter(os.path.islink, ancestors(os.path.join(os.getcwd(), path).rstrip(os.sep))):
        folder = os.path.realpath(os.path.dirname(place))
        homes = [root] if root else [top for top in ancestors(folder) if repository_of(top) == top]
        homes = [home for home in homes if is_within(folder, home)]
        if homes and not any(is_within(os.path.realpath(place), home) for home in homes):
            return place
    return None


def refuse_link_out(path: str) -> None:
    """Otherwise a change could turn the folder that is asked for into a link, and so choose the repository."""
    if link := link_out_of(path):
        raise FileError(link, f"is {OUTSIDE.reason}")
