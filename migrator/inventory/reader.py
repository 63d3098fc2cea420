"""Turn a file's text into variables. Equal texts are parsed once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from migrator.errors import FileError
from migrator.inventory import vault
from migrator.inventory.layer import Protection
from migrator.syntax import document
from migrator.values import Encrypted, map_leaves


class Opened(NamedTuple):
    text: str
    protection: Protection | None


class Variables(NamedTuple):
    text: str
    values: Mapping[Any, Any]
    protection: Protection | None


class Reader:
    def __init__(self, passwords: Sequence[vault.PasswordFile] = ()) -> None:
        self.passwords = passwords
        self._opened: dict[str, Opened] = {}
        self._variables: dict[str, Variables] = {}

    def open(self, path: str, text: str) -> Opened:
        """The plain text of a file; empty for one that stays locked."""
        if not vault.is_vault(text):
            return Opened(text, None)
        if text not in self._opened:
            plain = vault.decrypt(path, text, self.passwords) if self.passwords else None
            self._opened[text] = Opened("", Protection.LOCKED) if plain is None else Opened(plain, Protection.VAULT)
        return self._opened[text]

    def variables(self, path: str, text: str) -> Variables:
        if text not in self._variables:
            plain, protection = self.open(path, text)
            data = document.load(path, plain) or {}
            if not isinstance(data, dict):
                kind = "a list" if isinstance(data, list) else "plain text"
                cause = f"holds {kind} where Ansible needs a mapping of variables"
                raise FileError(path, cause + document.hidden_space(plain), 1)
            if is_sops(data):
                # SOPS leaves keys readable, so we know what the file defines, though not as what.
                data = {name: map_leaves(value, _sops_value) for name, value in data.items() if name != "sops"}
                protection = Protection.SOPS
            self._variables[text] = Variables(plain, data, protection)
        return self._variables[text]

    def why_unchecked(self, protection: Protection | None) -> str | None:
        if protection is Protection.SOPS:
            return "encrypted with SOPS: its variable names were read, but not their values, which `sops -d` shows"
        if protection is not Protection.LOCKED:
            return None
        if not self.passwords:
            return "encrypted with ansible-vault: give --vault-password-file"
        if not vault.find_program("ansible-vault"):
            return "encrypted with ansible-vault: install ansible-core, which has ansible-vault"
        return "encrypted with ansible-vault, and no password that was given opens it: add a --vault-password-file"

    def refuse_wrong_password(self, files: Iterable[tuple[str, str | None]]) -> None:
        """An only password that opens none of an inventory's encrypted files is a mistake, not a choice."""
        if len(self.passwords) != 1 or not vault.find_program("ansible-vault"):
            return
        tried = {path: self._opened[text].protection for path, text in files if text in self._opened}
        if tried and Protection.VAULT not in tried.values():
            raise FileError(min(tried), vault.not_decrypted(self.passwords), 1)


def is_sops(data: Mapping[Any, Any]) -> bool:
    return isinstance(data.get("sops"), dict) and bool({"mac", "version", "lastmodified"} & data["sops"].keys())


def _sops_value(value: Any) -> Any:
    return Encrypted(value) if isinstance(value, str) and value.startswith("ENC[") else value
