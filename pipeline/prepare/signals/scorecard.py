"""Adds up weak evidence. A signal is set when its score is above zero."""

import tomllib
from collections.abc import Mapping
from importlib.resources import files

Evidence = dict[str, float]

WEIGHTS_FILE = files(__package__) / "weights.toml"


class Scorecard:
    def __init__(self, name: str) -> None:
        table = tomllib.loads(WEIGHTS_FILE.read_text("utf-8"))[name]
        self._weights: dict[str, float] = {kind: row["fitted"] for kind, row in table.items()}

    def score(self, evidence: Mapping[str, float]) -> float:
        weights = self._weights
        return weights["base"] + sum([weights[kind] * v for kind, v in evidence.items() if v])
