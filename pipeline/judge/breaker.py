"""Tells a fault of the server's from one that concerns a single conversation."""

from pipeline.judge.reply import Fault

# When the server turns down this many conversations in a row, the fault is not in them.
REFUSED_IN_A_ROW = 40


class Breaker:
    def __init__(self) -> None:
        self._refused_in_a_row = 0

    def must_stop(self, fault: Fault | None, others_got_through: bool) -> bool:
        """Tell it how each conversation ended. After a stop, that conversation stays pending."""
        is_refusal = fault is not None and fault.remedy in ("busy", "give_up")
        self._refused_in_a_row = self._refused_in_a_row + 1 if is_refusal else 0
        if fault is None:
            return False
        if fault.remedy == "unreachable":
            return not others_got_through
        return fault.remedy == "stop" or self._refused_in_a_row > REFUSED_IN_A_ROW
