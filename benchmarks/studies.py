"""Takes PandaLM's 999 pairs and three people's choices through a study, and prints the kappas.

uv run python -m benchmarks.studies FOLDER

FOLDER has testset-v1.json from WeOpenML/PandaLM. Only the choices are the annotators': the scores,
reasons and confidence that a study also needs are filled in, and are not reported.
"""

import argparse
import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.jobs.studies.evaluating import hand_in, save_work
from pipeline.model.study import LABELS, Evaluation
from pipeline.project import Project
from pipeline.store.studies.records import read_keys
from pipeline.studies.evidence import NO_REPLY
from pipeline.studies.rubric import RUBRIC
from tests.support.workspace import Workspace

PUBLISHED = (0.85, 0.88, 0.86)  # annotators 1 and 2, 1 and 3, 2 and 3
SCORES = {label: {dimension.name: 3 for dimension in RUBRIC} for label in LABELS}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    rows = json.loads((parser.parse_args().folder / "testset-v1.json").read_text(encoding="utf-8"))
    for row in rows:
        for column in ("response1", "response2"):
            row[column] = str(row[column]).strip() or NO_REPLY
    with TemporaryDirectory() as folder:
        workspace, started = Workspace(Path(folder, "project")), time.process_time()
        options = "--replies", workspace.write(rows), "--second", "all"
        workspace.do("study", "create", "pairs", "first", "second", *options)
        print(f"Froze {len(rows)} pairs in {time.process_time() - started:.1f} CPU-seconds.")
        project = Project(workspace.folder)
        with project.store.read() as connection:
            keys = read_keys(connection, "pairs")
        by_id = {str(row["idx"]): row for row in rows}
        for person in ("annotator1", "annotator2", "annotator3"):
            work = {
                number: Evaluation(
                    scores=SCORES,
                    preference=("tie", *key.labels)[by_id[key.reference][person]],
                    reason="Not published.",
                    confidence="medium",
                    mark="incomplete",  # it does not enter agreement, and some responses are empty
                )
                for number, key in keys.items()
            }
            save_work(project, "pairs", person, work)
            hand_in(project, "pairs", person)
        result = workspace.json("study", "close", "pairs")["result"]
    for pair, published in zip(result["agreements"], PUBLISHED, strict=True):
        found = pair["agreement"]
        print(
            f"{' and '.join(pair['evaluators'])}: kappa {found['weighted_kappa']:.3f} "
            f"({found['kappa_low']:.2f} to {found['kappa_high']:.2f}), n = {found['n']}; "
            f"published {published}"
        )


if __name__ == "__main__":
    main()
