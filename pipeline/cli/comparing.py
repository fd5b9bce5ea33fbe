"""The `compare` command."""

from typing import Annotated

import typer

from pipeline.cli.options import (
    FromOption,
    JsonOption,
    ProjectOption,
    ToOption,
    date_filters,
    open_view,
)


def compare(
    context: typer.Context,
    a: str,
    b: str,
    by: Annotated[str, typer.Option(help="model, agent, intent or the name of a tag.")] = "model",
    as_json: JsonOption = False,
    first: FromOption = None,
    last: ToOption = None,
    project: ProjectOption = None,
) -> None:
    """Compare B with A on every metric, outcome and signal."""
    from pipeline.cli.output import print_json
    from pipeline.cli.outputs import comparison
    from pipeline.reports.compare import compare as compare_sides
    from pipeline.warehouse.queries.contrasts import Sides

    result = compare_sides(open_view(context, project), Sides(by, a, b), date_filters(first, last))
    if as_json:
        print_json(comparison.as_json(result))
    else:
        comparison.as_text(result)
