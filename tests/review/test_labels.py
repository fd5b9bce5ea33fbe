import pytest
from sqlalchemy import select

from pipeline.jobs.harness.freeze import freeze
from pipeline.jobs.review.labels import Answer, NotSavedError, save_correction
from pipeline.reports.harness.goldsets import read_labels
from pipeline.warehouse.tables import rating_facts
from tests.support.workspace import chat


def facts(team):
    r = rating_facts.c
    query = select(r.rater, r.selection, r.value, r.weight, r.is_random).where(r.source == "human")
    return team.warehouse().fetch(query.order_by(r.rater, r.selection)).rows()


def correct(team, id_, rater, value):
    project = team.project
    save_correction(project, id_, 1, Answer(rater, project.metrics["utility"], value))


def frozen(team):
    freeze(project := team.project, "gold")
    with project.store.read() as connection:
        return [(label.rater, label.value) for label in read_labels(connection, "gold")]


def test_a_correction_neither_replaces_nor_outweighs_a_random_label(team):
    [id_] = team.load(1)
    team.label(team.sit("ann"), value="1")
    correct(team, id_, "ann", "0")
    correct(team, id_, "ann", "3")
    assert facts(team) == [("ann", "corrected", "3", 0, False), ("ann", "random", "1", 1, True)]
    assert frozen(team) == [("ann", "3")]


def test_a_corrected_conversation_is_still_drawn(team):
    [id_] = team.load(1)
    correct(team, id_, "ann", "3")
    assert facts(team) == [("ann", "corrected", "3", 1, False)]
    assert [card.id for card in team.sit("ann").hand] == [id_]


@pytest.mark.parametrize(
    ("value", "stored", "weight"), [("1", "1", 1), ("not_applicable", None, 0)]
)
def test_a_settlement_decides_and_the_labels_stay(team, value, stored, weight):
    team.load(1)
    team.label(team.sit("ann"), value="0")
    team.label(team.sit("bob"), value="3")
    late = team.sit("bob", "disagreements")
    late.leave()

    [card] = team.label(team.sit("ann", "disagreements"), value=value)

    assert sorted(label.value for label in card.labels) == ["0", "3"]
    with pytest.raises(NotSavedError, match="ann answered this"):
        team.label(late)
    assert facts(team) == [
        ("ann", "random", "0", 0, True),
        ("ann", "settled", stored, weight, True),
        ("bob", "random", "3", 0, True),
    ]
    assert frozen(team) == [("ann", value)]
    assert team.sit("bob", "disagreements").hand == []


def test_undo_goes_back_step_by_step_but_not_past_a_look_at_the_judge(team):
    team.load(3)
    ann = team.sit("ann", metrics=["utility", "predicted_nps"])
    first, second, _ = (card.id for card in ann.hand)
    team.label(ann, 1)
    assert ann.look() == []  # a question about it is still open
    team.label(ann, 2)
    assert [step.card.id for step in ann.look()] == [first, first]
    ann.skip(second)
    for _ in range(4):
        ann.undo()
    assert (ann.hand[0].id, len(ann.hand[0].metrics)) == (second, 2)
    assert team.labels("conversation_id") == [(first,), (first,)]


def test_a_note_is_masked_with_its_conversations_placeholders(team):
    team.workspace.load([chat("c", "Write to kim@mail.org or to lee@mail.org", "Done.")])
    team.sit("ann").give_answer("c", "utility", "0", "It forgot lee@mail.org")
    assert team.labels("reason") == [("It forgot [EMAIL_2]",)]
    assert b"lee@mail.org" not in team.workspace.stored_bytes()


def test_a_label_is_on_the_text_that_the_reviewer_read(team):
    team.workspace.load([chat("c", "Hello", "Hi.")])
    ann = team.sit("ann")
    team.workspace.load([chat("c", "Hello", "Hi.", "Where is my parcel?", "Lost.")])
    team.label(ann)
    assert team.labels("revision") == [(1,)]
