"""What earlier runs have left in a repository, and which proposal each branch and pull request belongs to."""

from collections.abc import Collection, Sequence

from migrator.bot.branches import UPGRADE, Branches, slug
from migrator.bot.clone import Clone, Commit
from migrator.bot.decision import current_pull, is_declined
from migrator.bot.forges.base import Forge, Pull, Repo
from migrator.bot.proposals import Proposal


class Survey:
    def __init__(
        self, forge: Forge, repo: Repo, clone: Clone, proposals: Sequence[Proposal], kinds: Collection[str]
    ) -> None:
        self._clone = clone
        self._inventories = {name for proposal in proposals for name in proposal.inventories}
        self._names = Branches(None if clone.base_branch == repo.default_branch else clone.base_branch)
        self.branches = {name: work for name in clone.tips if (work := self._names.parse(name)) and work.kind in kinds}
        """Ours, among the kinds of work that this run was given."""
        wanted = [name for item in proposals if item.plan.edits for name in (*self._choices(item), *self._passed(item))]
        self._pulls = list(forge.pulls(repo, dict.fromkeys([*wanted, *self.branches])))

    def pull(self, branch: str) -> Pull | None:
        return current_pull([pull for pull in self._pulls if pull.branch == branch], self._clone.base_branch)

    def commits(self, branch: str) -> list[Commit]:
        return self._clone.commits_on(branch) if branch in self._clone.tips else []

    def branch_for(self, proposal: Proposal) -> str:
        """An inventory that comes to share files joins the pull request that is there, or stays declined with it."""

        def claim(branch: str) -> tuple[bool, bool]:
            pull = self.pull(branch)
            return (pull.state == "open", is_declined(pull)) if pull else (False, False)

        return max(self._choices(proposal), key=claim)

    def branches_of(self, proposal: Proposal) -> list[str]:
        """Those that exist for its inventories and kind of work, to whichever release."""
        inventories = set(map(slug, (*proposal.inventories, *self._layers(proposal))))
        return [name for name, work in self.branches.items() if work.kind == proposal.kind and work.slug in inventories]

    def open_pulls(self, proposal: Proposal) -> list[Pull]:
        return [pull for pull in map(self.pull, self.branches_of(proposal)) if pull and pull.state == "open"]

    def merged_ahead_of_pin(self, proposal: Proposal) -> Pull | None:
        pulls = map(self.pull, reversed(self._passed(proposal)))
        return next((pull for pull in pulls if pull and pull.state == "merged"), None)

    def overtaken_by_pin(self, proposal: Proposal) -> Pull | None:
        """An open upgrade whose edits the base still lacks, though a pin has reached its release."""
        if not (pin := proposal.outside_pin):
            return None
        for pull in self.open_pulls(proposal):
            release = self.branches[pull.branch].release
            if release and int(release.partition(".")[2]) <= pin.release.minor and self._changes_base(pull.branch):
                return pull
        return None

    def _changes_base(self, branch: str) -> bool:
        clone, commits = self._clone, self.commits(branch)
        return bool(commits) and clone.tree_after_merging(commits[0]) != clone.read(clone.base).tree

    def _choices(self, proposal: Proposal) -> list[str]:
        return [self._names.name(inventory, proposal.plan.destination) for inventory in self._owners(proposal)]

    def _passed(self, proposal: Proposal) -> list[str]:
        """Where no recorded release moves with a merge, only the earlier releases' pull requests show one."""
        steps = proposal.plan.steps[:-1] if proposal.outside_pin else ()
        return [self._names.name(inventory, step.release) for step in steps for inventory in self._owners(proposal)]

    def _owners(self, proposal: Proposal) -> list[str]:
        """A layer's upgrade is part of this one. To decline its tuning said nothing about the cluster's."""
        return [*proposal.inventories, *(self._layers(proposal) if proposal.kind == UPGRADE else ())]

    def _layers(self, proposal: Proposal) -> list[str]:
        return [name for name in proposal.layers if name not in self._inventories]
