import pytest

from tests.support.engines import SWITCH


@pytest.fixture(autouse=True, scope="session")
def _on_files():
    if SWITCH:
        pytest.skip("These tests copy projects and limit their files.")
