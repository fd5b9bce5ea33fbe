import pytest

from tests.support.browser import CHROMIUM, chromium


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("Install chromium, or name a browser in $CHATGAUGE_CHROMIUM.")
    with chromium() as browser:
        yield browser
