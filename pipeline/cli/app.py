"""The `chatgauge` command. Each command imports what it needs, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from io import TextIOWrapper

import typer

from pipeline.cli import (
    alerts,
    batches,
    changing,
    comparing,
    exemplars,
    forgetting,
    harness,
    keeping,
    reading,
    serving,
    studies,
)
from pipeline.cli.options import ProjectOption
from pipeline.model.errors import ChatgaugeError
from pipeline.private_files import writing_privately
from pipeline.saving import writing_to

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # A rich traceback prints local variables, which can hold raw text and keys.
    pretty_exceptions_enable=False,
)


@app.callback()
def chatgauge(context: typer.Context, project: ProjectOption = None) -> None:
    """From an export of AI assistant conversations to quality trends, failures and comparisons."""
    context.obj = project


app.command()(serving.demo)
app.command()(changing.init)
app.command()(changing.run)
app.command()(serving.dashboard)
app.command()(reading.status)
app.command("import")(changing.import_)
app.command()(reading.export)
app.command()(reading.report)
app.command()(comparing.compare)
app.command()(changing.rename_intent)
app.command()(changing.remask)
app.command()(forgetting.forget)
app.add_typer(batches.app, name="batch")
app.add_typer(exemplars.app)
app.add_typer(harness.app)
app.add_typer(studies.app, name="study")
app.add_typer(alerts.app)
app.add_typer(keeping.app)


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # under cron, the locale may be plain ASCII
    # numpy's idle threads would spin on the cores that workers and queries need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # or the exit spends a third of a second collecting the libraries
    try:
        with writing_to("a file"), writing_privately():
            app(prog_name="chatgauge")
    except ChatgaugeError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    from pipeline.cli.output import say

    say(f"Error: {message}")
    sys.exit(1)
