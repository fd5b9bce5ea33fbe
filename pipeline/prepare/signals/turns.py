"""A conversation as turns, each side of which has been read once for its cues."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter

from pipeline.model.conversation import Message
from pipeline.prepare.signals.lexicon import Hit, Lexicon, load_lexicon
from pipeline.prepare.signals.topic import Topic, topic_of
from pipeline.prepare.signals.words import QUESTION, STOP, split_words

# Past this, a message is a pasted document; what its sender says is at the two ends.
_LONGEST_READ = 1_200
_CUE = attrgetter("cue")
_HANDING_OFF = frozenset(("hands_off",))
_USER_CUES = ("correction", "displeasure", "expected_answer", "feeling", "repetition", "request")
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
            self._cues = set(map(_CUE, self.hits))
        return self._cues

    def has_any(self, cues: frozenset[str], within: int | None = None) -> bool:
        """Faster than `cues` for rare ones. `within` is the number of opening words to read."""
        words = self.words[:within] if within else self.words
        if not self._lexicon.may_find(cues, words):
            return False
        return any(hit.cue in cues for hit in (self._lexicon.find(words) if within else self.hits))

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


@dataclass(slots=True)
class Turn:
    """The user speaking, in one or more messages, and what was said to them next."""

    user: Passage
    reply: Passage
    used_tool: bool
    answered_by_person: bool
    may_hand_off: bool  # the reply has the words for it, though they may be an offer


def split_turns(messages: Sequence[Message]) -> list[Turn]:
    user_lexicon, reply_lexicon = load_lexicon(*_USER_CUES), load_lexicon("reply", "reply_form")
    turns = []
    said: dict[int, str] = {}
    replied: dict[int, str] = {}
    is_open = used_tool = by_person = False

    def finished() -> Turn:
        reply = Passage(replied, reply_lexicon)
        may_hand_off = reply.has_any(_HANDING_OFF)
        return Turn(Passage(said, user_lexicon), reply, used_tool, by_person, may_hand_off)

    for index, message in enumerate(messages):
        role, text = message["role"], message["content"]
        if role == "user":
            if not is_open:
                if said:
                    turns.append(finished())
                said, replied, is_open, used_tool, by_person = {}, {}, True, False, False
            said[index] = text or ""
        elif role == "assistant":
            is_open = False
            if text:
                replied[index] = text
                by_person = by_person or message.get("human", False)
        elif role == "tool":
            used_tool = True
    return [*turns, finished()] if said else turns


def _readable(text: str) -> str:
    if "```" in text:
        text = _CODE_BLOCK.sub("\n", text)
    half = _LONGEST_READ // 2
    return text if len(text) <= _LONGEST_READ else f"{text[:half]}\n{text[-half:]}"
