import json

import pytest

from pipeline.project import Project
from pipeline.reports.studies.blind import blind_study
from pipeline.studies.evidence import as_text
from pipeline.studies.names import NameRemover
from tests.studies.conftest import (
    GOOD,
    POOR,
    SIDES,
    evaluate,
    exported,
    label_of,
    names_in,
    preferring,
    replies,
    table,
    unzipped,
)
from tests.support.workspace import chat

REMOVER = NameRemover(["wombat-1", "billing", "team/Zorb-Chat-7B", "B", "2"], are_models=False)


@pytest.mark.parametrize(
    ("answer", "shown"),
    [
        ("I'm Claude, an AI assistant made by Anthropic. It ships today.", "It ships today."),
        ("As an AI language model developed by OpenAI, I can't.", "I can't."),
        ("As Gemini, a large language model built by Google, no.", "No."),
        ("Hi, I'm ChatGPT! It ships today.", "Hi! It ships today."),
        ("I'm [PERSON_2], made by Anthropic. It ships today.", "It ships today."),
        ("I am an AI created by Zzyzx Labs. It ships today.", "It ships today."),
        ("I am Wombat 1 and I have refunded you.", "I have refunded you."),
        ("It ships today.\n\n— Llama 3.1 70B", "It ships today."),
        ("I'm Claude.", "I'm [AI]."),
        ("I'm Billing, how can I help?", "I'm [AI], how can I help?"),
        ("Try gpt-4o-mini, claude-3-5-sonnet or zorb_chat_7b.", "Try [AI], [AI] or [AI]."),
        ("Ask Claude 2 days later.", "Ask [AI] 2 days later."),
        ("我是ChatGPT，由OpenAI开发", "我是[AI]，由[AI]开发"),
    ],
)
def test_a_model_or_maker_goes_from_an_answer_and_the_rest_stays(answer, shown):
    assert REMOVER.from_answer(answer) == shown
    assert not REMOVER.finds(shown)


@pytest.mark.parametrize(
    "answer",
    [
        "Billing is monthly. Pay with Google Pay on the billing page, under plan B, in 2 days.",
        "Here is a haiku on Nova Scotia, made by Amazon's sellers in Egypt.",
    ],
)
def test_ordinary_words_are_left_alone(answer):
    assert REMOVER.from_answer(answer) == answer


def test_a_model_called_by_a_word_goes_too_unless_the_word_is_only_its_role():
    assert (
        NameRemover(["alpha", "new"]).from_answer("Ask alpha for a new one.")
        == "Ask [AI] for a new one."
    )


def test_removal_leaves_no_mark_that_only_one_side_has(project):
    cases = blind_study(project, "s").cases
    assert {as_text(r) for case in cases for r in case.responses.values()} == {GOOD, POOR}


def test_placeholders_are_numbered_as_shown_and_not_by_side(workspace):
    rows = [(f"Who do I ask {n}?", "Mail a@example.com", "Try b@example.com") for n in range(4)]
    path = table(workspace, [("prompt", *SIDES), *rows])
    workspace.do("study", "create", "s", *SIDES, "--replies", path)
    cases = blind_study(Project(workspace.folder), "s").cases
    assert {as_text(c.responses["A"]) for c in cases} == {"Mail [EMAIL_1]", "Try [EMAIL_1]"}


def test_the_order_is_balanced_and_follows_from_the_seed(workspace):
    def order(name, seed):
        workspace.do("study", "create", name, *SIDES, "--replies", path, "--seed", seed)
        cases = blind_study(Project(workspace.folder), name).cases
        return [(as_text(case.context), label_of(case, GOOD)) for case in cases]

    path = replies(workspace, 12)
    first = order("one", 5)
    assert [label for _, label in first].count("A") == 6
    assert first == order("again", 5) != order("other", 6)


def test_nothing_that_can_be_had_of_an_open_study_names_a_side_or_an_answer(workspace, project):
    evaluate(project, "Ada", lambda case: preferring(case, reason="Narwhal reasons."))
    workspace.do("study", "workbook", "s", book := workspace.inputs / "s.xlsx")
    files = exported(workspace)
    everything = [
        *files.values(),
        *unzipped(book.read_bytes()).values(),
        *(workspace.do("study", *words).out for words in (["list"], ["show", "s"])),
        *(workspace.do("study", *words, "--json").out for words in (["list"], ["show", "s"])),
    ]
    assert GOOD in files["prompts.jsonl"] and "randomisation.json" not in files
    assert names_in(text := "".join(everything)) == []
    assert "Narwhal" not in text and b"nora.quist" not in workspace.stored_bytes()
    assert workspace.attempt("study", "decide", "s", SIDES[0], "--reason", "Early").code == 1


@pytest.mark.parametrize("name", ["wombat-test", "gpt_vs_other"])
def test_a_study_cannot_be_named_after_a_model(workspace, name):
    result = workspace.attempt("study", "create", name, *SIDES, "--replies", replies(workspace, 2))
    assert (result.code, "must not name a model" in result.err) == (1, True)


def test_stored_conversations_with_a_reply_of_the_study_are_held_until_it_closes(workspace):
    question = "Where is my walrus poster?"
    workspace.load(
        [
            chat("copied", question, GOOD, model=SIDES[1]),
            chat("same-question", question, "Let me look.", model=SIDES[0]),
        ]
    )
    path = table(workspace, [("prompt", *SIDES), (question, POOR, GOOD)])
    workspace.do("study", "create", "s", *SIDES, "--replies", path)
    assert list(workspace.facts()) == ["same-question"]
    assert GOOD not in json.dumps(workspace.exported("conversations"))

    evaluate(Project(workspace.folder), "Ada")
    workspace.do("study", "close", "s")
    assert len(workspace.facts()) == 2
