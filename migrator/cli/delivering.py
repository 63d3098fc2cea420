"""The delivery options of `tune` and `upgrade`, and what each does with a plan."""

from typing import Any

import click
from msgspec import Struct, field

from migrator.cli import outcomes
from migrator.cli.options import bundled
from migrator.delivery import submodules
from migrator.errors import UsageError
from migrator.plan.model import Plan
from migrator.reports.text import printable


class Delivery(Struct):
    dry_run: bool
    check: bool
    write: bool
    commit: bool
    patch_dir: str | None
    branch: str | None
    signoff: bool
    changelog: str | None
    format: str
    patches: list[str] = field(default_factory=list)
    has_failed: bool = False
    """Whether something broke after the edits were made. The outcome says what."""

    def deliver(self, plan: Plan) -> str:
        """Say what was done, or what to do next."""
        return "\n".join(self._delivered(plan))

    def _delivered(self, plan: Plan) -> list[str]:
        has_commits = any(step.is_commit for step in plan.steps)
        if self.commit and has_commits:
            return self._commit(plan)
        if self.patch_dir and has_commits:
            from migrator.delivery.patches import write_patches

            paths = write_patches(plan, self.patch_dir, len(self.patches) + 1, self.signoff)
            self.patches += paths
            return [*outcomes.patched(plan, paths)]
        if not plan.edits:
            return [outcomes.nothing_to_edit(plan)]
        if self.write:
            from migrator.delivery.writing import write_plan

            write_plan(plan)
            return self._with_submodules(plan, [*outcomes.written(plan)])
        return [*outcomes.dry_run(plan)]

    def _commit(self, plan: Plan) -> list[str]:
        from migrator.delivery.committing import CommitOptions, commit_plan
        from migrator.git.repository import Repository

        commits = commit_plan(plan, CommitOptions(self.branch, self.signoff))
        branch = Repository(plan.targets[0].root).branch()
        lines = self._with_submodules(plan, [*outcomes.committed(plan, commits, branch)])
        return [*lines, *outcomes.releases_in_turn(plan, commits, branch)]

    def _with_submodules(self, plan: Plan, lines: list[str]) -> list[str]:
        """Check them out, and add to the outcome which could not be."""
        for move in submodules.moves_in(plan.edits):
            try:
                if why := submodules.check_out(move):
                    lines += outcomes.left_behind(move, printable(why))
            except submodules.HalfSwitched as error:
                lines += outcomes.half_switched(move, printable(str(error)))
                self.has_failed = True
            except KeyboardInterrupt:
                doubt = f"Look at `git status` in the submodule {printable(move.path)}, which was being switched."
                raise KeyboardInterrupt("\n".join([*lines, doubt])) from None
        return lines


def _delivery(arguments: dict[str, Any]) -> Delivery:
    delivery = Delivery(**{name: arguments.pop(name) for name in Delivery.__struct_fields__ if name in arguments})
    modes = [name for name in ("dry_run", "check", "write", "commit", "patch_dir") if getattr(delivery, name)]
    if len(modes) > 1:
        raise UsageError(f"choose one of {' and '.join('--' + mode.replace('_', '-') for mode in modes)}")
    if delivery.branch and not delivery.commit:
        raise UsageError("--branch goes with --commit")
    if delivery.signoff and not (delivery.commit or delivery.patch_dir):
        raise UsageError("--signoff goes with --commit or --patch-dir")
    return delivery


delivery_options = bundled(
    "delivery",
    _delivery,
    click.option("--dry-run", is_flag=True, help="Print the diff and change nothing. This is the default."),
    click.option("--check", is_flag=True, help="A dry run that exits 1 if edits or required actions are pending."),
    click.option("--write", is_flag=True, help="Edit the files."),
    click.option("--commit", is_flag=True, help="Edit the files and commit them, with a release note."),
    click.option("--patch-dir", type=click.Path(file_okay=False), metavar="DIR", help="Write patches for `git am`."),
    click.option("--branch", metavar="NAME", help="Commit to this new branch."),
    click.option("--signoff", is_flag=True, help="Add a Signed-off-by line."),
    click.option("--changelog", type=click.Path(dir_okay=False), help="Add the release note to this changelog too."),
    click.option(
        "--format",
        type=click.Choice(["diff", "json", "markdown", "html"]),
        default="diff",
        help="What to print. [default: diff]",
    ),
)
