"""What users have lately begun to ask about, whichever intent it was put under."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from pipeline.learn.emerging import emerging_phrases
from pipeline.model.filters import Filters
from pipeline.model.intent import OTHER
from pipeline.reports.view import View
from pipeline.warehouse.queries.intents import mentions, sample_of_openings
from pipeline.warehouse.queries.traffic import totals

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
    traffic = totals(view.warehouse, replace(filters, first_day=None))
    if not traffic["conversations"]:
        return []
    # A short history is halved, so that something is left to compare with.
    days = min(RECENT_DAYS, ((traffic["last_day"] - traffic["first_day"]).days + 1) // 2)
    since = traffic["last_day"] - timedelta(days - 1)
    recent = replace(filters, first_day=since)
    earlier = replace(
        filters, first_day=since - timedelta(EARLIER_DAYS), last_day=since - timedelta(1)
    )
    samples = (sample_of_openings(view.warehouse, f, OPENINGS_READ) for f in (recent, earlier))
    topics = []
    for phrase in emerging_phrases(*samples):
        now, before = (mentions(view.warehouse, f, phrase)["intent"] for f in (recent, earlier))
        topics.append(NewTopic(phrase, since, len(now), int((now == OTHER).sum()), len(before)))
    return [topic for topic in topics if topic.conversations]
