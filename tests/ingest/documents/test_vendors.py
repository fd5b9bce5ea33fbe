"""What each vendor's export carries besides its messages, and what in it is not a message."""

import json

from tests.ingest.documents import exporters
from tests.ingest.documents.records import ASKED, generation, moment, says, trace
from tests.ingest.documents.stories import stories

BERLIN = 'timezone = "Europe/Berlin"'


def test_langfuse_scores_become_outcomes_and_a_models_verdict_is_marked(read):
    def score(name, value, kind="NUMERIC", **fields):
        return {"traceId": "t0", "name": name, "value": value, "dataType": kind, **fields}

    scores = [
        score("Accuracy", 0.5, source="EVAL"),
        score("thumbs", 1, "BOOLEAN"),
        score("tone", 0, "CATEGORICAL", stringValue="curt"),
    ]
    whole = trace("Hello", "Hi.", nps=[0], csat=None, tags=["beta"], name="mechanic", scores=scores)
    chat = read([whole]).chat
    assert chat.outcomes == {"nps": 0, "eval_accuracy": 0.5, "thumbs": True}
    assert (chat.tags, chat.agent) == ({"beta": "true", "tone": "curt"}, "mechanic")


def test_a_downloaded_trace_is_read_from_its_outer_observations(read):
    call = generation([ASKED], "Yes.", sessionId=None)
    whole = trace(None, None, sessionId=None, observations=[call | {"input": None}])
    reading = read(json.dumps({"trace": whole, "observations": [call]}, indent=2))
    assert (reading.chat.id, reading.lines) == ("t0", ["user: Is it ready?", "assistant: Yes."])


def test_a_tracers_times_are_utc_whatever_the_projects_zone(read):
    [story] = stories(1)
    chat = read(list(exporters.langsmith(story)), settings=BERLIN).chat
    assert (chat.id, chat.started_at) == (story.id, story.turns[0].start)


def test_langsmith_fields_may_be_json_text(read):
    runs = list(exporters.langsmith(stories(1)[0]))
    runs[0]["feedback_stats"] = {"csat": {"n": 2, "avg": 4.5}}
    flat = [{k: json.dumps(v) if isinstance(v, dict) else v for k, v in r.items()} for r in runs]
    assert read(flat).chat == read(runs).chat
    assert read(flat).chat.outcomes == {"csat": 4.5}


def test_spans_are_the_same_in_an_otlp_envelope_and_unrelated_ones_are_counted(read):
    spans = list(exporters.genai(stories(1)[0]))
    health = {"traceId": "ab", "spanId": "cd", "startTimeUnixNano": "1", "attributes": []}
    reading = read(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [*spans, health]}]}]}))
    assert reading.chat == read(spans).chat
    assert reading.set_aside == {"spans that are not about a model": 1}


def test_phoenix_spans_may_have_nested_attributes(read):
    def listed(*messages):
        return [{f"message.{key}": value for key, value in m.items()} for m in messages]

    llm = {"input_messages": listed(ASKED), "output_messages": listed(says("Yes."))}
    span = {
        **{"context": {"trace_id": "AB", "span_id": "cd"}, "span_kind": "LLM"},
        **{"start_time": moment(0), "attributes": {"llm": llm, "metadata": {"club": "north"}}},
    }
    reading = read([span])
    assert reading.lines == ["user: Is it ready?", "assistant: Yes."]
    assert (reading.chat.id, reading.chat.tags) == ("ab", {"club": "north"})


def test_spans_without_text_say_how_to_capture_it(read):
    spans = list(exporters.genai(stories(1)[0]))
    for span in spans:
        span["attributes"] = [a for a in span["attributes"] if "messages" not in a["key"]]
    reading = read(spans)
    assert not reading.chats
    assert "capture" in reading.faults[0][1]


def test_intercom_marks_people_and_leaves_out_notes(read):
    def part(kind, author, body=None, **fields):
        return {"part_type": kind, "author": author, "body": body, **fields}

    fin = {"type": "admin", "from_ai_agent": True, "name": "Fin"}
    parts = [
        part("custom_action_started", fin, event_details={"action": {"name": "find"}}),
        part("comment", fin, "<p>One moment.</p><p>Handing over.</p>"),
        part("note", {"type": "admin"}, "<p>Regular.</p>"),
        part("comment", {"type": "lead"}, "<p>My card</p>", redacted=True),
        part("close", {"type": "admin"}, "<p>Jo here.</p>"),
    ]
    record = {
        **{"type": "conversation", "id": 12, "source": part(None, {"type": "lead"}, "Hi")},
        **{"conversation_parts": {"conversation_parts": parts}, "ai_agent": {"rating": 2}},
    }
    reading = read([record])
    assert reading.lines == [
        "user: Hi",
        "assistant: find()",
        "assistant: One moment.\nHanding over.",
        "person: Jo here.",
    ]
    assert (reading.chat.id, reading.chat.agent, reading.chat.outcomes) == (
        "12",
        "Fin",
        {"csat": 2},
    )
    assert reading.set_aside == {"internal notes": 1, "deleted messages": 1}


def test_zendesk_pages_join_by_their_links_and_retries_add_nothing(read):
    def message(second, text, *subtypes):
        author = {"type": "business" if subtypes else "user", "subtypes": subtypes}
        return {"id": text, "received": moment(second), "author": author, "content": {"text": text}}

    newest = [message(2, "Jo here.", "agent"), message(3, "Closed.", "activity")]
    oldest = [message(0, "Hi"), message(0, "Hi"), message(1, "Hello.", "bot")]
    links = {"prev": "https://example.org/v2/apps/a/conversations/c9/messages?page[before]=x"}
    reading = read([{"messages": page, "links": links} for page in (newest, oldest)])
    assert reading.lines == ["user: Hi", "assistant: Hello.", "person: Jo here."]
    assert reading.chat.id == "c9"


def test_zendesk_comments_take_their_roles_from_the_ticket(read):
    def comment(number, author, text, public=True):
        own = {"id": number, "author_id": author, "body": text, "public": public}
        return own | {"ticket_id": 5, "created_at": moment(number)}

    comments = [comment(1, 8, "We called."), comment(2, 7, "Thanks"), comment(3, 8, "VIP", False)]
    ticket = {"id": 5, "subject": "Bell", "requester_id": 7}
    rating = {"ticket_id": 5, "requester_id": 7, "score": "bad"}
    reading = read(comments, [ticket], [rating])
    assert reading.lines == ["person: We called.", "user: Thanks"]
    assert reading.chat.outcomes == {"satisfied": False}
    assert "tickets and comments in one run" in read(comments).faults[0][1]


def test_ada_keeps_its_survey_apart_from_its_own_verdict_and_drops_test_users(read):
    real, test = (list(exporters.ada(story)) for story in stories(2))
    real[0]["csat"] = {"score": 4, "net_promoter_score": 0, "resolved": None}
    real[0]["automated_resolution_classification"] = "Not Resolved"
    real[-1]["sender"] = "a-persons-id"
    test[0]["is_test_user"] = True
    reading = read(json.dumps({"items": real + test}))
    assert reading.chat.outcomes == {"csat": 4, "nps": 0, "eval_resolved": False}
    assert reading.lines[-1].startswith("person:")
    assert reading.set_aside == {"test conversations": 1}
