"""What a harness's variants file can say. Whatever a variant leaves out is as in production."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from pipeline.model.errors import ChatgaugeError
from pipeline.model.harness import Mode
from pipeline.model.section import Section, Text
from pipeline.model.settings import JudgeSettings, MetricName

MOST_EXEMPLARS = 20

_NOT_NAMES = ("[key]", "constrained-int")  # pydantic puts these in an error's place


class Wording(Section):
    """As under [metrics] in chatgauge.toml. The values cannot change: the labels use them."""

    definition: Text
    example: str = ""


class VariantSettings(Section):
    mode: Mode = "per_metric"
    model: Text | None = None
    base_url: Text | None = None
    api_key_env: Text | None = None
    logprobs: bool | None = None
    prompt: Text | None = None
    # So many for each metric, picked from the goldset; or those that production now has.
    exemplars: Annotated[int, Field(ge=0, le=MOST_EXEMPLARS)] | Literal["current"] = 0
    metrics: dict[MetricName, Wording] = {}

    def judge(self, production: JudgeSettings) -> JudgeSettings:
        own = self.model_dump(
            include={"model", "base_url", "api_key_env", "logprobs"}, exclude_none=True
        )
        if self.base_url and self.base_url.rstrip("/") != production.base_url.rstrip("/"):
            own.setdefault("api_key_env", None)  # production's key is for production's server
        return JudgeSettings.model_validate(production.model_dump() | own)


class _File(Section):
    variants: dict[Text, VariantSettings] = Field(min_length=1)


DEFAULT_VARIANTS = {
    "per-metric": VariantSettings(),
    "consolidated": VariantSettings(mode="consolidated"),
}
EXEMPLAR_VARIANTS = {
    "without exemplars": VariantSettings(mode="consolidated"),
    "with exemplars": VariantSettings(mode="consolidated", exemplars="current"),
}


def read_variants(path: Path) -> dict[str, VariantSettings]:
    """In the file's order: the first is the one that the others are compared with."""
    within: tuple[str, ...] = ()
    try:
        variants = _File.model_validate(tomllib.loads(path.read_text("utf-8-sig"))).variants
        for name, variant in variants.items():
            within = ("variants", name)
            variant.judge(JudgeSettings())
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ChatgaugeError(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        setting = ".".join(str(part) for part in (*within, *fault["loc"]) if part not in _NOT_NAMES)
        cause = fault["msg"].removeprefix("Value error, ")
        if setting == "variants":
            cause = "give each variant a table, such as [variants.current]"
        elif fault["type"] == "extra_forbidden":
            cause = "is not a setting of a variant; check its spelling"
        raise ChatgaugeError(f"{path}, {setting}: {cause}.") from None
    return variants
