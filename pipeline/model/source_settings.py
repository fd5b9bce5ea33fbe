"""The [source] section: how to read files, and where to fetch conversations from."""

from pipeline.model.section import Section


class SourceSettings(Section):
    day_first: bool | None = None

    @property
    def is_sql(self) -> bool:
        return False
