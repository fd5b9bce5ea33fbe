import json
from itertools import count

import pytest

from tests.ingest.documents.loading import read_files


@pytest.fixture
def write(tmp_path):
    numbers = count()

    def write(content, name=None):
        """A list is written as JSON Lines, and text or bytes as they are."""
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / (name or f"export{next(numbers)}.json")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    return lambda *contents, settings="": read_files(map(write, contents), settings)
