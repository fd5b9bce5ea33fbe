import pytest

from pipeline.model.condition import Condition
from pipeline.model.errors import ChatgaugeError
from pipeline.model.filters import Filters
from pipeline.model.search import Query
from pipeline.project import Project
from pipeline.reports import listing
from pipeline.reports.listing import Listing
from pipeline.reports.view import View
from pipeline.warehouse.queries.conditions import common_values
from pipeline.warehouse.queries.listing import Selection
from tests.support.judge_server import FAULTS
from tests.support.workspace import Workspace, chat


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("listing") / "project")
    workspace.load(
        chat(
            f"c{n}",
            *(f"About the {('teapot', 'saucer')[n % 2]}", "Certainly."),
            *("Let me talk to a human, please.", "Of course.") * (n == 4),
            day=f"2026-03-0{n + 1}",
            model=f"m{n // 3}",
            tags={"channel": "web, old" if n < 2 else "ios"},
            outcomes={"resolved": n > 0, "spent": n * 1.5},
        )
        for n in range(6)
    )
    verdicts = [(f"c{n}", "utility", value, "j", "") for n, value in enumerate([3, -1, 1, 0])]
    workspace.import_rows("verdicts", [*verdicts, ("c4", "utility", "n/a", "j", "")])
    workspace.import_rows(
        "labels", [("c5", "utility", 0, "Ann", ""), ("c5", "utility", 2, "Bo", "")]
    )
    workspace.import_rows("surveys", [("c0", 3), ("c1", 9)])
    return View(Project(workspace.folder))


def listed(view, *where, search="", order="oldest", filters=None):
    selection = Selection(filters or Filters(), tuple(map(Condition.parse, where)), order)
    found = Listing(view, selection, Query(search))
    ids = found.rows(0, 20)["id"]
    assert found.count == len(ids)
    return "".join(id_[1] for id_ in ids)


@pytest.mark.parametrize(
    ("where", "ids"),
    {
        "judge.utility": "0123",
        "judge.utility:-1,3": "01",
        "judge.utility:..0": "13",
        "judge.*:(not_applicable)": "4",
        "human.utility:2": "5",
        "survey.predicted_nps:0..6": "0",
        "outcome.resolved:no": "0",
        "outcome.spent:3..4.5": "23",
        "signal.asked_for_human:yes": "4",
        "signal.turns:..1": "01235",
        "tag.channel:web%2C old": "01",
        "fact.tool:lookup": "",
        "fact.flagged:no": "02",
    }.items(),
)
def test_a_condition_lists_its_conversations_and_survives_the_url(view, where, ids):
    assert listed(view, where) == ids
    assert str(Condition.parse(where)) == where


def test_any_name_and_value_survive_the_url():
    condition = Condition("tag", "a:b.c,%2C", ("1..2", "x,y:z", "..."))
    assert Condition.parse(str(condition)) == condition


@pytest.mark.parametrize("where", ["utility", "signal.nope", "signal.turns:many", "tag.a:1..nan"])
def test_a_mistyped_condition_is_explained(view, where):
    with pytest.raises(ChatgaugeError, match="filter"):
        listed(view, where)


def test_failed_and_pending_cells_can_be_listed(workspace, judge_server):
    workspace.use_judge(judge_server, 'metrics = ["utility"]')
    judge_server.respond = FAULTS["was empty"]
    workspace.attempt("run", workspace.write([chat("c1")]))
    workspace.do("run", workspace.write([chat("c2")]), "--no-judge")
    view = View(Project(workspace.folder))
    assert listed(view, "judge.*:(pending)") == "2"
    assert listed(view, "judge.utility:(failed)") == "1"


@pytest.mark.parametrize("few", [0, 500])
def test_search_filters_and_order_combine_however_many_match(view, monkeypatch, few):
    monkeypatch.setattr(listing, "FEW_IDS", few)
    assert listed(view, search="teapot", order="newest") == "420"
    assert listed(view, "judge.utility", search="saucer", order="highest") == "31"
    assert (
        listed(view, "tag.channel:ios", search="certainly", filters=Filters(models=("m0",))) == "2"
    )
    assert listed(view, search="?") == ""


@pytest.mark.parametrize("few", [0, 500])
def test_what_a_blind_study_holds_is_neither_listed_nor_counted(view, monkeypatch, few):
    monkeypatch.setattr(listing, "FEW_IDS", few)
    monkeypatch.setattr(listing, "held_conversations", lambda _: frozenset({"c2"}))
    assert (listed(view), listed(view, search="teapot")) == ("01345", "04")
    assert (listing.is_an_id(view, "c2"), listing.is_an_id(view, "c3")) == (False, True)


def test_a_filter_offers_the_most_frequent_values_first(view):
    assert common_values(view.warehouse, Condition("tag", "channel")) == ["ios", "web, old"]
