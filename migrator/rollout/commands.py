"""An `ansible-playbook` command line for one inventory, to be pasted at the top of its repository."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cached_property

from migrator.catalog import rollout
from migrator.catalog.release import split_release
from migrator.catalog.rollout import Instruction
from migrator.effective.site import Site
from migrator.inventory.layer import Protection
from migrator.paths import is_within
from migrator.plan.findings import quoted
from migrator.regex import Regex
from migrator.rollout.wrappers import VARIABLES, OwnPlaybooks
from migrator.syntax.line_ends import with_line_feeds

# The shell stops at these while the variable is unset. With a wrong -i, Ansible would match no host and exit 0.
_SOME_CHECKOUT, _SOME_HOSTS = '"${KUBESPRAY:?}"', '"${INVENTORY:?}"'
_VAULT_TAG = Regex(r"^[^#\n]*(?:!vault\b|\"__ansible_vault\")", re.MULTILINE)
_FACT_CACHE = 'export ANSIBLE_CACHE_PLUGIN=jsonfile ANSIBLE_CACHE_PLUGIN_CONNECTION="$(mktemp -d)"'


class Playbooks:
    """Kubespray's playbooks in the site's release, as its repository has them."""

    def __init__(self, site: Site) -> None:
        self._site, self._root, self._settings = site, site.target.root, site.target.sources.settings
        installation = site.target.installation
        self._own = OwnPlaybooks(site)
        is_collection = bool(installation.requirements) or self._own.use_collection
        self.is_collection = is_collection and site.release >= rollout.FIRST_WITH_PLAYBOOKS_FOLDER
        fixed = split_release(installation.fixed_version or "")
        self._checkout = None if fixed and fixed[0] != site.release.minor else installation.folder

    @cached_property
    def _folder(self) -> str | None:
        """Where Ansible has to start, to find Kubespray's roles and the right ansible.cfg. None if we do not know."""
        settings = self._settings
        is_own = settings.path and is_within(settings.path, self._root) and settings.path.endswith("/ansible.cfg")
        own_folder = os.path.dirname(settings.path or "") if is_own else None
        if self.is_collection:
            return own_folder or self._root
        if own_folder and self._checkout and os.path.join(self._checkout, "roles") in settings.roles_path:
            return own_folder
        return self._checkout

    @property
    def _keeps_settings(self) -> bool:
        """Whether the run gets the ansible.cfg with which the inventory was read."""
        path = self._settings.path
        return self.is_collection or path is None or os.path.dirname(path) == self._folder

    def command(self, playbooks: Sequence[str], tags: str = "", limit: str = "") -> str:
        sources = self._site.target.sources
        words = ["ansible-playbook", "-b"]
        words += [f"-i {self._path(path) if path else _SOME_HOSTS}" for path in self._inventories]
        words += [f"-e @{self._path(path)}" for path in sources.extra_vars]
        words += self._password_prompts() if self._needs_password else []
        words += map(self._playbook, playbooks)
        words += [options(tags, limit)] if tags or limit else []
        if self._folder == self._root:
            return " ".join(words)
        folder = _quoted(self._folder, self._root) if self._folder else _SOME_CHECKOUT
        return f"(cd {folder} && {' '.join(words)})"

    def _password_prompts(self) -> list[str]:
        """--ask-vault-pass takes only one, and Ansible stops at a file that it cannot open."""
        count = len(self._site.cluster.reader.passwords)
        if count < 2:
            return ["--ask-vault-pass"]
        return [f"--vault-id {number}@prompt" for number in range(1, count + 1)]

    @cached_property
    def _inventories(self) -> list[str | None]:
        """What Ansible is given with -i. None stands for a source of hosts that we do not know."""
        sources, hosts = self._site.target.sources, self._site.cluster.hosts
        if sources.vars_only:
            return [path if sources.is_common_layer(n) else None for n, path in enumerate(sources.inventories)]
        given = [None if os.path.realpath(path) in hosts.saved else path for path in sources.inventories]
        if hosts.saved and not hosts.dynamic and None not in given:
            given.insert(0, None)
        return given

    def _path(self, path: str) -> str:
        if self._folder is None:
            return f'"$OLDPWD"/{_quoted(path, self._root)}'
        return _quoted(path, os.path.realpath(self._folder))

    def _playbook(self, name: str) -> str:
        if self._own.are_needed and name in VARIABLES:
            found = self._own.candidates(name)
            return self._path(found[0]) if len(found) == 1 else f'"${{{VARIABLES[name]}:?}}"'
        if self.is_collection:
            return rollout.in_collection(name)
        if self._checkout and self._checkout != self._folder:
            return self._path(os.path.join(self._checkout, name))
        return name

    @cached_property
    def _needs_password(self) -> bool:
        if self._settings.has_vault_password and self._keeps_settings:
            return False
        layers = [*self._site.cluster.layers(), *self._site.cluster.passed.layers]
        if any(layer.protection in (Protection.LOCKED, Protection.VAULT) for layer in layers):
            return True
        return any(
            _VAULT_TAG.search(with_line_feeds(text))
            for text in {layer.text or "" for layer in layers}
            if "vault" in text
        )

    def preparations(self, uses_limit: bool) -> Iterator[Instruction]:
        """What the shell needs before the commands."""
        if self._folder is None:
            yield Instruction(
                "Set `KUBESPRAY` in your shell to the folder of that checkout. If a script of yours runs Kubespray,"
                " name it as `command` in .kubespray-migrator.yml instead."
            )
        if None in self._inventories and self._site.cluster.hosts.saved:
            yield Instruction(
                "Ansible cannot read the saved list. Set `INVENTORY` in your shell to the absolute path of the script"
                " or plugin file that it came from. If group_vars is not beside that, add its folder with -i."
            )
        elif None in self._inventories:
            yield Instruction("Set `INVENTORY` in your shell to the absolute path of the hosts file beside group_vars.")
        for source, _ in self._site.target.sources.not_read:
            if source not in self._inventories:
                yield Instruction(f"Your ansible.cfg also lists {quoted(source)}. Add it with -i, in the same order.")
        if self.is_collection and not self._own.are_needed:
            yield Instruction("If a playbook of yours imports Kubespray's, name yours in the commands instead.")
        has_kubesprays_settings = not self.is_collection and self._folder == self._checkout
        if uses_limit and not (has_kubesprays_settings or self._settings.caches_facts):
            text = "Kubespray's own ansible.cfg does not apply, so give Ansible a place to keep facts between runs:"
            yield Instruction(text, (_FACT_CACHE,))
        if self._settings.merge_hashes and not self._keeps_settings:
            text = "Your ansible.cfg merges mappings, and Kubespray's does not. If you deploy with merging, keep it:"
            yield Instruction(text, ("export ANSIBLE_HASH_BEHAVIOUR=merge",))
        if self._site.cluster.graph.respelled and not self._keeps_settings:
            text = "Your ansible.cfg makes group names valid, and Kubespray's does not. If you deploy so, keep it:"
            yield Instruction(text, ("export ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS=silently",))

    def fetching(self) -> list[str]:
        """What gets the release that the repository pins."""
        installation = self._site.target.installation
        if installation.is_submodule and installation.folder:
            return [f"git submodule update --init -- {_quoted(installation.folder, self._root)}"]
        if self.is_collection and installation.requirements:
            start = self._folder or self._root
            command = f"ansible-galaxy collection install --upgrade -r {self._path(installation.requirements)}"
            return [command if start == self._root else f"(cd {_quoted(start, self._root)} && {command})"]
        return []


def options(tags: str, limit: str) -> str:
    words = [tags] if tags else []
    words += [f"--limit {shlex.quote(limit)}"] if limit else []
    return " ".join(words)


def own_command(site: Site, name: str, *more: str) -> str:
    """One of our commands on this inventory."""
    return " ".join(["kubespray-migrator", name, *inventory_words(site), *more])


def inventory_words(site: Site, with_release: bool = False) -> list[str]:
    """The input options that read it as it was read here. Each item is a path, or an option with its value."""
    target, sources = site.target, site.target.sources
    words = [_quoted(target.path, target.root)]
    given = (*sources.inventories, *sources.saved_lists)
    is_in_ansible_cfg = sources.own_folder and not sources.settings.is_inventory_from_environment
    if is_in_ansible_cfg:
        words += [f"-i {_quoted(path, target.root)}" for path in sources.saved_lists]
    elif len(given) > 1:
        words = [f"-i {_quoted(path, target.root)}" for path in given if path not in dict(sources.not_read)]
    words += [f"-e @{_quoted(path, target.root)}" for path in sources.extra_vars]
    if target.installation.fixed_version and target.installation.folder:
        words.append(f"--kubespray {_quoted(target.installation.folder, target.root)}")
    if with_release:
        words.append(f"--release {site.release}{'' if site.patch is None else f'.{site.patch}'}")
    elif target.pin and not is_within(target.pin.file or "", target.root):  # an option said it
        words.append(f"--release {site.pin.version if site.pin else site.release}")
    return words


def _quoted(path: str, start: str) -> str:
    relative = os.path.relpath(path, start)
    return shlex.quote(f"./{relative}" if relative.startswith("-") else relative)
