from collections.abc import Sequence
from dataclasses import asdict

from pipeline.cli.output import show
from pipeline.cli.outputs.common import Json
from pipeline.reports import wording
from pipeline.reports.failures import Failures


def as_json(found: Sequence[Failures]) -> list[Json]:
    return list(map(asdict, found))


def as_text(found: Sequence[Failures]) -> None:
    if not found:
        show("Nothing has been judged. Set model under [judge] in chatgauge.toml.")
    for one in found:
        show(wording.failures_in_short(one))
        for way in one.ways:
            show(f"  {way.share:4.0%} {wording.way_title(way)}: {way.examples[0].reason}")
