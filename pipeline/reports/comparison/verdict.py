"""A comparison in plain sentences, for the terminal, the page and the report alike."""

from collections.abc import Iterable, Sequence

from pipeline.analysis.estimates import FEWEST_TO_TELL
from pipeline.analysis.judge_steps import FEWEST_PAIRS
from pipeline.reports.comparison.findings import direction
from pipeline.reports.comparison.phrases import (
    AWAITS_JUDGE,
    OBSTACLES,
    listed,
    move,
    open_question,
    short_title,
)
from pipeline.reports.comparison.results import Comparison, Difference, Finding

MOST_NAMED = 4
WELL_COVERED = 0.5


def headline(result: Comparison) -> str:
    a, b = result.sides.a, result.sides.b
    testable = [d for d in result.deciding if not d.obstacle]
    if not testable:
        obstacle = result.deciding[0].obstacle or "too_few"
        return f"{b} cannot be compared with {a}: {OBSTACLES[obstacle]}."
    clear = [d for d in testable if d.is_clear]
    ways = {direction(d) for d in clear}
    exceptions = _places(one for one in result.findings if direction(one.moved[0]) not in ways)
    if not clear:
        if exceptions:
            return f"No clear difference overall, but {b} is {exceptions}."
        if any(d.obstacle not in (None, "too_few") for d in result.deciding):
            return f"No clear difference between {a} and {b} in what can be compared."
        if any(d.is_clear for d in result.explaining):
            return f"No clear difference between {a} and {b} in the measures that decide."
        if all(d.reach and not d.reach.more for d in testable):
            return f"{b} does about as well as {a}."
        return f"No clear difference between {a} and {b}."
    if ways >= {"better", "worse"}:
        return f"{b} is better than {a} in some ways and worse in others."
    slightly = "slightly " * all(d.largest < d.small for d in clear)
    relation = (
        f"is {slightly}{ways.pop()} than" if ways in ({"better"}, {"worse"}) else "differs from"
    )
    if exceptions:
        return f"{b} {relation} {a} overall, but is {exceptions}."
    return f"{b} {relation} {a}: {move(clear[0])}."


def details(result: Comparison) -> list[str]:
    """What stands behind the headline, the weightiest first."""
    deciding = [d for d in result.deciding if not d.obstacle]
    lines = []
    said = headline(result)
    if moves := [move(d) for d in deciding if d.is_clear and move(d) not in said]:
        lines.append(f"Overall, {listed(moves, MOST_NAMED)}.")
    lines += [_finding(one) for one in result.findings[:MOST_NAMED]]
    for way in ("worse", "better", "higher", "lower"):
        if also := [d for d in result.explaining if direction(d) == way]:
            lines.append(f"{way.capitalize()} among the other measures: {_in_brief(also)}.")
    if unclear := [d for d in deciding if not d.is_clear]:
        lines.append(f"No clear overall change in {_names(unclear)}. {open_question(unclear[0])}")
    elif steady := [d for d in result.explaining if not d.obstacle and not d.is_clear]:
        lines.append(f"No clear change in {_names(steady)}.")
    if mix := _mix(deciding):
        lines.append(mix)
    return lines


def method(result: Comparison) -> str:
    design = result.design
    a, b = design.sides.a, design.sides.b
    sizes = f"A is {a}, with {design.n_a:,} conversations; B is {b}, with {design.n_b:,}."
    if design.paired:
        return f"{sizes} Paired on {design.tasks:,} tasks that both did."
    if not design.adjust:
        return f"{sizes} Not adjusted: harder traffic counts against the side that got it."
    mix = " and ".join(design.segment_kinds).replace("intent", "opening intent")
    words = f"{sizes} Adjusted for {mix}, so that harder traffic counts against neither."
    if days := design.timing.together:
        words += f" Only the days on which both ran count: {days[0]:%b %d} to {days[1]:%b %d, %Y}."
    return words


def cautions(result: Comparison) -> list[str]:
    """What a reader must know before acting on it."""
    design, everything, lines = result.design, result.differences, []
    if blocked := [d for d in everything if d.obstacle == "different_judges"]:
        lines.append(
            f"No verdict on {_names(blocked)}: A and B were scored by different judges. Have one "
            f"judge score both, or both judges score the same {FEWEST_PAIRS} or more."
        )
    if blocked := [d for d in everything if d.obstacle == "different_traffic"]:
        lines.append(
            f"No verdict on {_names(blocked)}: A and B hardly overlap in agent and intent. "
            "Send both the same kind of traffic, or ask for the unadjusted difference."
        )
    if stepped := [d for d in everything if abs(d.judge_step) > 1e-9]:
        lines.append(
            f"The judge changed. The step between its versions is taken out of {_names(stepped)}."
        )
    partial = [d for d in result.deciding if not d.obstacle and d.covered < WELL_COVERED]
    if partial and not design.timing.together:
        lines.append(
            f"Only {partial[0].covered:.0%} of one side has its like on the other. "
            "The verdict is about that part."
        )
    if design.timing.apart and any(d.method != "paired" for d in result.deciding):
        is_short = design.timing.fewest_days < FEWEST_TO_TELL
        lines.append(
            "A and B are from different days, so whatever else changed then is in the difference."
            + " These are too few days to know how much one differs from the next." * is_short
        )
    chosen = [d for d in everything if d.is_clear and not (d.series.of_all_traffic or d.primary)]
    if chosen:
        lines.append(
            f"{_names(chosen)}: these were not drawn at random, so the difference may lie in "
            "which conversations people rated."
        )
    if result.awaits_judge:
        lines.append(f"{AWAITS_JUDGE} See what is pending on Runs, or with chatgauge status.")
    if result.one_sided:
        names = listed([short_title(one) for one in result.one_sided], MOST_NAMED)
        lines.append(f"Measured on one side only, and so not compared: {names}.")
    return lines


def is_unsettled(result: Comparison) -> bool:
    """Whether a blind study could add something."""
    return not any(d.is_clear for d in result.deciding)


def _places(findings: Iterable[Finding]) -> str:
    places: dict[str, list[str]] = {}
    for one in findings:
        way = direction(one.moved[0])
        way = way if way in ("better", "worse") else "different"
        places.setdefault(way, []).append(one.segment.name)
    return " and ".join(f"{way} for {listed(places[way], 2)}" for way in sorted(places))


def _finding(finding: Finding) -> str:
    moves = listed([move(d) for d in finding.moved[:2]], 2)
    words = f"For the {finding.segment.kind} {finding.segment.name}, {moves}."
    if finding.share:
        words += f" That is {finding.share:.0%} of the overall change."
    way = direction(finding.moved[0])
    if reasons := [d for d in finding.reasons if {direction(d), way} != {"better", "worse"}]:
        words += f" It shows in {_in_brief(reasons)}."
    return words


def _in_brief(differences: Sequence[Difference]) -> str:
    """The judge's criteria before signals, and the clearest first."""
    ranked = sorted(differences, key=lambda d: (d.series.source == "signal", d.estimate.p_value))
    return listed(
        [f"{short_title(d.series)} ({d.series.format_change(d.estimate.value)})" for d in ranked],
        MOST_NAMED,
    )


def _mix(deciding: Sequence[Difference]) -> str:
    for d in deciding:
        if d.method == "adjusted" and abs(d.mix) > max(d.small / 4, d.estimate.error or 0):
            raw, mix, rest = map(d.series.format_change, (d.raw, d.mix, d.estimate.value))
            return (
                f"The raw difference in {short_title(d.series)} is {raw}. Traffic mix (what each "
                f"side was asked, and when) accounts for {mix}, which leaves {rest}."
            )
    return ""


def _names(differences: Sequence[Difference]) -> str:
    return listed([short_title(d.series) for d in differences], MOST_NAMED)
