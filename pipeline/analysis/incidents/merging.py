"""One fault can fire more than once: in two agents, in the volume too, or again after a lull."""

from collections.abc import Iterable

import numpy as np

from pipeline.analysis.incidents.history import SAME_START_DAYS, Incident, Layout

LULL_DAYS = 2


def merged(incidents: Iterable[Incident], layout: Layout) -> list[Incident]:
    kept: list[Incident] = []
    for one in sorted(incidents, key=lambda one: one.fired):
        match = next((i for i, old in enumerate(kept) if _is_same(old, one, layout)), None)
        if match is None:
            kept.append(one)
            continue
        old = kept[match]
        places = {(shift.series, shift.segment) for shift in old.shifts}
        kept[match] = Incident(
            min(old.since, one.since),
            old.fired,
            max(old.last, one.last),
            old.ongoing or one.ongoing,
            (*old.shifts, *(s for s in one.shifts if (s.series, s.segment) not in places)),
        )
    return kept


def _is_same(old: Incident, new: Incident, layout: Layout) -> bool:
    is_at_once = (
        old.since - SAME_START_DAYS <= new.since <= max(old.since + SAME_START_DAYS, old.fired)
    )
    if not is_at_once and not 0 < new.since - old.last <= LULL_DAYS + 1:
        return False
    old_moves, new_moves = ({(s.series, s.change > 0) for s in one.shifts} for one in (old, new))
    same_move = not old_moves.isdisjoint(new_moves)
    cells = (np.any([layout.holds(s.segment) for s in one.shifts], axis=0) for one in (old, new))
    same_traffic = np.logical_and(*cells).any()
    return bool(same_move or same_traffic if is_at_once else same_move and same_traffic)
