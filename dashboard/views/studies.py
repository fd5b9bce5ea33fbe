from dashboard.data import Data
from pipeline.model.filters import Filters


def render(data: Data, filters: Filters) -> None:
    pass
