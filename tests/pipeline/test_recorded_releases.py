import pytest

from migrator.catalog.release import find_release
from migrator.editing.operations import Put
from migrator.editing.yaml_editor import edit_yaml
from migrator.pipeline.recorded_releases import RecordedReleases

BLOCK = """\
version: 1
inventories:
  - path: a  # release: 2.20
    release: 2.27  # é, since March
  - release: 'v2.27.1'
    path: b
  - path: without
  - path: c
    release:
      "2.27"
"""
FORMS = {
    "block": BLOCK,
    "CRLF and BOM": "\ufeff" + BLOCK.replace("\n", "\r\n"),
    "CR": BLOCK.replace("\n", "\r"),
    "no final break": BLOCK.rstrip(),
    "alias": BLOCK.replace("release: 2.27", "release: &all 2.27").replace("'v2.27.1'", "*all"),
    "block scalar": BLOCK.replace("release: 2.27  # é, since March", "release: >-\n      2.27"),
    "flow": "inventories:\n- {release: v2.27.0, path: a}\n- {path: b, release: 2.27}\n- {}\n- {release: 2.27}\n",
    "one line": "inventories: [{release: v2.27.0}, {release: 2.27}, {}, {release: '2.27'}]\n",
    "JSON": '{"inventories": [\n{"release": 2.27},\n{"release": "2.27"},\n{},\n{"release": "v2.27.0"}]}\n',
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_entries_move_in_turn_as_if_the_whole_file_were_edited(text):
    releases, expected = RecordedReleases("config.yml", text), text
    for entry, release in ((1, "2.28"), (0, "2.28"), (3, "2.30"), (1, "2.30")):
        text = releases.moved({entry}, find_release(release), text)
        expected = edit_yaml(expected, [Put(("inventories", entry, "release"), release)])
        assert text == expected
    assert releases.moved({1, 3}, find_release("2.29"), text) == text
