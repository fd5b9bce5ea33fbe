"""How far the review has come, and what a reviewer is asked by default."""

from pipeline.judge.library import active_metrics
from pipeline.model.review import Queue
from pipeline.project import Project
from pipeline.reports.view import View
from pipeline.store.reviews import count_behind, count_reviews

DEFAULT_QUESTIONS = 2
MOST_BEHIND = 1_000
# Less than this is only what other reviewers have in hand, or is too little to matter.
FEW_BEHIND, SMALL_SHARE = 5, 0.1


def default_metrics(view: View) -> list[str]:
    """The main ones among those that a judge has scored, or else will score."""
    project, scored = view.project, set(view.judges["metric"])
    metrics = [m for m in project.metrics.values() if m.name in scored]
    metrics = metrics or active_metrics(project.settings)
    return [m.name for m in [m for m in metrics if m.primary] or metrics][:DEFAULT_QUESTIONS]


def progress_in_words(project: Project, queue: Queue, rater: str, metric: str) -> str:
    with project.store.read() as connection:
        n = count_reviews(connection, queue, rater)
        behind = count_behind(connection, metric, MOST_BEHIND) if queue == "random" else 0
    if not n["offered"]:
        return "Nothing has been labelled in this queue yet."
    words = (
        f"{n['labelled']:,} labelled in this queue, {n['own']:,} by you. "
        f"{n['skipped']:,} of {n['offered']:,} skipped ({n['skipped'] / n['offered']:.0%})."
    )
    if queue == "random" and n["skipped"] > max(1, SMALL_SHARE * n["offered"]):
        words += " Estimates say nothing of the kind of conversation that gets skipped."
    if behind >= min(max(FEW_BEHIND, SMALL_SHARE * n["labelled"]), MOST_BEHIND):
        words += (
            f" {behind:,}{' or more' * (behind == MOST_BEHIND)} newer conversations are next in "
            "line: until they are labelled, the sample leans toward earlier days."
        )
    return words
