"""A project's facts as last published, with what every report needs to know about them."""

from collections.abc import Sequence
from functools import cached_property

import polars as pl

from pipeline.analysis.judge_steps import offsets
from pipeline.jobs.publish import open_warehouse
from pipeline.model.directions import with_direction
from pipeline.model.series import Series
from pipeline.project import Project
from pipeline.warehouse.queries.observations import available_series
from pipeline.warehouse.queries.scores import judge_steps, judge_versions


class View:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.warehouse = open_warehouse(project)

    @cached_property
    def series(self) -> list[Series]:
        found = available_series(self.warehouse, self.project.metrics)
        return [with_direction(one, self.project.settings.better) for one in found]

    @cached_property
    def judges(self) -> pl.DataFrame:
        return judge_versions(self.warehouse)

    def judge_offsets(self, series: Sequence[Series]) -> pl.DataFrame:
        """By position in `series`, and judge."""
        positions = pl.DataFrame(
            [(i, one.metric) for i, one in enumerate(series) if one.source == "judge"],
            schema={"series": pl.Int32, "metric": pl.String},
            orient="row",
        )
        return offsets(
            *(frame.join(positions, on="metric") for frame in (self.judges, self._steps))
        )

    @cached_property
    def _steps(self) -> pl.DataFrame:
        return judge_steps(self.warehouse)
