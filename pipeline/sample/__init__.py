"""A seeded simulation of a support assistant, for the demo, tests and benchmarks."""
