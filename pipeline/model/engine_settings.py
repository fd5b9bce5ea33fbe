"""Where a project keeps its data and does its work, if not on this machine."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from pipeline.model.section import Section, Text


class DatabaseSettings(Section):
    url: Text | None = Field(default=None, repr=False)  # it may hold a password
    url_env: Text | None = None

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if self.url and self.url_env:
            raise ValueError("give url or url_env, not both")
        return self

    @property
    def is_server(self) -> bool:
        return bool(self.url or self.url_env)


class ClusterSettings(Section):
    address: Text | None = None  # of a Dask scheduler
    wait_seconds: float = Field(default=60, gt=0)  # for a worker, when it has none

    @field_validator("address")
    @classmethod
    def _is_a_scheduler(cls, address: str) -> str:
        if "@" in address or not address.rpartition(":")[2].isdigit():
            raise ValueError("must be a Dask scheduler's address, such as tls://scheduler:8786")
        return address
