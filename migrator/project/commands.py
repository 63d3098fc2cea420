"""Our own command lines, for a person to paste."""

import shlex
from collections.abc import Sequence

from migrator.catalog.release import Release
from migrator.effective.target import Target

SINCE_INSTEAD = "`--since REF` in place of --from and --to finds both, if REF is a commit before the pin moved."


def upgrade_command(targets: Sequence[Target], start: Release, goal: object, bumps: bool = False) -> str:
    """It moves the pins if this run does."""
    bump = targets[0].bump
    options = ["--bump"] if bumps or bump else []
    options += ["--keep-kubernetes"] if bump and bump.keeps_kubernetes else []
    arguments = dict.fromkeys(argument for target in targets for argument in target.arguments)
    words = [word for argument in sorted(arguments, key=len) for word in argument]
    return shlex.join(["kubespray-migrator", "upgrade", *words, "--from", str(start), "--to", str(goal), *options])
