"""What earlier runs have left in a repository, and which proposal each branch and pull request belongs to."""

from collections.abc import Iterable, Sequence

from migrator.bot.branches import Branches, slug
from migrator.bot.clone import Clone, Commit
from migrator.bot.decision import current_pull, is_declined
from migrator.bot.forges.base import Forge, Pull, Repo
from migrator.bot.proposal import Proposal
from migrator.bot.settings import Policy
from migrator.catalog.release import Release, latest, releases, route, split_release

# People run the releases that need no edit without a pull request. Each one further back costs GitHub a request.
_RELEASES_LOOKED_BACK = 3


class Survey:
    def __init__(self, repo: Repo, clone: Clone, policy: Policy) -> None:
        self._repo, self._clone, self._policy = repo, clone, policy
        self._names = Branches(None if clone.base_branch == repo.default_branch else clone.base_branch)
        topics = {topic for kind in policy.kinds for topic in policy.topics(kind)}
        parsed = {name: self._names.parse(name) for name in clone.tips}
        self.branches = {name: work for name, work in parsed.items() if work and work.topic in topics}
        """Ours, for the work that this run was given."""
        self._inventories: set[str] = set()
        self._pulls: list[Pull] = []

    def ask(self, forge: Forge, proposals: Sequence[Proposal]) -> None:
        """For the pull requests that bear on these proposals or on a branch."""
        self._inventories = {name for proposal in proposals for name in proposal.inventories}
        wanted: list[str] = []
        for proposal in proposals:
            wanted += self._choices(proposal) if proposal.plan.edits else ()
            wanted += self._upgrades(proposal, [*_behind(proposal), *_ahead(proposal)])
        self._pulls = list(forge.pulls(self._repo, dict.fromkeys([*wanted, *self.branches])))

    def pull(self, branch: str) -> Pull | None:
        return current_pull([pull for pull in self._pulls if pull.branch == branch], self._clone.base_branch)

    def commits(self, branch: str) -> list[Commit]:
        return self._clone.commits_on(branch) if branch in self._clone.tips else []

    def branch_for(self, proposal: Proposal) -> str:
        """An inventory or a name that comes to join others joins their pull request, or stays declined with it."""

        def claim(branch: str) -> tuple[bool, bool]:
            pull = self.pull(branch)
            return (pull.state == "open", is_declined(pull)) if pull else (False, False)

        return max(self._choices(proposal), key=claim)

    def branches_of(self, proposal: Proposal) -> list[str]:
        """Those that exist for its inventories and kind of work, to whichever release."""
        inventories = set(map(slug, (*proposal.inventories, *self._layers(proposal))))
        return [name for name, work in self.branches.items() if work.kind == proposal.kind and work.slug in inventories]

    def open_pulls(self, proposal: Proposal) -> list[Pull]:
        return self._in_state("open", self.branches_of(proposal))

    def last_upgrade(self, proposal: Proposal) -> Pull | None:
        """The merged one that brought the inventory to its present release, or to one shortly before."""
        merged = self._in_state("merged", self._upgrades(proposal, _behind(proposal)))
        return max(merged, key=lambda pull: pull.number, default=None)

    def merged_ahead(self, proposal: Proposal) -> list[Pull]:
        """Upgrades to releases that the plan has yet to reach, from the furthest."""
        return self._in_state("merged", self._upgrades(proposal, reversed(_ahead(proposal))))

    def merged_ahead_of_pin(self, proposal: Proposal) -> Pull | None:
        """Where no recorded release moves with a merge, only its pull request shows that the pin has yet to follow."""
        if not proposal.outside_pin or proposal.followed_pin:
            return None
        # Its own release may need more edits, or with --bump the pin's move.
        repeated = self._choices(proposal) if proposal.plan.edits else []
        return next((pull for pull in self.merged_ahead(proposal) if pull.branch not in repeated), None)

    def merged_before(self, proposal: Proposal) -> list[Pull]:
        """Those that proposed the same and were merged."""
        return self._in_state("merged", self._choices(proposal))

    def declined_for_another(self, proposal: Proposal) -> Pull | None:
        """The same upgrade, as one of its inventories once had it alone."""
        return next(filter(is_declined, self._in_state("closed", self._choices(proposal))), None)

    def declined_further_on(self, proposal: Proposal) -> Pull | None:
        """One to a later release that held this step too, unless another pull request has been opened since."""
        destination = proposal.plan.destination
        if not destination or proposal.followed_pin:
            return None
        pulls = filter(None, map(self.pull, self._upgrades(proposal, [*_behind(proposal), *_ahead(proposal)])))
        last = max(pulls, key=lambda pull: pull.number, default=None)
        further = self._upgrades(proposal, [release for release in _ahead(proposal) if release > destination])
        return last if last and is_declined(last) and last.branch in further else None

    def overtaken_by_pin(self, proposal: Proposal) -> Pull | None:
        """An open upgrade whose edits both the base and the proposal lack, though a pin has reached its release."""
        if not (pin := proposal.outside_pin):
            return None
        for pull in self.open_pulls(proposal):
            numbers = split_release(self.branches[pull.branch].release or "")
            if numbers and numbers[0] <= pin.release.minor and self._changes_base(pull.branch):
                return pull
        return None

    def _in_state(self, state: str, branches: Iterable[str]) -> list[Pull]:
        return [pull for pull in map(self.pull, branches) if pull and pull.state == state]

    def _changes_base(self, branch: str) -> bool:
        clone, commits = self._clone, self.commits(branch)
        return bool(commits) and clone.tree_after_merging(commits[0]) != clone.read(clone.base).tree

    def _choices(self, proposal: Proposal) -> list[str]:
        """A layer's upgrade is part of this one. To decline its tuning said nothing about the cluster's."""
        if destination := proposal.plan.destination:
            return self._upgrades(proposal, [destination])
        topics = self._policy.topics(proposal.kind)
        return [self._names.name(inventory, None, topic) for topic in topics for inventory in proposal.inventories]

    def _upgrades(self, proposal: Proposal, goals: Iterable[Release]) -> list[str]:
        owners = [*proposal.inventories, *self._layers(proposal)]
        return [self._names.name(owner, release) for release in goals for owner in owners]

    def _layers(self, proposal: Proposal) -> list[str]:
        return [name for name in proposal.layers if name not in self._inventories]


def _behind(proposal: Proposal) -> list[Release]:
    """The release that the plan starts from, and the few before."""
    pins = [target.pin for target in proposal.plan.targets if target.pin]
    passed = [release for release in releases() if any(release <= pin.release for pin in pins)]
    return passed[-1 - _RELEASES_LOOKED_BACK :]


def _ahead(proposal: Proposal) -> list[Release]:
    """Those up to the goal. Without an upgrade to propose, they matter only where no record shows a merge."""
    if not (behind := _behind(proposal)):
        return []
    goal = proposal.policy.to or latest()
    if destination := proposal.plan.destination:
        return route(behind[-1], max(destination, goal))
    return route(behind[-1], goal) if proposal.outside_pin else []
