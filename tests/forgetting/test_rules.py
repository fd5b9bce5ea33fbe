from sqlalchemy import JSON, LargeBinary, Text

from pipeline.store.erasing import WITH_THE_CONVERSATION, WITH_THE_TEXT
from pipeline.store.schema import every_table

# Tables with a conversation's id whose rows are not simply deleted.
ID_IS_REPLACED = {"link", "batch_request"}

# For the tables that outlive a conversation's text: the columns that are emptied or rewritten...
REWRITTEN = {
    "conversation": "opening evidence",
    "rating": "reason flaw",
    "intent_model": "classifier opening_classifier",
    "local_model": "weights",
    "intent_label": "intent",
    "intent_name": "intent shown_as",
    "harness_run": "run",
    "study_case": "shown sealed placeholders",
    "study_evaluation": "evaluation",
    "study_verdict": "evaluation",
}
# ...and those that hold nothing that was said in a conversation.
NOT_SAID = {
    "alert_delivery": "destination",
    "batch": "id judge_version model metrics destination status file_id remote_id reason",
    "batch_request": "id batch_id selection metrics outcome",
    "conversation": """id user_id agent model task_id tags outcomes tools sentiment_start
        sentiment_end sentiment_shift read_intent opening_intent local_scores""",
    "goldset": "name metrics",
    "harness_run": "goldset",
    "intent_model": "lesson",
    "judge": "version base_version rater prompt",
    "judge_exemplar": "base_version",
    "key_check": "digest",
    "known_alert": "series acknowledged_by",
    "link": "digest",
    "local_model": "counts findings",
    "model_source": "model",
    "project_identity": "id",
    "published_day": "stamp",
    "rating": "metric source rater judge_version status value selection",
    "rejected_row": "file cause",
    "review": "queue rater metric",
    "run": "command account",
    "seen_record": "digest",
    "source_cursor": "position",
    "study": "name design sealed decisions",
    "study_case": "study",
    "study_evaluation": "study evaluator",
    "study_evaluator": "study name set_aside",
    "study_verdict": "study judge",
    "timeline_note": "text",
    "tombstone": "mark",
    "unfinished_erasure": "step",
    "waiting_facts": "facts placeholders",
    "watched_series": "name",
}


def test_forget_has_a_rule_for_every_table_that_names_a_conversation():
    naming = {
        name
        for name, table in every_table().items()
        if any("conversation_id" in c.name or "user_id" in c.name for c in table.c)
    }
    deleted = {table.name for table in (*WITH_THE_TEXT, *WITH_THE_CONVERSATION)}
    assert naming == {"conversation", *deleted, *ID_IS_REPLACED}


def test_every_column_that_can_hold_text_is_erased_or_known_to_hold_none():
    """If this fails, give the new column a rule in store/erasing.py, or list it above."""
    outliving = {
        (name, column.name)
        for name, table in every_table().items()
        for column in table.c
        if table not in WITH_THE_TEXT
        and isinstance(column.type, Text | JSON | LargeBinary)
        and column.name != "conversation_id"
    }
    listed = (*REWRITTEN.items(), *NOT_SAID.items())
    assert outliving == {(table, name) for table, names in listed for name in names.split()}
