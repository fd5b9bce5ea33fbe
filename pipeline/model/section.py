from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Section(BaseModel):
    """A part of chatgauge.toml."""

    # A misspelt setting must not fall back to its default in silence.
    model_config = ConfigDict(frozen=True, extra="forbid")
