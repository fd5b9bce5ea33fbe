"""Whether the assistant gave the same reply again."""

from collections import deque
from collections.abc import Sequence

from pipeline.prepare.signals.topic import Topic
from pipeline.prepare.signals.turns import Passage, Turn

_REPLIES_BACK = 3
_FEWEST_WORDS = 6  # with the marks; "One moment" may be said any number of times
_LONGEST_REWORDED = 400  # characters


def echoing_turns(turns: Sequence[Turn]) -> dict[int, int]:
    """For each turn whose reply repeats a recent one, the message that does."""
    found = {}
    recent: deque[tuple[Passage, Topic]] = deque(maxlen=_REPLIES_BACK)
    for number, turn in enumerate(turns):
        if turn.answered_by_person or len(turn.reply.words) < _FEWEST_WORDS:
            continue
        now = turn.reply.topic
        for earlier, before in recent:
            if now and now.isdisjoint(before):
                continue
            shared = len(now & before)
            if shared >= 0.7 * len(now) and shared >= 0.6 * len(before) and _echoes(turn, earlier):
                found[number] = _closest_message(turn.reply, earlier)
                break
        recent.append((turn.reply, now))
    return found


def _echoes(turn: Turn, earlier: Passage) -> bool:
    """Whether a reply on the same topic as an earlier one also says nothing new."""
    reply = turn.reply
    now, before = reply.topic, earlier.topic
    shared = len(now & before)
    is_negative = not reply.cues.isdisjoint(("refuses", "lost", "deflects"))
    is_courtesy = not reply.cues.isdisjoint(("small_talk", "holding")) and shared < 4
    # Doing the same job twice earns the same confirmation.
    if not is_negative and (is_courtesy or turn.used_tool):
        return False
    if list(reply.messages.values()) == list(earlier.messages.values()):
        return True
    # A revised draft or program is meant to read much like the last one.
    text = "".join(reply.messages.values())
    if "```" in text or len(text) > _LONGEST_REWORDED:
        return False
    says_more = len(now ^ before) > shared / 2 or not (now - before).isdisjoint(turn.user.topic)
    is_close = shared > 2 or (shared == 2 and before <= now)
    return is_close and reply.values <= earlier.values and (is_negative or not says_more)


def _closest_message(reply: Passage, earlier: Passage) -> int:
    return reply.message_with_most(lambda message: len(message.topic & earlier.topic))
