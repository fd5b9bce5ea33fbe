"""What judging the pending conversations would take, worked out without calling the LLM."""

import math
from dataclasses import dataclass, replace

from pipeline.jobs.judging.verdicts import Task, open_tasks, unasked_queue
from pipeline.judge.budget import (
    BATCH_PRICE_SHARE,
    USUAL_BYTES_PER_TOKEN,
    USUAL_TOKENS_PER_ANSWER,
    Tokens,
    cost_usd,
    prompt_bytes,
    worst_case_usd,
)
from pipeline.judge.transcript import MAX_TRANSCRIPT_CHARS, shorten, transcript_of
from pipeline.project import Project
from pipeline.store.batches import committed_today, held_by_batches
from pipeline.store.runs import dollars, usual_output_tokens

MEASURED_CONVERSATIONS = 300


@dataclass(frozen=True)
class Forecast:
    conversations: int = 0
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float | None = 0.0  # None: the model's price is unknown
    fit_today: int = 0  # conversations, within what is left of today's limits
    limit: str | None = None  # the setting that would hold the rest back
    in_batches: int = 0  # pending too, but already asked, and so in none of the other figures
    output_is_from_calls: bool = False

    def lines(self) -> list[str]:
        lines = self._work_lines() if self.conversations else ["Nothing to judge: 0 calls, $0.00."]
        if self.in_batches:
            lines.append(f"Not counted: {self.in_batches:,} that open batches hold.")
        return lines

    def _work_lines(self) -> list[str]:
        s = "" if self.calls == 1 else "s"
        cost = "unknown, since this model has no known price"
        if self.usd is not None:
            batched = dollars(self.usd * BATCH_PRICE_SHARE)
            cost = f"about {dollars(self.usd)} at list prices, or {batched} with chatgauge batch"
        fit = "That fits in what is left of today's limits."
        if self.limit:
            fit = f"Today's {self.limit} leaves room for {self.fit_today:,}; the rest would wait."
        output = "this project's recent calls" if self.output_is_from_calls else "the metrics asked"
        return [
            f"{self.conversations:,} conversation{s} to judge: {self.calls:,} call{s}, about "
            f"{self.input_tokens:,} input tokens and {self.output_tokens:,} output tokens.",
            f"Cost: {cost}.",
            fit,
            f"Tokens are estimates: input from the length of the text, output from {output}. "
            "Retries add to the cost, and caching lowers it.",
        ]


def forecast(project: Project) -> Forecast:
    """For what is pending as last published. A long queue is measured on an even sample of it."""
    if project.judge_version is None:
        return Forecast()
    with project.store.read() as connection:
        nothing = Forecast(in_batches=len(held_by_batches(connection)))
    queue = unasked_queue(project)
    sample = queue.gather_every(math.ceil(queue.height / MEASURED_CONVERSATIONS) or 1)
    if not (tasks := list(open_tasks(project, sample))):
        return nothing
    calls = round(queue.height * len(tasks) / sample.height)
    sizes, recorded = list(map(_prompt_bytes, tasks)), usual_output_tokens(project.store)
    per_metric = recorded / len(project.judged_metrics) if recorded else USUAL_TOKENS_PER_ANSWER
    metrics = sum(len(task.rubric.metrics) for task in tasks) / len(tasks)
    size = sum(sizes) // len(sizes)
    # Priced as one call: some models charge more for each token of a very long prompt.
    each = Tokens(size // USUAL_BYTES_PER_TOKEN, round(per_metric * metrics))
    usd_each = cost_usd(str(project.settings.judge.model), each)
    room, limit = _room_today(project, size, usd_each)
    return replace(
        nothing,
        conversations=calls,
        calls=calls,
        input_tokens=calls * each.input,
        output_tokens=calls * each.output,
        usd=None if usd_each is None else calls * usd_each,
        fit_today=min(room, calls),
        limit=limit if room < calls else None,
        output_is_from_calls=bool(recorded),
    )


def _prompt_bytes(task: Task) -> int:
    transcript = shorten(transcript_of(task.messages), MAX_TRANSCRIPT_CHARS)
    return prompt_bytes(task.rubric.messages(transcript))


def _room_today(project: Project, size: int, usd_each: float | None) -> tuple[int, str]:
    settings, (calls, usd) = project.settings.judge, committed_today(project.store)
    rooms = [(settings.daily_call_limit - calls, "daily_call_limit")]
    if usd_each:
        # The last call starts only if the most that it can cost is still left.
        spare = settings.daily_budget_usd - usd - (worst_case_usd(settings, size) or 0.0)
        rooms.append((math.floor(spare / usd_each) + 1, "daily_budget_usd"))
    room, limit = min(rooms)
    return max(room, 0), limit
