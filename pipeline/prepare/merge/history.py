"""Fits resent history, which has no times, to the turns that precede it."""

from pipeline.prepare.merge.turns import Turn, folded

_SHORTEST_UNIQUE_ANSWER = 80  # characters; a shorter one may be canned


def add_history(turns: list[Turn], history: list[Turn]) -> None:
    """The history ends where `turns` do. It may reach further back, or fill gaps between them."""
    count = _overlap(turns, history)
    if count == 0:
        is_reworded = len(history) >= len(turns) and all(map(_is_reworded, turns, history))
        turns += history[len(turns) if is_reworded else 0 :]
        return
    waiting = turns[: -count - 1 : -1]
    del turns[-count:]
    # Where a turn fits several places it takes the earliest, which a later merge can correct.
    for resent in history:
        if waiting and _is_resent(waiting[-1], resent):
            known = waiting.pop()
            turns.append(known if known.answer else Turn(folded(known, resent)))
        else:
            turns.append(resent)


def _overlap(turns: list[Turn], history: list[Turn]) -> int:
    """How many of the last turns are among the history, in order."""
    count = 0
    for resent in reversed(history):
        count += count < len(turns) and _is_resent(turns[-count - 1], resent)
    return count


def _is_resent(known: Turn, resent: Turn) -> bool:
    if known.calls and resent.calls and known.calls.isdisjoint(resent.calls):
        return False
    if not known.answer:
        return known.question in (None, resent.question) and known.calls <= resent.calls
    is_unique = len(known.said[-1].message["content"] or "") >= _SHORTEST_UNIQUE_ANSWER
    is_asked_so = None in (known.question, resent.question) or known.question == resent.question
    return known.answer == resent.answer and (is_asked_so or is_unique)


def _is_reworded(known: Turn, resent: Turn) -> bool:
    """Applications wrap a question in a template, and tidy an answer before they resend it."""
    return known.question == resent.question or known.answer == resent.answer
