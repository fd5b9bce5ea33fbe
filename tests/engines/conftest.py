import pytest

from tests.support.engines import SWITCH


@pytest.fixture(autouse=True, scope="session")
def _own_engines():
    if SWITCH:
        pytest.skip("These tests choose their own engines.")
