"""A conversation as turns, each side of which has been read once for its cues."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pipeline.model.conversation import Message
from pipeline.prepare.signals.lexicon import Hit, Lexicon
from pipeline.prepare.signals.topic import Topic, topic_of
from pipeline.prepare.signals.words import QUESTION, STOP, split_words

# Past this, a message is a pasted document; what its sender says is at the two ends.
_LONGEST_READ = 1_200
_OPENING_WORDS = 9
_USER_CUES = "contact correction displeasure expected_answer feeling person repetition request"
_CODE_BLOCK = re.compile(r"```.*?(?:```|$)", re.DOTALL)
_QUOTATION = re.compile(r'["“«][^"“”«»]{12,600}["”»]')


class Passage:
    """What one side said in a turn. Most replies never need reading, so it is done on demand."""

    __slots__ = ("_cues", "_hits", "_lexicon", "_topic", "messages", "text", "words")

    def __init__(self, messages: dict[int, str], lexicon: Lexicon) -> None:
        self.messages = messages  # by their index in the conversation
        self.text = "\n".join(messages.values())
        if len(self.text) > _LONGEST_READ or "```" in self.text:
            self.text = "\n".join(map(_readable, messages.values()))
        self.words = split_words(self.text)
        self._lexicon = lexicon
        self._hits: list[Hit] | None = None
        self._cues: set[str] | None = None
        self._topic: Topic | None = None

    @property
    def hits(self) -> list[Hit]:
        if self._hits is None:
            self._hits = self._lexicon.find(self.words)
        return self._hits

    @property
    def cues(self) -> set[str]:
        if self._cues is None:
            self._cues = {hit.cue for hit in self.hits}
        return self._cues

    def opens_with(self, cue: str) -> bool:
        words = self.words[:_OPENING_WORDS]
        may_find = self._lexicon.may_find(cue, words)
        return may_find and any(hit.cue == cue for hit in self._lexicon.find(words))

    def has(self, cue: str) -> bool:
        """The same as `cue in cues`, and faster for a rare cue in a passage not yet read."""
        return (
            self._cues is not None or self._lexicon.may_find(cue, self.words)
        ) and cue in self.cues

    @property
    def topic(self) -> Topic:
        if self._topic is None:
            self._topic = topic_of(self.words)
        return self._topic

    @property
    def values(self) -> set[str]:
        """Figures and placeholders: with a new one, the same words are about something else."""
        return {word for word in self.words if word[0] == "[" or word[0].isdigit()}

    def sentences(self) -> Iterator[tuple[list[str], list[Hit]]]:
        """The words of each sentence, ending with its mark, and the phrases that begin in it."""
        start = first = last = 0
        for end, word in enumerate(self.words):
            if end and word in (STOP, QUESTION):
                while last < len(self.hits) and self.hits[last].start < end:
                    last += 1
                yield self.words[start + 1 : end + 1], self.hits[first:last]
                start, first = end, last

    def without_quotations(self) -> "Passage":
        """What is quoted is someone else's wish or feeling."""
        if '"' not in self.text and "“" not in self.text and "«" not in self.text:
            return self
        kept = {at: _QUOTATION.sub(" ", _readable(text)) for at, text in self.messages.items()}
        return Passage(kept, self._lexicon)

    def message_with_most(self, strength: Callable[["Passage"], float]) -> int:
        """The index of the message that shows something best; the first, if they are equal."""
        if len(self.messages) == 1:
            return next(iter(self.messages))
        return max(
            self.messages, key=lambda at: strength(Passage({at: self.messages[at]}, self._lexicon))
        )


class Turn(NamedTuple):
    """The user speaking, in one or more messages, and what was said to them next."""

    user: Passage
    reply: Passage
    used_tool: bool
    answered_by_person: bool


def split_turns(messages: Sequence[Message]) -> list[Turn]:
    starts = []
    is_open = False
    for index, message in enumerate(messages):
        if message["role"] == "user" and not is_open:
            starts.append(index)
            is_open = True
        elif message["role"] == "assistant":
            is_open = False
    ends = [*starts[1:], len(messages)]
    return [_turn(messages, start, end) for start, end in zip(starts, ends, strict=False)]


def _turn(messages: Sequence[Message], start: int, end: int) -> Turn:
    said, replied = {}, {}
    used_tool = answered_by_person = False
    for index, message in enumerate(messages[start:end], start):
        role, text = message["role"], message["content"]
        if role == "user":
            said[index] = text or ""
        elif role == "tool":
            used_tool = True
        elif role == "assistant" and text:
            replied[index] = text
            answered_by_person |= message.get("human", False)
    user_lexicon, reply_lexicon = _lexicons()
    user, reply = Passage(said, user_lexicon), Passage(replied, reply_lexicon)
    return Turn(user, reply, used_tool, answered_by_person)


def _readable(text: str) -> str:
    if "```" in text:
        text = _CODE_BLOCK.sub("\n", text)
    half = _LONGEST_READ // 2
    return text if len(text) <= _LONGEST_READ else f"{text[:half]}\n{text[-half:]}"


@cache
def _lexicons() -> tuple[Lexicon, Lexicon]:
    return Lexicon.load(*_USER_CUES.split()), Lexicon.load("reply")
