"""The parts of the Blind studies page. Only `design` and `result` ever hold a side's name."""
