"""How the old name of a variable or of a group shows in a template, in plain text and as a key."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from migrator.editing.jinja import tags
from migrator.editing.references import computed_name_starts, references
from migrator.regex import Regex
from migrator.values import Route

_SETTING = {"vars", "set_fact", "ansible.builtin.set_fact"}
_WORD = Regex(r"[\w-]+")
_ABOUT_HOSTS = Regex(r"group|host|target|limit|pattern|scope|^loop$|^with_")


class OldVariable(NamedTuple):
    name: str

    def in_expressions(self, text: str) -> list[int]:
        """The positions at which a template uses it."""
        positions = {found.tag.tokens[found.at].start for found in references(text, [self.name])}
        if computed_name_starts(text):  # then any string or attribute may be the name of a variable
            for tag in tags(text):
                for index, token in enumerate(tag.tokens):
                    if (token.kind == "string" or tag.follows(index, ".")) and self.name in _WORD.findall(token.text):
                        positions.add(token.start)
        return sorted(positions)

    def is_in_plain(self, text: str, key: str) -> bool:
        """A name of one word, such as `ipip`, is as likely to be a value."""
        lead = r"(?:^|\s)" if key in _SETTING else r"""(?:-e|-vars)[ ='"]+"""
        return "_" in self.name and (text == self.name or bool(re.search(f"{lead}{self.name}=", text)))

    def is_key(self, key: str, route: Route) -> bool:
        return key == self.name and (not route or route[-1] in _SETTING or route[-2:-1] == ("roles",))

    def may_be_in(self, text: str) -> bool:
        return self.name in text


class OldGroup(NamedTuple):
    name: str
    new: str

    @property
    def advice(self) -> str:
        return f"If it stands for the group, change it to `{self.new}`."

    def in_expressions(self, text: str) -> list[int]:
        """The positions at which a template has it in a string, as the section of a hosts file, or in a path."""
        positions = [found.start() for found in re.finditer(rf"^\[{self.name}[:\]]|{self._path}", text, re.MULTILINE)]
        for tag in tags(text):
            strings = [token for token in tag.tokens if token.kind == "string"]
            if all(token.text[1:-1] != self.new for token in strings):  # else it provides for both names
                positions += [
                    token.start for token in strings if self.is_in_plain(token.text[1:-1], text[tag.start : tag.end])
                ]
        return positions

    @property
    def _path(self) -> str:
        return rf"group_vars/{self.name}(?![\w-])"

    def is_in_plain(self, text: str, key: str) -> bool:
        """As a host pattern, alone or in an Ansible command, or in the path of its variables."""
        patterns = re.findall(r"""(?:--limit[ =]|\s-l |\bansible |\bgroups=)\s*["']?([^\s"']+)""", text)
        if key == "hosts":
            patterns.append(re.sub(r"[\s;]+", ",", text))
        elif "cluster" not in self.name or _ABOUT_HOSTS.search(key):  # k8s-cluster is also what people call a cluster
            patterns += [text] if self.name in text else []
        for pattern in patterns:
            parts = [re.sub(r"\[.*", "", part).strip().lstrip("!&") for part in re.split(r"[:,]", pattern)]
            is_address = bool(re.search(r":\d+$|//", pattern))
            if _selects(parts, self.name) and not _selects(parts, self.new) and not is_address:
                return True
        return bool(re.search(self._path, text))

    def is_key(self, key: str, route: Route) -> bool:
        return key == self.name

    def may_be_in(self, text: str) -> bool:
        return self.name.partition("-")[0] + "-" in text


OldName = OldVariable | OldGroup


def _selects(parts: list[str], group: str) -> bool:
    """For the parts of a host pattern. Of a regular expression, only a choice between words is understood."""
    for part in parts:
        if choice := re.fullmatch(r"~\^?([\w-]*)\(([\w|-]+)\)\$?", part):
            if group in (choice[1] + word for word in choice[2].split("|")):
                return True
        elif fnmatchcase(group, part.removeprefix("~").replace(".*", "*")):
            return True
    return False
