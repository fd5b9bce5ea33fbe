"""A study's result as words and tables, for the terminal, the page and the report alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.analysis.agreement import FEWEST_FOR_A_VERDICT, Agreement
from pipeline.analysis.estimates import FEWEST_TO_TELL, Estimate
from pipeline.analysis.preference import Split
from pipeline.model.study import Decision
from pipeline.reports.studies.production import Followed
from pipeline.reports.studies.record import Record
from pipeline.reports.studies.result import DimensionResult, JudgeResult, Result
from pipeline.reports.wording import TOO_FEW, interval, judgement, statistic
from pipeline.store.runs import dollars


@dataclass(frozen=True)
class Section:
    title: str
    note: str
    headings: Sequence[str]  # one that starts with ">" is of a column of numbers
    rows: Sequence[Sequence[object]]


def headline(result: Result) -> str:
    found, (first, second) = result.preference, result.sides
    counts = (
        f"Of {found.n} prompts, {first} won {found.first}, {second} won {found.second} "
        f"and {found.ties} tied."
    )
    if found.leader is not None:
        return f"People preferred {result.sides[found.leader]}. {counts}"
    return f"{'Too few to tell' if found.n < FEWEST_TO_TELL else 'No clear preference'}. {counts}"


def cautions(record: Record, result: Result) -> list[str]:
    design = record.study.design
    lines = [
        design.is_simulated and "Simulated: no real model or person took part.",
        design.is_whole
        and "These are whole conversations on the same task. Their context differs, so a "
        "difference may come from the user as well as from the side.",
        result.without_second
        and f"Cases that were due a second opinion, and had none: {result.without_second}.",
        *(
            f"The work of {one.name} was set aside: {one.set_aside}"
            for one in record.study.evaluators
            if one.set_aside
        ),
        result.position.leader is not None
        and f"People leaned to the response shown as {'AB'[result.position.leader]}.",
    ]
    return [line for line in lines if isinstance(line, str)]


def decision_in_words(decision: Decision) -> str:
    return (
        f"{decision.by} decided for {decision.side or 'neither'} on {decision.at:%b %d, %Y}: "
        f"{decision.reason}"
    )


def chapters(record: Record, result: Result) -> dict[str, list[Section]]:
    sides = result.sides
    people = {f"By {name}": own for name, own in result.by_evaluator.items()}
    splits = {
        "All prompts": result.preference,
        **({"Without marked cases": result.unmarked} if result.marked else {}),
        **(people if len(people) > 1 else {}),
    }
    sure = {level.title(): own for level, own in result.by_confidence.items()}
    found = {
        "Result": [
            _splits("Preference", "Ties are left out of the rate.", sides, splits),
            _dimensions("Scores by dimension", sides, result.dimensions),
            _critical(result),
        ],
        "Agreement": [_agreement(record, result), _disagreements(record, result)],
        "Confidence, bias and cost": [
            _splits("Confidence", "Each evaluation counts here, not each prompt.", sides, sure),
            _bias(result),
            _effort(record, result),
        ],
        "The LLM judge": [section for judge in result.judges for section in _judge(result, judge)],
    }
    return {title: sections for title, sections in found.items() if sections}


def all_sections(record: Record, result: Result, followed: Sequence[Followed]) -> list[Section]:
    sections = [section for some in chapters(record, result).values() for section in some]
    return [*sections, production(followed)] if followed else sections


def production(followed: Sequence[Followed]) -> Section:
    def rate(row: Followed, estimate: Estimate | None) -> str:
        if estimate is None:
            return "no conversations"
        value = row.series.format(estimate.value)
        return f"{value} ({interval(row.series, estimate)}), n = {estimate.n:,}"

    return Section(
        "In production",
        "Escalations and corrections before the day of the decision, and since. The traffic may "
        "have changed too.",
        ["Side", "Share of conversations", ">Before", ">Since", "Change"],
        [
            (
                row.side,
                row.series.definition.removesuffix("."),
                *(rate(row, estimate) for estimate in (row.before, row.since)),
                judgement(row.series, row.verdict),
            )
            for row in followed
        ],
    )


def _rate(found: Split) -> str:
    if (rate := found.rate) is None:
        return "–"
    return f"{rate.value:.0%} ({TOO_FEW if rate.too_few else f'{rate.low:.0%} to {rate.high:.0%}'})"


def _splits(title: str, note: str, sides: Sequence[str], rows: dict[str, Split]) -> Section:
    return Section(
        title,
        note,
        ["", f">{sides[0]}", f">{sides[1]}", ">Tie", ">n", f">Rate for {sides[1]} (95% interval)"],
        [(name, s.first, s.second, s.ties, s.n, _rate(s)) for name, s in rows.items()],
    )


def _dimensions(title: str, sides: Sequence[str], found: Sequence[DimensionResult]) -> Section:
    better = {"higher": sides[1], "lower": sides[0], "unclear": "unclear"}
    return Section(
        title,
        f"From 1 to 5, where 5 is best. The difference is {sides[1]} minus {sides[0]}, prompt by "
        f"prompt; n = {found[0].difference.n}. With {len(found)} dimensions, an interval can just "
        "miss zero by chance, so it takes more than that to be called better.",
        ["", f">{sides[0]}", f">{sides[1]}", ">Difference", ">95% interval", "Better"],
        [
            (
                one.title,
                *(f"{mean:.2f}" for mean in one.means),
                f"{(e := one.difference).value:+z.2f}",
                TOO_FEW if e.too_few else f"{e.low:+z.2f} to {e.high:+z.2f}",
                better[one.verdict],
            )
            for one in found
        ],
    )


def _critical(result: Result) -> Section:
    counts = (
        f"{side} in {len({c.number for c in result.critical if c.side == side})}"
        for side in result.sides
    )
    found_by: dict[tuple[object, ...], list[str]] = {}
    for c in result.critical:
        found_by.setdefault((c.number, c.side, f"“{c.quote}”", c.breaks), []).append(c.evaluator)
    return Section(
        "Critical errors",
        f"{' and '.join(counts)} of {result.prompts} prompts.",
        ["Case", "Side", "Quote", "Breaks", "Found by"],
        [(*error, ", ".join(names)) for error, names in found_by.items()],
    )


def _kappa(found: Agreement) -> tuple[object, ...]:
    is_told = found.n >= FEWEST_FOR_A_VERDICT and found.kappa_low is not None
    spread = f"{statistic(found.kappa_low)} to {statistic(found.kappa_high)}"
    kappa = f"{statistic(found.weighted_kappa)} ({spread if is_told else TOO_FEW})"
    return found.n, f"{found.exact:.0%}", kappa


def _agreement(record: Record, result: Result) -> Section:
    note = "Kappa is agreement beyond chance: 0 is none and 1 is perfect."
    if record.study.design.second == "flagged":
        note += " Only doubtful and critical cases were passed on, so it may be lower than on all."
    return Section(
        "Agreement between people",
        note if result.agreements else "Nobody gave a second opinion.",
        ["", ">n", ">Same choice", ">Kappa (95% interval)"],
        [(" and ".join(pair.evaluators), *_kappa(pair.agreement)) for pair in result.agreements],
    )


def _disagreements(record: Record, result: Result) -> Section:
    return Section(
        "Disagreements",
        f"Cases with a different choice or critical error: {len(result.disagreements)}.",
        ["Case", "Evaluator", "Chose", "Confidence", "Critical error by", "Reason"],
        [
            (
                f"{n} (A is {record.side_at(n, 'A')})",
                name,
                record.choice(record.vote(n, e)),
                e.confidence,
                ", ".join(record.side_at(n, label) for label in e.errors) or "–",
                e.reason,
            )
            for n in result.disagreements
            for name, e in record.people_on(n).items()
        ],
    )


def _leaning(what: str, found: Split, names: tuple[str, str]) -> tuple[object, ...]:
    leans = "unclear" if found.leader is None else f"to {names[found.leader]}"
    return what, found.second, found.first + found.second, _rate(found), leans


def _bias(result: Result) -> Section:
    lengths = zip(result.sides, result.mean_characters, strict=True)
    return Section(
        "Position and length bias",
        "With no bias, expect about half. A longer response may also be the better one. Mean "
        f"characters: {', '.join(f'{side} {mean:,.0f}' for side, mean in lengths)}.",
        ["", ">Won", ">Of", ">Rate (95% interval)", "Leaning"],
        [
            _leaning("The response shown as B", result.position, ("A", "B")),
            _leaning("The longer response", result.length, ("the shorter", "the longer")),
        ],
    )


def _effort(record: Record, result: Result) -> Section:
    rows = [("People's time", "not recorded")]
    if result.median_seconds is not None:
        spent = (
            f"{result.total_seconds / 60:,.0f} min in all; a median of "
            f"{result.median_seconds:,.0f} s a case, n = {result.timed_evaluations}"
        )
        rows = [("People's time", spent)]
    rows += [
        (
            f"Replies of {side}",
            f"{_cost(usd)}; a median of {seconds:.1f} s each, n = {result.prompts}",
        )
        for side, usd, seconds in zip(
            result.sides, result.generation_usd, result.generation_seconds, strict=True
        )
        if seconds is not None
    ] or [("Replies", f"from {record.sealed.replies_from}, at no cost to the study")]
    rows += [(f"Judge {judge.judge}", _cost(judge.usd)) for judge in result.judges]
    return Section("Time and cost", "", ["", "Spent"], rows)


def _judge(result: Result, judge: JudgeResult) -> list[Section]:
    _, same, kappa = _kappa(judge.with_people)
    note = (
        f"Not counted above. It answered {judge.preference.n} of {result.prompts} prompts in both "
        f"orders, and changed its choice with the order on {judge.changed_with_order}, which count "
        f"as ties; on {judge.position.first} it leaned to the first shown, and on "
        f"{judge.position.second} to the second. It chose as people did on {same}; kappa {kappa}."
    )
    title = f"The LLM judge, {judge.judge}"
    return [
        _splits(title, note, result.sides, {"Both orders": judge.preference}),
        _dimensions(f"{title}: scores", result.sides, judge.dimensions),
    ]


def _cost(usd: float | None) -> str:
    return "price unknown" if usd is None else dollars(usd)
