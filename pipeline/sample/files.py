"""Writes a scenario as the files that a user would import."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from pipeline.model.metric import FAIL, NPS_METRIC
from pipeline.sample import raters
from pipeline.sample.dice import Dice
from pipeline.sample.generate import Scenario, Simulated, simulate
from pipeline.sample.truth import FLAWS

_JUDGED_SHARE = 0.8
_LABELLED_CONVERSATIONS = 400
_DOUBLE_RATED_SHARE = 0.25
_INTENT_SHARE = 0.25
_MOST_INTENTS = 2_000

Row = tuple[str | float, ...]


@dataclass(frozen=True)
class SampleFiles:
    conversations: Path
    verdicts: Path
    labels: Path
    surveys: Path
    intents: Path


def write_files(scenario: Scenario, folder: Path) -> SampleFiles:
    """Stream the scenario into `folder`, replacing the files of an earlier call."""
    folder.mkdir(parents=True, exist_ok=True)
    files = SampleFiles(
        conversations=folder / "conversations.jsonl",
        verdicts=folder / "verdicts.csv",
        labels=folder / "labels.csv",
        surveys=folder / "surveys.csv",
        intents=folder / "intents.csv",
    )
    dice = Dice(f"{scenario.seed} files")
    labelled_share = _LABELLED_CONVERSATIONS / scenario.expected_conversations
    intent_share = min(_INTENT_SHARE, _MOST_INTENTS / scenario.expected_conversations)
    intents_left = _MOST_INTENTS
    with ExitStack() as stack:
        lines = stack.enter_context(files.conversations.open("w", encoding="utf-8", newline=""))
        add_verdicts = _open_csv(
            stack, files.verdicts, "metric,value,rater,confidence,note,turn,flaw"
        )
        add_labels = _open_csv(stack, files.labels, "metric,value,rater,note")
        add_surveys = _open_csv(stack, files.surveys, "score")
        add_intents = _open_csv(stack, files.intents, "intent")
        for simulated in simulate(scenario):
            conversation_id = simulated.conversation["id"]
            lines.write(json.dumps(simulated.conversation) + "\n")
            if dice.chance(_JUDGED_SHARE):
                add_verdicts(_verdict_rows(simulated))
            if dice.chance(labelled_share):
                add_labels(_label_rows(simulated, dice))
            score = int(simulated.truth[NPS_METRIC])
            if raters.answers_survey(score, dice):
                add_surveys([(conversation_id, score)])
            if intents_left and dice.chance(intent_share):
                add_intents([(conversation_id, simulated.intent)])
                intents_left -= 1
    return files


def _open_csv(stack: ExitStack, path: Path, columns: str) -> Callable[[Iterable[Row]], None]:
    file = stack.enter_context(path.open("w", encoding="utf-8", newline=""))
    file.write(f"conversation_id,{columns}\n")
    return csv.writer(file, lineterminator="\n").writerows


def _verdict_rows(simulated: Simulated) -> Iterator[Row]:
    for metric, (value, reason, confidence) in simulated.verdicts.items():
        row = simulated.conversation["id"], metric, value, raters.JUDGE, confidence, reason
        shortfall = simulated.faulty_message or "", FLAWS.get(simulated.ending, "")
        yield *row, *(shortfall if value in (FAIL, "-1", "0") else ("", ""))


def _label_rows(simulated: Simulated, dice: Dice) -> Iterator[Row]:
    first = dice.between(0, len(raters.REVIEWERS) - 1)
    for turn in range(2 if dice.chance(_DOUBLE_RATED_SHARE) else 1):
        reviewer = raters.REVIEWERS[(first + turn) % len(raters.REVIEWERS)]
        for metric in raters.REVIEWED_METRICS:
            value = raters.review(metric, simulated.truth[metric], dice)
            yield simulated.conversation["id"], metric, value, reviewer, "Simulated label."
