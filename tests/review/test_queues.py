from concurrent.futures import ThreadPoolExecutor

from scipy.stats import spearmanr
from sqlalchemy import select

from pipeline.reports.review import progress_in_words
from pipeline.store.tables import conversation
from tests.support.workspace import chat


def ids(cards):
    return [card.id for card in cards]


def progress(team):
    return progress_in_words(team.project, "random", "ann", "utility")


def test_the_sample_catches_up_with_a_new_day_and_is_unrelated_to_the_judges(team):
    team.load(60)
    first = ids(team.label(team.sit("ann"), 20))
    team.load(60, day="2026-03-03")
    with team.project.store.read() as connection:
        query = select(*conversation.c["id", "review_rank", "sample_rank"])
        order, *ranks = zip(*connection.execute(query.order_by("review_rank")), strict=True)
    owed = order.index(first[-1]) + 1 - len(first)
    assert f"{owed} newer conversations are next in line" in progress(team)

    later = ids(team.label(team.sit("ann"), owed + 5))

    # Just as if both days had been there from the start.
    assert set(first + later) == set(order[: len(first + later)])
    assert "next in line" not in progress(team)
    assert abs(spearmanr(*ranks).statistic) < 0.2


def test_an_earlier_label_does_not_keep_a_conversation_out_of_the_draw(team):
    own, others, fresh = team.load(3)
    team.workspace.import_rows(
        "labels", [(own, "utility", 0, "ann", ""), (others, "utility", 1, "bob", "")]
    )
    assert set(ids(team.label(team.sit("ann")))) == {others, fresh}
    assert team.labels("conversation_id", "rater", "value", "selection") == [
        (own, "ann", "0", "random"),
        (others, "ann", "2", "random"),
        (others, "bob", "1", "chosen"),
        (fresh, "ann", "2", "random"),
    ]


def test_a_skip_is_counted_and_the_conversation_goes_to_one_more_person(team):
    team.load(4)
    ann = team.sit("ann")
    ann.skip(skipped := ann.hand[0].id)
    assert skipped not in ids(team.label(team.sit("ann")))
    assert "1 of 4 skipped (25%)" in progress(team)
    (bob := team.sit("bob")).skip(skipped)
    bob.leave()
    assert skipped not in ids(team.label(team.sit("cy")))


def test_one_in_five_goes_to_a_second_reviewer_who_is_not_shown_the_first_label(team):
    team.load(10)
    first = ids(team.label(team.sit("ann")))
    second = team.label(team.sit("bob"))
    assert ids(second) == [first[0], first[5]]
    assert [card.labels for card in second] == [[], []]
    assert team.sit("cy").hand == []


def test_ten_reviewers_at_once_get_different_conversations_and_lose_no_label(team):
    everything = team.load(24)
    sittings = [team.sit(f"reviewer {n}") for n in range(10)]
    assert len({sitting.hand[0].id for sitting in sittings}) == 10
    with ThreadPoolExecutor(10) as pool:
        done = list(pool.map(team.label, sittings))
    given = [(card.id, f"reviewer {n}") for n, cards in enumerate(done) for card in cards]
    assert team.labels("conversation_id", "rater") == sorted(given)
    assert {id_ for id_, _ in given} == set(everything)


def test_the_priority_queue_mixes_its_reasons_and_stays_out_of_the_estimates(team):
    verdicts = {"fine": "3,.9", "bad": "-1,.9", "shaky": "2,.5", "odd": "3,.9", "drawn": "3,.5"}
    workspace = team.workspace
    workspace.load([chat(id_) for id_ in verdicts])
    lines = [f"{id_},utility,{verdict},judge" for id_, verdict in verdicts.items()]
    header = "conversation_id,metric,value,confidence,rater"
    workspace.do("import", "verdicts", workspace.write([header, *lines], "verdicts.csv"))
    workspace.import_rows("labels", [("odd", "utility", 1, "bob", "")])
    workspace.import_rows("labels", [("drawn", "utility", 0, "bob", "")], "--random")

    cards = team.label(team.sit("ann", "priority"))

    reasons = {card.id: card.reason for card in cards}
    assert reasons == {"odd": "disputed", "shaky": "unsure", "bad": "flagged"}
    assert {row for row in team.labels("rater", "selection") if "ann" in row} == {("ann", "chosen")}
