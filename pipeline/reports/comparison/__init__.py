"""The parts of a comparison. `reports.compare` puts them together."""
