import csv
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import mean

import pytest

from pipeline.sample.files import SampleFiles, write_files
from pipeline.sample.generate import Scenario

WRITE_WITH_SEED = """
import sys
from pathlib import Path
from pipeline.sample.files import write_files
from pipeline.sample.generate import Scenario
write_files(Scenario(seed=int(sys.argv[1]), days=3), Path(sys.argv[2]))
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory: pytest.TempPathFactory) -> SampleFiles:
    return write_files(Scenario(), tmp_path_factory.mktemp("sample"))


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def conversations_in(path: Path) -> int:
    return len({row["conversation_id"] for row in rows(path)})


def test_a_seed_gives_the_same_bytes_in_every_process(tmp_path: Path) -> None:
    def written(seed: str, hash_seed: str) -> dict[str, bytes]:
        folder = tmp_path / hash_seed
        subprocess.run(
            [sys.executable, "-c", WRITE_WITH_SEED, seed, folder],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            check=True,
        )
        return {file.name: file.read_bytes() for file in folder.iterdir()}

    assert written("1", "1") == written("1", "2") != written("2", "3")


def test_the_files_have_the_columns_that_import_reads(files: SampleFiles) -> None:
    rating = ["conversation_id", "metric", "value", "rater"]
    assert list(rows(files.verdicts)[0]) == [*rating, "confidence", "note", "turn", "flaw"]
    assert list(rows(files.labels)[0]) == [*rating, "note"]
    assert list(rows(files.surveys)[0]) == ["conversation_id", "score"]
    assert list(rows(files.intents)[0]) == ["conversation_id", "intent"]


def test_each_file_covers_its_share_of_the_conversations(files: SampleFiles) -> None:
    total = len(files.conversations.read_bytes().splitlines())
    assert conversations_in(files.verdicts) / total == pytest.approx(0.8, abs=0.03)
    assert conversations_in(files.surveys) / total == pytest.approx(0.1, abs=0.02)
    assert conversations_in(files.intents) / total == pytest.approx(0.25, abs=0.03)
    assert conversations_in(files.labels) == pytest.approx(400, abs=80)


def test_a_judged_conversation_has_all_eight_metrics(files: SampleFiles) -> None:
    assert set(Counter(row["conversation_id"] for row in rows(files.verdicts)).values()) == {8}


def test_raters_say_that_they_are_simulated_and_some_overlap(files: SampleFiles) -> None:
    labels = rows(files.labels)
    assert all(row["rater"].startswith("simulated-") for row in labels + rows(files.verdicts))
    raters_per_cell = Counter((row["conversation_id"], row["metric"]) for row in labels)
    assert set(raters_per_cell.values()) == {1, 2}


def test_surveys_are_more_polarised_than_the_judge_predicts(files: SampleFiles) -> None:
    extremes = {"0", "1", "10"}
    surveyed = mean(row["score"] in extremes for row in rows(files.surveys))
    predicted = mean(
        row["value"] in extremes for row in rows(files.verdicts) if row["metric"] == "predicted_nps"
    )
    assert surveyed > 2 * predicted


def test_a_large_scenario_lists_at_most_two_thousand_intents(tmp_path: Path) -> None:
    files = write_files(Scenario(days=7, per_day=1_400), tmp_path)
    assert 1_800 < conversations_in(files.intents) <= 2_000
