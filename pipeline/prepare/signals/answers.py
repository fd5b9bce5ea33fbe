"""What a message asks for, and whether the reply gave that kind of thing."""

from pipeline.prepare.signals.turns import Passage, Turn
from pipeline.prepare.signals.words import QUESTION, word_set

_ABOUT_THEMSELVES = word_set("i im ive my we our me")
_QUESTION_WORDS = word_set("how why when where who what")
_NO_REAL_QUESTION = frozenset(("small_talk", "deflects", "lost", "suggests"))


def asks(said: Passage) -> bool:
    return "asks" in said.cues or is_a_question(said)


def is_a_question(said: Passage) -> bool:
    return "questions" in said.cues or QUESTION in said.words


def question_words(said: Passage) -> frozenset[str]:
    return _QUESTION_WORDS.intersection(said.words)


def tells_a_story(said: Passage) -> bool:
    """A bare "table for six" is a request, but "I won the lottery" is not."""
    return not asks(said) and not _ABOUT_THEMSELVES.isdisjoint(said.words)


def is_verbatim(said: Passage, first: Passage) -> bool:
    """Whether two messages ask the same kind of question about the same things."""
    is_the_same = bool(said.topic) and said.topic == first.topic and said.values == first.values
    return is_the_same and question_words(said) <= question_words(first)


def lacks_the_answer(request: Passage, answered: Turn) -> bool:
    """A price needs a figure, a yes-or-no question needs one or the other, and so on."""
    reply = answered.reply
    has_figure = any(word[0].isdigit() for word in reply.words)
    if "wants_a_time" in request.cues:
        return "hedges" in reply.cues or not (has_figure or "gives_a_time" in reply.cues)
    if "wants_a_figure" in request.cues:
        return "hedges" in reply.cues or not has_figure
    if "wants_a_reason" in request.cues:
        return "gives_a_reason" not in reply.cues
    if "wants_it_done" in request.cues:
        return not answered.used_tool and reply.cues.isdisjoint(("did_it", "affirms", "invites"))
    if "wants_yes_or_no" in request.cues:
        return reply.cues.isdisjoint(("affirms", "refuses", "invites"))
    return False


def invites_an_answer(reply: Passage) -> bool:
    """Whether the assistant asked for something, so that the user has cause to go on about it."""
    if "invites" in reply.cues:
        return "lost" not in reply.cues
    return QUESTION in reply.words[-40:] and reply.cues.isdisjoint(_NO_REAL_QUESTION)


def awaits_the_user(reply: Passage, request: Passage) -> bool:
    """Whether the reply was no attempt at an answer yet, but a question or "one moment"."""
    if "lost" in reply.cues:
        return False
    is_apt_offer = "suggests" in reply.cues and not reply.topic.isdisjoint(request.topic)
    return invites_an_answer(reply) or is_apt_offer or "holding" in reply.cues or not reply.topic
