"""What chatgauge.toml can say. Every setting has a default."""

import re
import tomllib
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from pipeline.model.alert_settings import AlertSettings
from pipeline.model.engine_settings import ClusterSettings, DatabaseSettings
from pipeline.model.errors import ChatgaugeError
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.privacy_settings import PrivacySettings
from pipeline.model.section import Section, Text
from pipeline.model.source_settings import SourceSettings
from pipeline.model.team_settings import DashboardSettings

MAX_SCALE_POINTS = 101

_OPENAI_HOST = re.compile(r"([a-z]+\.)?api\.openai\.com")

MetricName = Annotated[
    str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z][A-Za-z0-9_]{0,59}$")
]


class JudgeSettings(Section):
    model: Text | None = None
    base_url: Text = "https://api.openai.com/v1"
    api_key_env: Text | None = None
    metrics: tuple[MetricName, ...] | None = Field(default=None, min_length=1)
    daily_sample: int = Field(default=500, ge=0)
    daily_budget_usd: float = Field(default=5, ge=0)
    daily_call_limit: int = Field(default=5000, ge=0)
    concurrency: int = Field(default=32, ge=1, le=512)
    timeout_seconds: float = Field(default=120, gt=0)
    max_output_tokens: int = Field(default=4096, ge=16)
    logprobs: bool = False
    exemplar_tokens: int = Field(default=4000, ge=0)
    policy: str = ""
    policy_file: Text | None = None

    @field_validator("base_url")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("must be an address such as http://127.0.0.1:8089/v1")
        if parts.username or parts.password:
            raise ValueError("must not hold a password; name a variable in api_key_env")
        return url

    @property
    def is_openai(self) -> bool:
        return bool(_OPENAI_HOST.fullmatch(urlsplit(self.base_url).hostname or ""))

    @property
    def key_variable(self) -> str | None:
        return self.api_key_env or ("OPENAI_API_KEY" if self.is_openai else None)


class MetricSettings(Section):
    definition: Text
    example: str = ""
    scale: tuple[int, int] | None = None
    choices: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if self.scale and self.choices:
            raise ValueError("give scale or choices, not both")
        if self.scale and not 0 < self.scale[1] - self.scale[0] < MAX_SCALE_POINTS:
            raise ValueError(f"scale is [lowest, highest], with 2 to {MAX_SCALE_POINTS} points")
        distinct = {choice.casefold() for choice in self.choices}
        if self.choices and not 2 <= len(distinct) == len(self.choices):
            raise ValueError("choices needs two or more values, all different")
        return self


class IntentSettings(Section):
    description: str = ""
    examples: tuple[Text, ...] = ()


class Settings(Section):
    timezone: str = "UTC"
    notice: str = ""
    source: SourceSettings = SourceSettings()
    privacy: PrivacySettings = PrivacySettings()
    judge: JudgeSettings = JudgeSettings()
    alerts: AlertSettings = AlertSettings()
    metrics: dict[MetricName, MetricSettings] = {}
    intents: dict[Text, IntentSettings] = {}
    dashboard: DashboardSettings = DashboardSettings()
    store: DatabaseSettings = DatabaseSettings()
    warehouse: DatabaseSettings = DatabaseSettings()
    cluster: ClusterSettings = ClusterSettings()
    better: dict[str, Literal["higher", "lower"]] = {}

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError('is not a time zone; write one such as "Europe/Berlin"') from None
        return name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


def parse_settings(text: str) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ChatgaugeError(f"{SETTINGS_FILE} is not valid TOML: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        cause = {
            "extra_forbidden": "is not a setting; check its spelling and its [section]",
            "string_pattern_mismatch": "a metric's name has only letters, digits and underscores",
        }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
        setting = ".".join(str(part) for part in fault["loc"] if part != "[key]")
        raise ChatgaugeError(f"{SETTINGS_FILE}, {setting}: {cause}.") from None
