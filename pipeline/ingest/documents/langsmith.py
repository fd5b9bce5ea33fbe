"""LangSmith runs, from the API or a bulk export."""

from pipeline.ingest.documents.facts import add_rating, facts_in, name_in
from pipeline.ingest.documents.place import Place
from pipeline.ingest.documents.spans import Span, Step, read_span
from pipeline.ingest.documents.values import Record, as_record, first, records_in
from pipeline.ingest.items import Item

_STEPS: dict[str, Step] = {"llm": "model", "tool": "tool"}


def read(record: Record, place: Place) -> list[Item] | None:
    if "run_type" not in record or record.keys().isdisjoint(("inputs", "trace_id")):
        return None
    return _run(record, place)


def _run(run: Record, place: Place) -> list[Item]:
    # The run's own session_id is its project. The conversation's id is in the metadata.
    extra = as_record(run.get("extra"))
    metadata = as_record(extra.get("metadata"))
    step = _STEPS.get(str(run.get("run_type")), "other")
    is_root = not first(run, "parent_run_id")
    facts = facts_in(metadata, run.get("tags") if is_root else None)
    if is_root:
        facts.agent = facts.agent or name_in(run, "name")
    if step == "model":
        parameters = as_record(extra.get("invocation_params"))
        facts.model = name_in(parameters | metadata, "ls_model_name", "model", "model_name")
    for name, feedback in as_record(run.get("feedback_stats")).items():
        add_rating(facts, name, as_record(feedback).get("avg"))
    span = Span(
        step=step,
        id=name_in(run, "id"),
        trace=name_in(run, "trace_id", "parent_run_id", "id"),
        parent=name_in(run, "parent_run_id"),
        start=place.utc_time(run, "start_time"),
        end=place.utc_time(run, "end_time"),
        input=run.get("inputs"),
        output=run.get("outputs") or (run.get("error") if step == "tool" else None),
        facts=facts,
        tool_name=name_in(run, "name"),
        failed=run.get("status") == "error" or bool(first(run, "error")),
    )
    items = read_span(span, place)
    for child in records_in(run.get("child_runs")):
        items += _run({"trace_id": span.trace, "parent_run_id": span.id, **child}, place)
    return items
