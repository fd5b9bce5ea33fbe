"""Every query over the facts. Each aggregates in the engine and returns a small frame."""
