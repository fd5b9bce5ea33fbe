"""The user's first words that say what they came for."""

from collections.abc import Iterable

from pipeline.prepare.privacy.folding import WORD, fold
from pipeline.prepare.privacy.kinds import PLACEHOLDER
from pipeline.prepare.privacy.vocabulary.words import FUNCTION_WORDS, word_set

LONGEST = 400
_ENOUGH_WORDS = 3
_MOST_MESSAGES = 4  # later ones answer the assistant, and so depend on the model
_PLEASANTRIES = FUNCTION_WORDS | word_set("""
    good morning afternoon evening day today hiya heya howdy yo greetings hope doing fine great
    name help need want like question questions quick problem issue trouble assistance assist
    ask wondering hoping get got ve ll buenas buenos dias tardes noches guten tag morgen abend
    bonsoir salut bom boa dia tarde noite buongiorno buonasera salve""")


def opening(user_messages: Iterable[str]) -> str:
    first, kept, substance = "", [], 0
    for message in user_messages:
        text = " ".join(message.lstrip()[: 4 * LONGEST].split())
        first = first or text
        words = WORD.findall(fold(PLACEHOLDER.sub("", text)))
        # Chinese and Japanese have no spaces: count two characters as a word.
        weight = sum(
            len(word) // 2 if word[0] >= "\u3040" else 1
            for word in words
            if len(word) > 1 and word not in _PLEASANTRIES
        )
        if weight:
            kept.append(text)
            substance += weight
        if substance >= _ENOUGH_WORDS or len(kept) == _MOST_MESSAGES:
            break
    return _shortened(" ".join(kept) or first)


def _shortened(text: str) -> str:
    if len(text) <= LONGEST:
        return text
    cut = text.rfind(" ", LONGEST - 40, LONGEST)
    return text[: cut if cut > 0 else LONGEST - 1] + "…"
