import csv

import polars as pl
import pytest

from tests.support.workspace import Workspace, chat

FORMULA = '=HYPERLINK("x")'
READERS = {
    "jsonl": pl.read_ndjson,
    "csv": pl.read_csv,
    "parquet": pl.read_parquet,
    "xlsx": pl.read_excel,
}
COLUMNS = {
    "conversations": "id started_at messages",
    "facts": "id started_at day agent model turns intent repeated_request asked_for_human "
    "sentiment_shift utility flagged",
    "ratings": "conversation_id metric source rater status value confidence reason",
}


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("exports") / "project")
    extras = {"tags": {"plan": "pro"}, "outcomes": {"resolved": True}, "task_id": "t"}
    workspace.load([chat("a", agent=FORMULA, **extras), chat("b", day="2026-03-09")])
    workspace.import_rows("verdicts", [("a", "utility", -1, "j"), ("b", "utility", 3, "j")])
    return workspace


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize("what", COLUMNS)
def test_each_export_has_its_promised_columns_in_each_format(filled, what, suffix):
    filled.do("export", what, path := filled.inputs / f"{what}.{suffix}")
    table = READERS[suffix](path)
    assert table.height == 2
    assert set(COLUMNS[what].split()) <= set(table.columns)


def test_a_formula_stays_text_in_spreadsheets_and_a_negative_score_stays_a_number(filled):
    filled.do("export", "facts", path := filled.inputs / "guarded.csv")
    with path.open(newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["agent"], row["utility"]) == (f"'{FORMULA}", "-1")

    filled.do("export", "facts", path := filled.inputs / "guarded.xlsx")
    assert pl.read_excel(path, columns=["agent"], drop_empty_rows=False)["agent"][0] == FORMULA


@pytest.mark.parametrize("suffix", READERS)
def test_exported_conversations_read_back_as_they_were(filled, workspace, suffix):
    filled.do("export", "conversations", path := filled.inputs / f"again.{suffix}")
    workspace.do("run", path)
    assert workspace.exported("conversations") == filled.exported("conversations")


def test_an_export_keeps_to_its_dates(filled):
    filled.do("export", "facts", path := filled.inputs / "late.csv", "--from", "2026-03-05")
    assert pl.read_csv(path)["id"].to_list() == ["b"]


def test_an_unknown_format_is_refused_and_the_file_is_left_alone(filled):
    (path := filled.inputs / "notes.txt").write_text("mine")
    assert ".parquet" in filled.attempt("export", "facts", path).err
    assert path.read_text() == "mine"
