"""The metrics that a project knows, and those that its judge scores."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import TypeAdapter

from pipeline.model.errors import ChatgaugeError
from pipeline.model.metric import FAIL, POLICY_METRIC, Metric
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.settings import MetricSettings, Settings

_METRIC = TypeAdapter(Metric)


@cache
def _library() -> dict[str, dict[str, Any]]:
    return tomllib.loads((files("pipeline.judge") / "library.toml").read_text(encoding="utf-8"))


def known_metrics(settings: Settings) -> dict[str, Metric]:
    metrics = {
        name: _METRIC.validate_python({"name": name, **entry}) for name, entry in _library().items()
    }
    for name, own in settings.metrics.items():
        if name in metrics and not own.scale and not own.choices:
            metrics[name] = replace(metrics[name], definition=own.definition, example=own.example)
        else:
            metrics[name] = _own_metric(name, own)
    return metrics


def active_metrics(settings: Settings) -> list[Metric]:
    """The metrics that the judge is asked about, in the library's order whatever the setting's."""
    known = known_metrics(settings)
    defaults = [name for name, entry in _library().items() if entry.get("default")]
    if settings.judge.policy or settings.judge.policy_file:
        defaults.append(POLICY_METRIC)
    wanted = set(settings.judge.metrics or [*defaults, *settings.metrics])
    if unknown := sorted(wanted - known.keys()):
        raise ChatgaugeError(
            f"{SETTINGS_FILE}, judge.metrics: there is no metric {unknown[0]}. "
            f"Define it under [metrics.{unknown[0]}], or use one of: {', '.join(known)}."
        )
    return [metric for name, metric in known.items() if name in wanted]


def _own_metric(name: str, own: MetricSettings) -> Metric:
    worst = (str(own.scale[0]),) if own.scale else () if own.choices else (FAIL,)
    return Metric(
        name, own.definition, own.scale, own.choices, own.example, flag_on=worst, primary=True
    )
