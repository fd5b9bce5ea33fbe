"""Takes the names of models and their makers out of text.

A placeholder that only one side needs would mark that side's answers. So an introduction or a
signature goes without trace, and every other name becomes the same placeholder.
"""

import re
from collections.abc import Iterable

from pipeline.prepare.privacy.vocabulary.words import is_listed, word_set

PLACEHOLDER = "[AI]"

# Not \b: Chinese has no spaces around a name, and gpt_4 is one.
_START, _END = r"(?:(?<![a-zà-ÿ\d])|(?<=\\n))", r"(?![a-zà-ÿ\d])"
_MODELS = r"""(?:chat[ -]|[a-z]{1,12})?gpt | open[ ]?ai | o[134]-(?:mini|pro|preview) | claude
    | anthropic | gemini | gemma | (?:google[ ])?deep[ ]?mind | google[ ](?:ai|bard) | meta[ ]ai
    | (?:code|tiny|o|meta-)?llama | mi[sx]tral | codestral | ministral | qwen | tongyi | grok
    | deep[ ]?seek | x\.?ai | cohere | command[ -]r\+? | co-?pilot | perplexity[ ]ai | chatglm
    | moonshot[ ]ai | zhipu | nemotron | vicuna | amazon[ ](?:nova|titan)"""
# Also things that people buy and places where they live, so only with a version.
_WITH_VERSION = "sonnet|opus|haiku|phi|palm|glm|kimi|ernie|olmo|jamba"
_BY_CONTEXT = "bard|kimi|ernie|sonnet|opus|haiku|phi|nova|falcon|granite|o[134]"
_ROLES = word_set("""
    old new current next previous before after first second control baseline candidate test live
    prod production default base small large fast good bad model assistant bot agent support""")
_MAKERS = "google|meta|microsoft|amazon|apple|nvidia|ibm|alibaba(?:[ ]cloud)?|baidu|bytedance"
_EDITIONS = """mini|nano|turbo|pro|flash|lite|ultra|max|large|medium|small|instruct|chat|preview
    |latest|sonnet|opus|haiku|ai"""
# After a space, only what cannot be a quantity: "GPT 4o" and "Llama 3", but not "Claude 3 days".
_VERSION = rf"""(?:
    (?:[-_:]?v?\d+(?:\.\d+)*[a-z]{{0,2}} | [ ]\d+b | -[a-z]\d
    | [ ]v?\d(?:\.\d+)*[a-z]?(?![ ](?:minute|hour|day|week|month|year|time)s?\b)
    | (?<=\d)-[a-z]+ | [-_ ](?:{_EDITIONS})){_END}
){{0,6}}"""
_MADE = r"(?:made|built|created|developed|trained|designed|powered|provided)[ ]by"
_KIND = r"""(?:(?:an?|the|your)[ ](?:(?:helpful|large|virtual|ai|language)[ ]){0,3}
    (?:ai|assistant|model|chatbot|llm))"""
_I_AM = r"(?:i(?:[ ]am|['’]m)|my[ ]name[ ]is|this[ ]is|you(?:[ ]are|['’]re)[ ]talking[ ]to)"
_P = re.escape(PLACEHOLDER)
_PERSON = r"\[PERSON_\d+\]"  # stored text has had a name such as Claude masked as a person's
_FROM = rf"(?:,?[ ](?:{_MADE}|from|by)[ ]{_P})"
_ITS = rf"{_P}['’]s[ ](?:(?:ai[ ])?(?:assistant|model)|{_P})"
_WHO = rf"""(?:
    {_ITS} | (?:{_KIND}[ ](?:called|named)[ ])?(?:{_P}|{_PERSON})(?:,[ ](?:{_KIND}|{_ITS}))?{_FROM}?
    | {_KIND}{_FROM}
)"""
_SENTENCE = r"(?:^|(?<=[.!?][ ]))"


def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE | re.MULTILINE)


_MAKER = _compiled(
    rf"""({_KIND}(?:[ ]that[ ]was)?,?[ ]{_MADE}[ ]) (?-i:[A-Z][\w-]*(?:[ ][A-Z][\w-]+)?)
    | ((?:{_P}|{_KIND}|{_START}i[ ]was|{_START}{_I_AM}),?[ ](?:{_MADE}|from|by)[ ])
      (?:{_MAKERS}){_END}
    | {_START}(?:{_MAKERS})(?:['’]s)?[ ](?={_P})"""
)
_MASKED_SELF = _compiled(rf"{_PERSON}(?=(?:,[ ]{_KIND})?{_FROM})")
_RUN = _compiled(rf"{_P}(?:[ /-]?{_P})+")
_SELF_TALK = _compiled(
    rf"""{_SENTENCE}(?:{_I_AM}[ ]{_WHO} | {_WHO}[ ]here)(?:[.!][ ]*|,?[ ]and[ ](?=i\b)|$)
    | {_SENTENCE}as[ ]{_WHO},[ ]
    | (?:^|[ ])[—–-]+[ ]?{_WHO}[ ]*\Z | ^{_P}[ ]*\Z | \A{_P}:[ ]"""
)
_GREETING = _compiled(rf"{_SENTENCE}(hi|hello|hey)(?:[ ]there)?,[ ]{_I_AM}[ ]{_WHO}(?=[.!])")
_CUT = "\0"


class NameRemover:
    def __init__(self, own_names: Iterable[str] = (), *, are_models: bool = True) -> None:
        """`own_names` are a study's sides and endpoint models."""
        always, by_context = list[str](), [_BY_CONTEXT]
        for spelling in {part for name in own_names for part in (name, name.rpartition("/")[2])}:
            words = re.findall(r"[^\W\d_]+|\d+", spelling.casefold())
            if len(spelling) < 2 or all(word.isdigit() for word in words):
                continue  # "2" and "B" are everywhere, and name nobody
            # An agent called "billing" must not take that word out of every answer.
            is_plain = spelling.replace(" ", "").isalpha() and all(
                word in _ROLES or (not are_models and _is_common(word)) for word in words
            )
            (by_context if is_plain else always).append(r"[-_./: ]?".join(map(re.escape, words)))
            if len(words) > 1 and len(stem := words[0]) > 2 and not stem.isdigit():
                (by_context if _is_common(stem) else always).append(re.escape(stem))
        always = [*sorted(always, key=len, reverse=True), _MODELS]
        self._anywhere = _compiled(
            rf"{_START}(?:{'|'.join(always)}|(?:{_WITH_VERSION})(?=[- ]?\d)){_VERSION}{_END}"
        )
        self._introduced = _compiled(
            rf"""({_START}(?:{_I_AM}|as)[ ])(?=(?-i:[A-Z]|o\d))(?:{"|".join(by_context)}){_VERSION}
            (?=[,.!]|$|[ ](?:and|from|by|{_MADE})[ ])"""
        )

    def replace(self, text: str) -> str:
        text = self._anywhere.sub(PLACEHOLDER, text)
        text = self._introduced.sub(rf"\1{PLACEHOLDER}", text)
        text = _MAKER.sub(lambda found: (found[1] or found[2] or "") + PLACEHOLDER, text)
        return _RUN.sub(PLACEHOLDER, _MASKED_SELF.sub(PLACEHOLDER, text))

    def from_answer(self, text: str) -> str:
        """An answer that is nothing but an introduction keeps it: the user may have asked."""
        replaced = self.replace(text.strip())
        cut = _SELF_TALK.sub(_CUT, _GREETING.sub(r"\1", replaced))
        cut = re.sub(rf"{_CUT}+(.?)", lambda found: found[1].upper(), cut)
        return cut.strip() or replaced

    def finds(self, text: str) -> bool:
        return self.replace(text) != text


def _is_common(word: str) -> bool:
    return len(word) < 3 or is_listed(word)
