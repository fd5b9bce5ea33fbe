"""What users have lately begun to ask about, whichever intent it was put under."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from pipeline.learn.emerging import emerging_phrases
from pipeline.model.filters import Filters
from pipeline.model.intent import OTHER
from pipeline.reports.view import View
from pipeline.warehouse.queries.intents import mention_counts, sample_of_openings
from pipeline.warehouse.queries.traffic import span

RECENT_DAYS, EARLIER_DAYS = 14, 42
OPENINGS_READ = 6_000


@dataclass(frozen=True)
class NewTopic:
    phrase: str
    since: date
    conversations: int  # whose opening has the phrase
    in_other: int
    before: int


def new_topics(view: View, filters: Filters) -> list[NewTopic]:
    if not (history := span(view.warehouse, replace(filters, first_day=None))):
        return []
    first, last = history
    # A short history is halved, so that something is left to compare with.
    days = min(RECENT_DAYS, ((last - first).days + 1) // 2)
    since = last - timedelta(days - 1)
    recent = replace(filters, first_day=since)
    earlier = replace(
        filters, first_day=since - timedelta(EARLIER_DAYS), last_day=since - timedelta(1)
    )
    samples = (sample_of_openings(view.warehouse, f, OPENINGS_READ) for f in (recent, earlier))
    if not (phrases := emerging_phrases(*samples)):
        return []
    now, before = (mention_counts(view.warehouse, f, phrases) for f in (recent, earlier))
    parts = (part.drop("intent").sum().row(0) for part in (now, now.filter(intent=OTHER), before))
    topics = (NewTopic(p, since, *counts) for p, *counts in zip(phrases, *parts, strict=True))
    return [topic for topic in topics if topic.conversations]
