"""What a message asks for, and whether the reply gave that kind of thing."""

from pipeline.prepare.signals.topic import share, topic_of
from pipeline.prepare.signals.turns import Passage
from pipeline.prepare.signals.words import MARKS, QUESTION, word_set

_ABOUT_THEMSELVES = word_set("i im ive my we our me")
_ASKING = word_set("asks questions")
_NARRATING = word_set("i im ive we was were is has had")
_QUESTION_WORDS = word_set("how why when where who what")
_NO_REAL_QUESTION = frozenset(("small_talk", "deflects", "lost", "suggests"))
_FRAGMENT = 5  # words, with the marks
_REMARK = 28
_MOST = 0.65  # two words in three
_OBJECTS = word_set("it them the")  # after a first word, they show that it is a verb
_PARTICIPLES = ("ed", "ado", "ada", "ido", "ida", "ato", "ata")
_AFTER_A_PARTICIPLE = word_set("to for from at on in and it your the just with para")


def asks(said: Passage) -> bool:
    return QUESTION in said.words or not _ASKING.isdisjoint(said.cues)


def is_a_question(said: Passage) -> bool:
    return "questions" in said.cues or QUESTION in said.words


def question_words(said: Passage) -> frozenset[str]:
    return _QUESTION_WORDS.intersection(said.words)


def tells_a_story(said: Passage) -> bool:
    """A bare "table for six" is a request, but "I won the lottery" is not."""
    # An order such as "reissue my permit" has a "my" too, but neither an "I" nor a "was".
    is_an_order = said.words[2:3] == ["my"] and _NARRATING.isdisjoint(said.words)
    return not asks(said) and not is_an_order and not _ABOUT_THEMSELVES.isdisjoint(said.words)


def is_verbatim(said: Passage, first: Passage) -> bool:
    """Whether two messages ask the same kind of question about the same things."""
    is_the_same = bool(said.topic) and said.topic == first.topic and said.values == first.values
    return is_the_same and question_words(said) <= question_words(first)


def lacks_the_answer(request: Passage, reply: Passage) -> bool:
    """A price needs a figure, a yes-or-no question needs one or the other, and so on."""
    wanted, given = request.cues, reply.cues
    if "wants_a_time" in wanted:
        return "hedges" in given or not (_has_a_figure(reply) or "gives_a_time" in given)
    if "wants_a_figure" in wanted:
        return "hedges" in given or not _has_a_figure(reply)
    if "wants_a_reason" in wanted:
        return "gives_a_reason" not in given
    if "wants_steps" in wanted:
        return not _gives_steps(reply)
    if "wants_it_done" in wanted or ("asks" in wanted and not is_a_question(request)):
        return given.isdisjoint(("did_it", "is_done", "affirms", "invites")) and not is_direct(
            reply
        )
    if "wants_yes_or_no" in wanted:
        return given.isdisjoint(("affirms", "refuses", "invites"))
    return False


def is_direct(reply: Passage) -> bool:
    """Whether a reply opens as an answer does: "Yes", "By Friday", "£40", "Cancelled"."""
    words = reply.words
    if len(words) < 3:
        return False
    is_a_fragment = len(words) <= _FRAGMENT and not _opens_with("refers_back", reply)
    if is_a_fragment or words[1][0].isdigit() or words[2] in MARKS:
        return True
    is_a_report = words[1].endswith(_PARTICIPLES) and words[2] in _AFTER_A_PARTICIPLE
    is_a_step = words[2] in _OBJECTS and "deflects" not in reply.cues
    return is_a_report or is_a_step or _opens_with("direct", reply) or ">" in reply.text


def answers_in_full(request: Passage, reply: Passage) -> bool:
    """Whether a reply says the request back with its answer: "We ship to Canada"."""
    if "hedges" in reply.cues or request.topic.isdisjoint(reply.topic):
        return False
    if "wants_yes_or_no" in request.cues and "wants_it_done" not in request.cues:
        # What such a question turns on comes last.
        focus = next(filter(None, (topic_of([word]) for word in reversed(request.words))))
        return focus <= reply.topic and share(request.topic, reply.topic) >= 0.5
    if share(request.topic, reply.topic) < _MOST:
        return "wants_a_place" in request.cues and "is_somewhere" in reply.cues
    if "wants_steps" in request.cues:
        return "gives_a_place" in reply.cues
    return not lacks_the_answer(request, reply)


def passes_over(request: Passage, reply: Passage) -> bool:
    """Whether a reply is a short remark that stands alone, and neither a yes nor a no."""
    if "lost" in reply.cues or "fails" in reply.cues:
        return True
    if len(reply.words) > _REMARK or len(reply.messages) != 1 or awaits_the_user(reply, request):
        return False
    if is_direct(reply) or "affirms" in reply.cues or answers_in_full(request, reply):
        return False
    return not _opens_with("refers_back", reply) or lacks_the_answer(request, reply)


def invites_an_answer(reply: Passage) -> bool:
    """Whether the assistant asked for something, so that the user has cause to go on about it."""
    if "invites" in reply.cues:
        return "lost" not in reply.cues
    return QUESTION in reply.words[-40:] and reply.cues.isdisjoint(_NO_REAL_QUESTION)


def awaits_the_user(reply: Passage, request: Passage) -> bool:
    """Whether the reply was no attempt at an answer yet, but a question or "one moment"."""
    if "lost" in reply.cues:
        return False
    is_apt_offer = "suggests" in reply.cues and share(reply.topic, request.topic) > 0.25
    return invites_an_answer(reply) or is_apt_offer or "holding" in reply.cues or not reply.topic


def _opens_with(cue: str, reply: Passage) -> bool:
    return cue in reply.cues and any(hit.cue == cue and not hit.start for hit in reply.hits)


def _has_a_figure(reply: Passage) -> bool:
    return "gives_a_figure" in reply.cues or any(word[0].isdigit() for word in reply.words)


def _gives_steps(reply: Passage) -> bool:
    return "instructs" in reply.cues or is_direct(reply) or len(reply.words) > _REMARK
