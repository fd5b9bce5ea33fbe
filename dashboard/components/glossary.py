"""What each measure means, by the title that it has on the pages."""

from dashboard.data import Data
from pipeline.model.metric import title_of


def definitions(data: Data) -> dict[str, str]:
    metrics = {title_of(name): metric.definition for name, metric in data.project.metrics.items()}
    return metrics | {one.title: one.definition for one in data.view.series if one.definition}
