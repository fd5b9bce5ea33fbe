from collections.abc import Sequence

from pipeline.cli.output import print_table, show
from pipeline.cli.outputs.common import Json, interval
from pipeline.reports import wording
from pipeline.reports.intents import IntentReport
from pipeline.reports.new_topics import NewTopic


def as_json(found: tuple[IntentReport, Sequence[NewTopic]]) -> Json:
    report, topics = found
    rows = [
        {
            **{
                name: getattr(one, name)
                for name in ("intent", "conversations", "share", "let_down")
            },
            "quality": one.quality and interval("mean", one.quality),
            "growth": one.growth
            and {**interval("difference", one.growth), "verdict": one.growth_verdict},
        }
        for one in report.intents
    ]
    return {"metric": report.measure.metric, "intents": rows, "new_topics": topics}


def as_text(found: tuple[IntentReport, Sequence[NewTopic]]) -> None:
    report, topics = found
    show(wording.intents_in_short(report))
    for topic in topics:
        show(f"New topic: {wording.new_topic(topic)}")
    rows = [
        (
            one.intent,
            f"{one.conversations:,}",
            report.measure.format(one.quality.value if one.quality else None),
            wording.interval(report.measure, one.quality) if one.quality else "",
            "" if one.let_down is None else f"{one.let_down:,}",
        )
        for one in report.intents
    ]
    measure = f">{report.measure.title}"
    print_table(["Intent", ">Conversations", measure, ">95% interval", ">Let down"], rows)
