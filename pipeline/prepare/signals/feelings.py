"""The feelings that a passage shows. A problem is not a feeling: "it arrived broken" has none."""

from pipeline.prepare.signals.lexicon import Hit
from pipeline.prepare.signals.turns import Passage
from pipeline.prepare.signals.words import MARKS, word_set

Feelings = list[str]  # the kind of each phrase

WARM = word_set("delighted praise won_over thanks content")

NEGATIONS = word_set("""
    not no never isnt wasnt arent dont didnt doesnt cant wont havent hasnt couldnt nothing without
    pas nicht nao non kein keine sin sem senza sans""")
_UNMEANT = (NEGATIONS - {"cant"}) | word_set("less hardly if hope")
_REPROACHES = word_set("angry unhappy")
_NEGATABLE = _REPROACHES | WARM | {"distressed"}
_FEELINGS = _NEGATABLE | word_set("giving_up leaving reproach sarcasm resigned weary sour")
_DISPLEASURE = {
    "angry": 2,
    **dict.fromkeys(("unhappy", "leaving"), 1),
    **dict.fromkeys(("reproach", "giving_up", "shouting", "exasperated"), 0.5),
}
_PLEASURE = {"delighted": 1, "praise": 1, "won_over": 0.5}
_REACH = 3  # words over which a "not" holds
_BUT = word_set("but pero aber mais mas")
# Capitals alone may be a code or SQL, so these are words that only a person stresses.
_STRESSED = word_set(
    "THE MY YOU YOUR ME THIS JUST WANT SAID TOLD ALREADY STILL NEVER AGAIN WHY WHAT"
)


def feelings_in(said: Passage) -> Feelings:
    """The feelings that the user wrote and meant."""
    said = said.without_quotations()
    found = []
    other_subject = None
    for hit in said.hits:
        cue = hit.cue
        if cue == "about_something_else":
            other_subject = hit
        elif cue not in _FEELINGS or (cue in _NEGATABLE and _is_negated(hit, said)):
            continue
        elif cue in _REPROACHES and _follows(other_subject, hit, said):
            found.append("sour")
        # What comes before "but" is a courtesy: "great, but this is annoying".
        elif cue not in WARM or _BUT.isdisjoint(said.words[hit.end : hit.end + 10]):
            found.append(cue)
    text = said.text
    if not _STRESSED.isdisjoint(text.split()):
        found.append("shouting")
    if "??" in text or "?!" in text or "!?" in text:
        found.append("exasperated")
    return found


def displeasure(felt: Feelings) -> float:
    """From 1 up, the user is plainly displeased."""
    return sum([_DISPLEASURE.get(kind, 0) for kind in felt])


def pleasure(felt: Feelings) -> float:
    """From 1 up, the user is plainly pleased."""
    return sum([_PLEASURE.get(kind, 0) - _DISPLEASURE.get(kind, 0) for kind in felt])


def _is_negated(hit: Hit, said: Passage) -> bool:
    for word in reversed(said.words[max(0, hit.start - _REACH) : hit.start]):
        if word in MARKS or word in _UNMEANT:
            return word in _UNMEANT and said.words[hit.start] not in MARKS
    return False


def _follows(subject: Hit | None, hit: Hit, said: Passage) -> bool:
    return (
        subject is not None
        and 0 <= hit.start - subject.end <= _REACH
        and MARKS.isdisjoint(said.words[subject.end : hit.start + 1])
    )
