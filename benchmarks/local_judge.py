"""The local judge on labels that it has not seen, through the command line.

    uv run python benchmarks/local_judge.py DATA_FOLDER

The folder holds `ieval` and `llm_rubric`, each with conversations.jsonl, labels.csv and
chatgauge.toml; the second has verdicts.csv too.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import polars as pl

SPLITS = 10
CHATGAUGE = Path(sys.executable).with_name("chatgauge")


def chatgauge(project: Path, *arguments: object) -> str:
    command = [CHATGAUGE, *map(str, arguments), "--project", project]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def loaded(data: Path, project: Path) -> Path:
    project.mkdir()
    shutil.copy(data / "chatgauge.toml", project)
    chatgauge(project, "run", data / "conversations.jsonl")
    return project


def held_out_spearman(base: Path, labels: pl.DataFrame, seed: int) -> float:
    project = shutil.copytree(base, base.with_name(f"split-{seed}"))
    shuffled, half = labels.sample(fraction=1, shuffle=True, seed=seed), labels.height // 2
    shuffled[:half].write_csv(project / "labels.csv")
    chatgauge(project, "import", "labels", project / "labels.csv")
    chatgauge(project, "export", "ratings", project / "ratings.parquet")
    scores = pl.read_parquet(project / "ratings.parquet").filter(rater="local")
    both = shuffled[half:].join(scores, on="conversation_id")
    return both.select(pl.corr("value", "fine_value", method="spearman")).item()


def main(data: Path, scratch: Path) -> None:
    base = loaded(data / "ieval", scratch / "ieval")
    labels = pl.read_csv(data / "ieval/labels.csv")
    found = [held_out_spearman(base, labels, seed) for seed in range(SPLITS)]
    print(
        f"ieval, half the labels held out, {SPLITS} splits: Spearman {mean(found):.3f} "
        f"({min(found):.3f} to {max(found):.3f})"
    )
    project = loaded(data / "llm_rubric", scratch / "llm_rubric")
    for what, title in (("labels", "alone"), ("verdicts", "calibrating the verdicts")):
        chatgauge(project, "import", what, data / f"llm_rubric/{what}.csv")
        (finding,) = json.loads(chatgauge(project, "report", "local", "--json"))
        skill = finding["calibration"]["skill"] if finding["calibration"] else finding["alone"]
        print(
            f"llm_rubric, {title}, cross-validated: Pearson {skill['pearson']:.3f}, Spearman "
            f"{skill['spearman']:.3f}, RMSE {skill['error']:.3f} against a constant's "
            f"{skill['constant_error']:.3f}; scores {finding['scored']} conversations"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
