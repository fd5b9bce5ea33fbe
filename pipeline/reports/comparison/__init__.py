"""The parts of a comparison. `report.py` puts them together."""
