"""Put the catalog's YAML into a wheel as JSON too, which migrator/catalog/files.py reads twenty times as fast."""

import json
import tempfile
import zlib
from pathlib import Path

import yaml
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ParsedCatalog(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        for path in Path(self.root, "migrator", "catalog").rglob("*.yml"):
            text = path.read_text(encoding="utf-8")
            data = yaml.safe_load(text)
            if json.loads(json.dumps(data)) != data:
                raise ValueError(f"{path} has a key that is no text: quote it")
            name = f"{path.stem}-{zlib.crc32(text.encode()):08x}.json"
            Path(self._scratch.name, name).write_text(json.dumps(data), encoding="utf-8")
        build_data["force_include"][self._scratch.name] = "migrator/catalog/parsed"

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
