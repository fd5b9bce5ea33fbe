"""Turns a goldset and variants into the questions to ask."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from pipeline.jobs.harness.exemplars import pick_exemplars
from pipeline.judge.rubric import Rubric
from pipeline.judge.transcript import as_json, transcript_of
from pipeline.model.conversation import Conversation
from pipeline.model.errors import ChatgaugeError
from pipeline.model.exemplar import Exemplar
from pipeline.model.harness import Goldset, VariantSummary
from pipeline.model.names import SETTINGS_FILE
from pipeline.model.settings import JudgeSettings
from pipeline.model.variants import VariantSettings
from pipeline.project import Project
from pipeline.store.harness.goldsets import read_labels, read_texts, require_goldset


@dataclass(frozen=True)
class Variant:
    summary: VariantSummary
    judge: JudgeSettings
    rubric: Rubric


@dataclass(frozen=True)
class Question:
    """One call, if all goes well."""

    variant: Variant
    conversation: Conversation
    rubric: Rubric
    labelled: Sequence[str]  # the rubric's metrics that people answered for this conversation


@dataclass(frozen=True)
class Plan:
    goldset: str
    variants: Sequence[Variant]
    cases: Sequence[tuple[Conversation, Sequence[str]]]  # each with its labelled metrics
    held_out: tuple[str, ...]

    @property
    def answers(self) -> int:
        return len(self.variants) * sum(len(labelled) for _, labelled in self.cases)

    def questions(self, variants: Sequence[Variant]) -> Iterator[Question]:
        """Conversation by conversation, so that a run that stops short still has pairs."""
        singles = [{m.name: v.rubric.only([m.name]) for m in v.rubric.metrics} for v in variants]
        for conversation, labelled in self.cases:
            for variant, single in zip(variants, singles, strict=True):
                if variant.summary.mode == "consolidated":
                    yield Question(variant, conversation, variant.rubric, labelled)
                else:
                    yield from (Question(variant, conversation, single[m], [m]) for m in labelled)


def make_plan(
    project: Project,
    name: str,
    settings: Mapping[str, VariantSettings],
    budget_usd: float | None = None,
    call_limit: int | None = None,
) -> Plan:
    with project.store.read() as connection:
        goldset = require_goldset(connection, name)
        texts, labels = read_texts(connection, name), read_labels(connection, name)
    limits = {"daily_budget_usd": budget_usd, "daily_call_limit": call_limit}
    production = project.settings.judge.model_copy(
        update={limit: value for limit, value in limits.items() if value is not None}
    )
    rubric = _production_rubric(project, goldset)
    transcripts = {id_: transcript_of(text.messages) for id_, text in texts.items()}
    variants, shown, held_out = [], set[str](), set[str]()
    for variant_name, own in settings.items():
        if own.exemplars == "current":
            exemplars = _current_exemplars(project)
        else:
            exemplars = pick_exemplars(labels, texts, own.exemplars) if own.exemplars else ()
        shown |= {as_json(transcript_of(one.messages)) for one in exemplars}
        held_out |= {one.conversation_id for one in exemplars} & texts.keys()
        with_exemplars = replace(rubric, exemplars=exemplars)
        variants.append(_variant(variant_name, own, production, with_exemplars))

    # A word-for-word twin of an exemplar has been given its answer too.
    held_out |= {id_ for id_, transcript in transcripts.items() if as_json(transcript) in shown}
    labelled: dict[str, set[str]] = defaultdict(set)
    for label in labels:
        if label.conversation_id not in held_out:
            labelled[label.conversation_id].add(label.metric)
    if not labelled:
        raise ChatgaugeError(f"The exemplars leave nothing of {name} to test on. Ask for fewer.")
    # Shuffled, so that the part that a stopped run got through is a fair sample.
    order = sorted(labelled, key=lambda id_: sha256(id_.encode()).digest())
    cases = [(texts[id_], sorted(labelled[id_])) for id_ in order]
    return Plan(name, variants, cases, tuple(sorted(held_out)))


def _current_exemplars(project: Project) -> tuple[Exemplar, ...]:
    if not project.rubric.exemplars:
        raise ChatgaugeError(
            f"The judge has no exemplars to test. Pick them: {project.command('exemplars refresh')}"
        )
    return project.rubric.exemplars


def _production_rubric(project: Project, goldset: Goldset) -> Rubric:
    """With today's definitions, since a change to them is what the harness is there to test."""
    for frozen in goldset.metrics:
        now = project.metrics.get(frozen.name)
        if now is None or now.values != frozen.values:
            raise ChatgaugeError(
                f"The metric {frozen.name} was removed or has other values than when "
                f"{goldset.name} was frozen. Restore it in {SETTINGS_FILE}, or freeze anew."
            )
    # Unlabelled metrics stay in, or the consolidated call would not be production's.
    names = {metric.name for metric in (*project.rubric.metrics, *goldset.metrics)}
    metrics = tuple(metric for metric in project.metrics.values() if metric.name in names)
    return replace(project.rubric, metrics=metrics)


def _variant(name: str, own: VariantSettings, production: JudgeSettings, rubric: Rubric) -> Variant:
    judge = own.judge(production)
    if judge.model is None:
        raise ChatgaugeError(
            f"The variant {name} has no model. Set model under [judge] in {SETTINGS_FILE}, "
            "or in a variants file."
        )
    names = [metric.name for metric in rubric.metrics]
    if unknown := sorted(own.metrics.keys() - names):
        raise ChatgaugeError(
            f"The variant {name} defines {unknown[0]}, which is neither labelled nor judged. "
            f"Use one of: {', '.join(names)}."
        )
    metrics = tuple(
        replace(m, **own.metrics[m.name].model_dump()) if m.name in own.metrics else m
        for m in rubric.metrics
    )
    rubric = replace(rubric, metrics=metrics, instructions=own.prompt or rubric.instructions)
    changes = {
        "own prompt": own.prompt,
        f"own definition of {', '.join(own.metrics)}": own.metrics,
        "the current exemplars"
        if own.exemplars == "current"
        else f"exemplars ({own.exemplars} a metric)": own.exemplars,
        "token probabilities": judge.logprobs,
    }
    summary = VariantSummary(name, judge.model, own.mode, tuple(c for c in changes if changes[c]))
    return Variant(summary, judge, rubric)
