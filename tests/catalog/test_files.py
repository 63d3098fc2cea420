from pathlib import Path

import pytest
import yaml

from migrator.catalog.files import FOLDER, read_file
from migrator.values import same


@pytest.mark.parametrize("name", sorted(str(path.relative_to(FOLDER)) for path in Path(FOLDER).rglob("*.yml")))
def test_a_file_is_read_as_pyyaml_reads_it(name):
    file, data = read_file(name)
    assert same(data, yaml.load(file.text, yaml.CSafeLoader))
