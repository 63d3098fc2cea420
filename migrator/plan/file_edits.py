"""From edits of layers to the texts of their files."""

from collections.abc import Iterable

from migrator.editing.operations import CannotEdit, Operation
from migrator.editing.yaml_editor import edit_yaml
from migrator.effective.estate import Estate
from migrator.inventory.gaps import OUTSIDE_PATTERNS
from migrator.inventory.layer import Layer
from migrator.inventory.tree import Tree

Edit = tuple[Layer, Operation]
NEW_FILE, NEW_FILE_WITH_CRLF = "---\n", "---\r\n"


def edited_tree(estate: Estate, edits: Iterable[Edit]) -> tuple[Tree, dict[str, str]]:
    """The files with these edits, and the reason for each file that would not take its share."""
    by_file: dict[str, list[Edit]] = {}
    for edit in edits:
        by_file.setdefault(edit[0].path, []).append(edit)
    texts, refused = {}, {}
    skipped = estate.tree.disk.gaps.would_be_skipped(path for path in by_file if estate.tree.text(path) is None)
    for path, share in by_file.items():
        layer, operations, text = share[0][0], [edit[1] for edit in share], estate.tree.text(path)
        if text is None:
            text = _new_file(estate)
        try:
            if layer.protection:
                raise CannotEdit(layer.protection.value)
            if path in skipped:
                raise CannotEdit(f"a new file would be {OUTSIDE_PATTERNS.cause}")
            if layer.is_ini:
                from migrator.editing.ini_editor import edit_ini

                texts[path] = edit_ini(text, operations)
            else:
                texts[path] = edit_yaml(text, operations, path.endswith(".json"))
        except CannotEdit as error:
            refused[path] = str(error)
    return estate.tree.with_texts(texts), refused


def _new_file(estate: Estate) -> str:
    texts = [layer.text for layer in estate.clusters[0].shared_layers if layer.text]
    return NEW_FILE_WITH_CRLF if texts and all("\r\n" in text for text in texts) else NEW_FILE
