"""How two sides can be compared, and on what."""

from dataclasses import replace

from pipeline.analysis.comparison.timing import timing
from pipeline.model.comparison import BUILT_IN_SIDES, PERIOD, Sides
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.series import ChoiceShare, Series
from pipeline.reports.comparison.results import Design
from pipeline.reports.view import View
from pipeline.warehouse.queries.contrasts import (
    Scope,
    choice_sources,
    shared_tasks,
    side_days,
    side_values,
    tag_names,
)

LEAST_PAIRED = 0.5  # of one side's conversations
LISTED_VALUES = 20
# Random groups of users are as independent as users are, and keep the engine's answer small.
GROUP_USERS_FROM, USER_GROUPS = 10_000, 128


def plan(view: View, sides: Sides, filters: Filters, adjust: bool) -> Design:
    if sides.by not in (*BUILT_IN_SIDES, PERIOD, *tag_names(view.warehouse)):
        known = ", ".join(kinds_of_sides(view)[:LISTED_VALUES])
        raise ChatgaugeError(f"There is no tag {sides.by}. Compare by: {known}.")
    if sides.a == sides.b:
        raise ChatgaugeError("A and B are the same. Name two different values.")
    scope = Scope(sides, sides.scope(filters))
    days = side_days(view.warehouse, scope)
    n_a, n_b, with_task = (int(days[name].sum()) for name in ("a", "b", "with_task"))
    if not (n_a and n_b):
        raise _nothing_on(sides.b if n_a else sides.a, view, sides.by, filters)
    when = timing(days)
    if not adjust:
        when = replace(when, phase_starts=(), kept=1.0, together=None)
    groups = USER_GROUPS if n_a + n_b > GROUP_USERS_FROM else None
    scope = replace(scope, phase_starts=when.phase_starts, user_groups=groups)
    design = Design(scope, (days["day"][0], days["day"][-1]), n_a, n_b, adjust, when)
    if not with_task:
        return design
    shared = shared_tasks(view.warehouse, scope)
    return replace(
        design,
        paired=max(shared["a"] / n_a, shared["b"] / n_b) >= LEAST_PAIRED,
        tasks=shared["tasks"],
        repeats_tasks=shared["all_tasks"] < with_task,
    )


def kinds_of_sides(view: View) -> list[str]:
    return [*BUILT_IN_SIDES, PERIOD, *tag_names(view.warehouse)]


def measures(view: View) -> list[Series]:
    """A local judge is left out: it learned from past chats, and may misread a new model's."""
    metrics = view.project.metrics
    choices = [name for name, metric in metrics.items() if metric.choices]
    answered = choice_sources(view.warehouse, choices).rows() if choices else []
    shares = [
        ChoiceShare(
            name,
            source,
            metrics[name].definition,
            is_rate=True,
            bounds=(0, 1),
            of_all_traffic=source == "judge" or has_random,
            choice=choice,
        )
        for name, source, has_random in answered
        for choice in metrics[name].choices
    ]
    found = [one for one in (*view.series, *shares) if str(one.source) != "local"]
    return sorted(found, key=lambda one: one.source == "signal")


def _nothing_on(side: str, view: View, by: str, filters: Filters) -> ChatgaugeError:
    if by == PERIOD:
        return ChatgaugeError(f"No conversation falls in {side}. Choose a period that has some.")
    values = side_values(view.warehouse, by, filters)["value"].head(LISTED_VALUES)
    return ChatgaugeError(
        f"No conversation has {by} {side}. There are: {', '.join(values) or 'none'}."
    )
