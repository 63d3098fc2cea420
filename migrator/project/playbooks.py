"""Tell a playbook or a file of tasks from other YAML, which may have keys such as `hosts` and `when` too.

The keywords are those of https://docs.ansible.com/ansible/latest/reference_appendices/playbooks_keywords.html
"""

import yaml

from migrator.inventory.tree import Disk
from migrator.regex import Regex
from migrator.syntax.outline import scalars


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ANYWHERE = _words(
    "<< any_errors_fatal become become_exe become_flags become_method become_user check_mode collections connection"
    " debugger diff environment ignore_errors ignore_unreachable module_defaults name no_log remote_user run_once tags"
    " throttle vars"
)
_PLAY_CONTENT = _words("handlers post_tasks pre_tasks roles tasks vars_files")
_OF_PLAYS = _ANYWHERE | _words(
    "fact_path force_handlers gather_facts gather_subset gather_timeout hosts max_fail_percentage order serial strategy"
    " vars_prompt"
)
_OF_TASKS = _ANYWHERE | _words(
    "always args async changed_when delay delegate_facts delegate_to failed_when listen loop loop_control notify poll"
    " port register rescue retries timeout until when"
)
# Ansible's own modules, but for those whose names are everyday keys of data, such as `file` and `user`.
_ACTIONS = _words(
    "add_host apt apt_key apt_repository assert block blockinfile command copy debug dnf fail fetch get_url group_by"
    " import_role import_tasks include include_role include_tasks include_vars lineinfile local_action ping pip reboot"
    " set_fact shell slurp stat systemd systemd_service template unarchive wait_for wait_for_connection yum"
)
_ONLY_OF_TASKS = _words("become changed_when delegate_to failed_when ignore_errors loop_control register run_once")
_COLLECTIONS_MODULE = Regex(r"[a-z]\w+\.[a-z]\w+\.[a-z]\w+")
# Spares the parsing of files that do not start as a list.
_STARTS_AS_LIST = Regex(r"\ufeff?(?:\s|[#%][^\r\n]*[\r\n]|---)*(?:-\s|\[)")


def is_playbook(text: str) -> bool:
    """Or a file of tasks."""
    items = _keys_of_items(text) if _STARTS_AS_LIST.match(text) else []
    if any(map(_is_play, items)):
        return True
    return all(len(_modules(keys)) == 1 for keys in items) and any(map(_is_plainly_task, items))


def has_playbook(disk: Disk, folder: str) -> bool:
    for name, entry in disk.entries(folder).items():
        if name.endswith((".yml", ".yaml")) and is_playbook(disk.text_or_empty(entry.path)):
            return True
    return False


def _keys_of_items(text: str) -> list[set[str]]:
    """Up to the first error, so that a playbook with a slip in it still counts."""
    items: dict[int, set[str]] = {}
    try:
        for route, value, _, is_key in scalars(text):
            if is_key and len(route) == 1 and isinstance(route[0], int):
                items.setdefault(route[0], set()).add(value)
    except yaml.YAMLError:
        pass
    return list(items.values())


def _is_play(keys: set[str]) -> bool:
    if not keys.isdisjoint({"import_playbook", "ansible.builtin.import_playbook"}):
        return True
    return "hosts" in keys and (keys <= _OF_PLAYS or not keys.isdisjoint(_PLAY_CONTENT))


def _modules(keys: set[str]) -> set[str]:
    return {key for key in keys - _OF_TASKS if not key.startswith("with_")}


def _is_plainly_task(keys: set[str]) -> bool:
    return not keys.isdisjoint(_ACTIONS | _ONLY_OF_TASKS) or any(map(_COLLECTIONS_MODULE.fullmatch, keys))
