"""Imported once by the process that the others are forked from.

`pipeline.learn` is left out: it starts polars' threads, without which a fork would hang.
"""

import gc
from importlib import import_module

for module in (
    "alembic.command",
    "duckdb",
    "openai.resources.chat",
    "polars",
    "pyarrow",
    "scipy.optimize",
    "scipy.sparse.linalg",
    "scipy.special",
    "xlsxwriter",
    "tests.support.workspace",
):
    import_module(module)
gc.freeze()
