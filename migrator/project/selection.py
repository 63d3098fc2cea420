"""What a command was asked to work on."""

from typing import NamedTuple

from migrator.effective.target import Bump
from migrator.inventory.vault import PasswordFile


class Selection(NamedTuple):
    """The input options."""

    paths: tuple[str, ...] = ()
    inventories: tuple[str, ...] = ()
    extra_vars: tuple[str, ...] = ()
    passwords: tuple[PasswordFile, ...] = ()
    checkout: str | None = None
    release: str | None = None
    release_option: str = "--release"
    destination: str | None = None
    """The release or tag that an upgrade is to reach."""
    since: str | None = None
    """The revision whose pin an upgrade starts from."""
    is_upgrade: bool = False
    is_checkout_for_samples: bool = False
    """Whether `checkout` was named for its git history, so that its work tree may stand anywhere."""
    bump: Bump | None = None
    kube_version: str | None = None
    spares_neighbours: bool = False
    """Whether an inventory that only joins, because it shares a file, must keep its values."""
    joins_rivals: bool = False
    """Whether the other hosts files of a folder join too. Whoever names one of them has chosen; a pattern has not."""
    assumes_dedicated_etcd: bool = False
    """Whether, where the hosts cannot be seen, etcd may have hosts of its own that an edit must reach."""
    untrusted_root: str | None = None
    """A clone that is not ours: nothing outside it is read, and our environment does not apply to it."""
    prefers_recorded_release: bool = False
    """Where pins disagree, go by the configuration file: there is nobody to ask."""
