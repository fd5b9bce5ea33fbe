"""The project behind the pages. Answers are remembered until its facts or settings change."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import streamlit as st

from pipeline.jobs.publish import current_manifest
from pipeline.model.names import PROJECT_VARIABLE
from pipeline.project import Project
from pipeline.reports.view import View
from pipeline.warehouse.reader import Warehouse

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

REMEMBERED_ANSWERS = 512


class Data:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.view = View(project)
        self._call: Any = lru_cache(REMEMBERED_ANSWERS)(lambda function, *args: function(*args))

    def report(self, function: Callable[[View, *Arguments], Result], *args: *Arguments) -> Result:
        result: Result = self._call(function, self.view, *args)
        return result

    def query(
        self, function: Callable[[Warehouse, *Arguments], Result], *args: *Arguments
    ) -> Result:
        result: Result = self._call(function, self.view.warehouse, *args)
        return result


def current_data() -> Data:
    project = Project(Path(os.environ.get(PROJECT_VARIABLE, ".")))
    state = (
        project.folder,
        project.settings.model_dump_json(),
        project.base_version,
        current_manifest(project).model_dump_json(),
    )
    return _data(repr(state), project)


@st.cache_resource(max_entries=1, show_spinner=False)
def _data(state: str, _project: Project) -> Data:
    """Streamlit keys the cache on the arguments without an underscore."""
    return Data(_project)
