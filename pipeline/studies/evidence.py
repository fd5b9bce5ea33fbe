"""What an evaluation can cite, and what it still lacks."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pipeline.model.conversation import Message
from pipeline.model.study import LABELS, Case, Design, Evaluation, Label

NO_REPLY = "(no reply)"
SHORTEST_QUOTE = 3

_LONGEST_LINE = 240
_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)]|#+)\s+")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\]][.!?])\s+(?=[A-Z])")
_AS_TYPED = str.maketrans("‘’“”–—", "''\"\"--", "*`")


def statements(text: str) -> tuple[str, ...]:
    """One for each line, or for each sentence of a long one, so that each can be cited."""
    lines = (_BULLET.sub("", line).strip() for line in text.splitlines())
    return tuple(
        part
        for line in lines
        for part in (_SENTENCE_END.split(line) if len(line) > _LONGEST_LINE else [line])
        if part
    )


def citable(case: Case, facts: Sequence[str], policy: Sequence[str]) -> dict[str, str]:
    """The facts as F1, F2… and the rules as R1, R2… What a tool returned is a fact too."""
    seen = [("", case.context), *((f" in {k}", v) for k, v in case.responses.items())]
    all_facts = [
        *facts,
        *filter(str.strip, case.facts.splitlines()),
        *(
            f"Tool result{place}: {message['content']}"
            for place, messages in seen
            for message in messages
            if message["role"] == "tool"
        ),
    ]
    return {
        f"{letter}{number}": text
        for letter, texts in (("F", all_facts), ("R", policy))
        for number, text in enumerate(texts, 1)
    }


def said_in(messages: Sequence[Message]) -> Iterator[str]:
    """The assistant's own words and tool calls."""
    for message in messages:
        if message["role"] == "assistant" and not message.get("human"):
            yield from _texts(message)


def as_text(messages: Sequence[Message]) -> str:
    """For a cell or a report. A lone reply needs no speaker."""
    if len(messages) == 1 and messages[0]["role"] == "assistant":
        return "\n".join(_texts(messages[0])) or NO_REPLY
    return "\n\n".join(
        f"{'Human agent' if message.get('human') else message['role'].title()}: {text}"
        for message in messages
        for text in _texts(message)
    )


def occurs_in(quote: str, messages: Sequence[Message]) -> bool:
    """Case, spacing and the kind of quotation mark do not matter."""
    wanted = _as_typed(quote).strip("\"'. …")
    return len(wanted) >= SHORTEST_QUOTE and any(wanted in _as_typed(s) for s in said_in(messages))


def with_texts(evaluation: Evaluation, case: Case, change: Callable[[str], str]) -> Evaluation:
    """Mask what the evaluator wrote. A true quote is masked already, and out of its context could
    be masked differently."""
    errors = {
        label: error
        if occurs_in(error.quote, case.responses[label])
        else replace(error, quote=change(error.quote))
        for label, error in evaluation.errors.items()
    }
    return replace(evaluation, reason=change(evaluation.reason), errors=errors)


def gaps(design: Design, case: Case, evaluation: Evaluation) -> dict[str, list[str]]:
    """What keeps an evaluation from being finished, by the checklist's item."""
    found = {
        "scores": [
            f"Score {label} on {', '.join(lacking) if len(lacking) < 4 else 'every dimension'}."
            for label in LABELS
            if (lacking := _unscored(design, evaluation, label))
        ],
        "reasons": [
            *["Choose A, B or tie."] * (evaluation.preference is None),
            *["Give a reason from the evidence."] * (not re.search(r"\w\w", evaluation.reason)),
            *["Say how sure you are."] * (evaluation.confidence is None),
        ],
        "quotes": list(_unfounded(design, case, evaluation)),
        "marks": ["A response is cut off or empty: mark the case incomplete."]
        * (case.is_partial and evaluation.mark == "clear"),
    }
    return {item: lines for item, lines in found.items() if lines}


def _unscored(design: Design, evaluation: Evaluation, label: Label) -> list[str]:
    return [d.title.lower() for d in design.rubric if d.name not in evaluation.scores[label]]


def _unfounded(design: Design, case: Case, evaluation: Evaluation) -> Iterator[str]:
    for label, error in evaluation.errors.items():
        if not occurs_in(error.quote, case.responses[label]):
            yield f"Quote the critical error with words that occur in response {label}."
        if error.breaks not in citable(case, design.facts, design.policy):
            yield f"Name the fact or rule that response {label} breaks."


def _texts(message: Message) -> Iterator[str]:
    if message["content"]:
        yield message["content"]
    for call in message.get("tool_calls", ()):
        yield f"Calls {call['function']['name']} {call['function']['arguments']}"


def _as_typed(text: str) -> str:
    return " ".join(text.translate(_AS_TYPED).casefold().split())
