"""Invented values for the slots of sentences.txt: personal in lower case, harmless in capitals."""

import string
from collections.abc import Callable
from datetime import date

from faker import Faker

from benchmarks.training.saving import saved_words
from benchmarks.training.word_lists import word_lists
from pipeline.prepare.privacy.kinds import Kind
from pipeline.prepare.privacy.vocabulary.given_names import GIVEN_NAMES
from pipeline.prepare.privacy.vocabulary.lexicon import is_in_dictionary
from pipeline.prepare.privacy.vocabulary.usage import Usage, usage_of
from pipeline.prepare.privacy.vocabulary.well_known import BRANDS, FIGURES, PLACES, listed
from pipeline.prepare.privacy.vocabulary.words import GIVEN_WORDS, WORD_NAMES, is_ordinary

KIND_OF_SLOT = {
    **dict.fromkeys("gsnpj", Kind.PERSON),
    **dict.fromkeys("c4", Kind.NUMBER),
    **dict.fromkeys("dw3k", Kind.SECRET),
    **{"h": Kind.USERNAME, "b": Kind.BIRTH_DATE, "a": Kind.ADDRESS},
}
# As in Faker, "#" is a digit, "%" one above zero and "?" a letter. Other slots may stand within.
_PATTERNS = {
    "c": """%####|%#####|%######|%#######|0######|%########|%###-####|%##-#####|%### ####
        |##-######|%### #### ###|%### #### #### ###|%## ### ###|??-%###|??-%####|???-%####
        |?-%####|??%#####|?%######|???%####|??/##/%###|??-2026-%###|2026/%####|?#?#??|??#???
        |#??#?#|???##?|??## ???|%######?|??-##-####|?##?-#?##|%#.###.###|??%###|??-%###-??
        |%####-??|?#??##?#?#|???-###
        |%###.####.##|%##.###.###""",
    "4": "####",
    "k": "{v}-{i}{i}#-e##d##a#-##bc-##f#|###{i}####?{i}#?{i}|#f##-aa##"
    "|a#f##c##e#b##d#f|#e#b#{i}##{i}#c#a##|{i}#?{i}?##{i}?#{i}{i}?",
    "K": "a#f##c#|#e#b###|##d#c#e|a#f##c##e#b#",
    "3": "###",
    "d": "####|####|#####|######|%###",
    "w": """{W}{W}##|{W}%###!|{w_}##|{w_}{w_}#|{W}-{W}-##|{W}#{w_}|{G}%#!|{G}20##|{W}!%#
        |{w_}-{w_}-%#|{W}&{W}#|{g_}19##|{W}_%###""",
    "h": """{g_}_{w_}|{w_}_{g_}|{g_}.{s_}|{i}{s_}|{i}{s_}#|{i}.{s_}|{g_}{i}##|{g_}##|{g_}_{i}
        |{g_}19##|{w_}{w_}##|{W}{W}|{W}{W}##|{w_}_{w_}|{w_}_{w_}##|{w_}.{w_}|{W}By{G}|xX{W}Xx
        |{g_}{w_}s|{w_}{w_}|{W}_{W}#|{s_}{i}|{w_}_and_{w_}|{g_}_{s_}|{w_}{g_}#|the{w_}{w_}
        |{i}{s_}##|{i}{s_}|{i}{s_}|{i}{i}{s_}|{g_}#{w_}|{w_}_{w_}_{g_}|{W}_{G}""",
    "a": """%# {S} {street}|% {W} {street}|%## {L} {street}|Flat %, {S} {street}
        |%# {W} {street}, {L}|Unit %?, %## {W} {street}|%#{i} {S} {street}|{W} Cottage, {L}
        |%## {S}|Apt %#, {W} {street}""",
    "street": """House|Court|Wharf|Quay|Mews|Row|Rise|Walk|Gardens|Terrace|Close|Way|Grove
        |Tower|Green|View|Parade|Croft|Yard|Point|Heights|Loop|Crossing|Fold|End|Hill|Road
        |Street|Lane""",
    "O": """{L} {firm}|{S} {firm}|{W} {firm}|{W} {W} {firm}|St {G}'s|{S} & {S}|{G}'s {firm}
        |Hotel {G}|{B} {firm}|Casa {G}|Café {G}|Clínica {S}|{L} Central|{S} {firm}""",
    "firm": """Park|Dental|Motors|Vets|Academy|Primary|Surgery|Hospital|Clinic|Bakery|Pharmacy
        |Library|Hall|Station|Airport|Arena|Bank|Insurance|Energy|College|Hotel|Inn|Ltd
        |Logistics|Kitchen|Leisure Centre|High School|County|Mutual|Health|Pizza|Books|Mall
        |Museum|Fitness|Express""",
    "E": """E%#|E-%##|F%#|%0#|0x800#####|ERR_%###|??-%##|?%###|ERR-%##|??-%####-#|P0###|%###
        |E%###|{U}_{U}|??%##|ORA-0####|TS%###|?%-%##|%##-%###|{Vv}{Vv}{Vv}|{Vv}{Vv}Error
        |{U}-%##|%0##-???|????-%##|???-%##|??%###""",
    "M": """??-%###|?%##|??%#??##|??%###|???%##?|%##?|??-%000??#|?%#|%###|???-%##|v%.#.#|%.#.%#
        |%##GB|%#x%##|??%#-%##|%00mg""",
    "R": "?? %###|??%##|??%###|?%#|%##|?-%##|%0##|?%##|??? %##|%0##-?",
    "Y": "19##|19##|200#|201#|202#|18##|17##",
    "P": "{U}%0|{U}%5|{U}2#|{U}202#|{U}{U}|{U}-%0|{w_}%0",
    "Q": "%##|%#00|%###|%##0|%#000|%#,###|%#500|%####|%#0|%00000|%##k|%##50",
    "V": """{v}_{v}|{v}_{v}_{v}|{v}{Vv}|{v}.{v}|{v}_id|{v}.csv|{v}_{v}.pdf|{v}-{v}-0#|{v}.py
        |{v}_v#|{v}_202#.xlsx|{Vv}{Vv}|{w_}.com|{v}{Vv}{Vv}|{U}_{U}|{Vv}{Vv}Error|{Vv}{Vv}{Vv}
        |{Vv}{Vv}""",
    "n": """{g} {s}|{g} {s}|{g} {s}|{g} {s}|{g} {s}|{g} {s}|{g} {s}|{g} {g} {s}|{g} {s}-{s}
        |{g} {s} {s}|{g} de {s}|{I}. {s}|{g} {I}""",
    "p": "{g}|{g}|{n}",
    "j": "?J|J?|??",
}
_MOSTLY_WORDS = "will may hope mark bill grace joy chase rose faith june april dawn pat sue"
_CODE_WORDS = """user order get set max total retry config data item created date count prod test
    api sales report status list load value index name error timeout cache file query event sync
    server invalid found not module policy exception type null key token request client connection
    access denied mode toggle check run update create handler service pool back off limit
    interval"""
_BIRTH_YEARS = [(1935, 2010)] * 4 + [(2010, 2027)]
_DATES = (
    "%d/%m/%Y",
    "%d.%m.%Y",
    "%Y-%m-%d",
    "%m/%d/%y",
    "%d %b %Y",
    "%B %d, %Y",
    "%d %B %Y",
    "%d%b%y",
)


def _words(wanted: Callable[[Usage], bool]) -> list[str]:
    return sorted(word for word, usage in saved_words().items() if len(word) > 2 and wanted(usage))


def is_also_a_word(name: str) -> bool:
    return is_in_dictionary(name) and usage_of(name).capitals <= 2 and not is_ordinary(name)


class Values:
    def __init__(self, seed: int) -> None:
        self._fake = Faker()
        self._fake.seed_instance(seed)
        self.random = self._fake.random
        given, surnames, places = (
            sorted(word for word in words if word.isascii() and word.isalpha() and len(word) > 2)
            for words in word_lists()
        )
        things = _words(lambda usage: usage.sort == "thing" and usage.capitals >= 3)
        plain = _words(lambda u: u.sort == "word" and u.capitals <= 2 and u.rarity in (1, 2))
        common = _words(lambda usage: usage.sort == "word" and usage.rarity == 0)
        # Real names and brands are often in no list, so some are made of halves of others.
        self._pools = {
            "g": [
                (sorted(GIVEN_NAMES), 22),
                (given, 33),
                (_words(lambda usage: usage.sort == "given" and usage.personal == 4), 12),
                (self._blends(given, given), 23),
                (sorted(GIVEN_WORDS), 13),
                (_MOSTLY_WORDS.split(), 5),
            ],
            "s": [
                (surnames, 45),
                (_words(lambda usage: usage.sort == "surname" and usage.personal == 4), 20),
                (self._blends(surnames, surnames), 27),
                (sorted(WORD_NAMES - GIVEN_WORDS), 5),
                (plain, 3),
            ],
            "B": [
                (sorted(BRANDS), 15),
                (things, 50),
                (self._blends(plain, things), 22),
                (plain, 8),
                (_words(lambda u: u.sort in ("famous", "place") and u.capitals >= 3), 5),
            ],
            "L": [
                (sorted(PLACES), 2),
                (places, 2),
                (_words(lambda usage: usage.sort == "place"), 5),
                (self._blends(places, places), 2),
            ],
            "F": [([name for name in listed("figures") if " " in name], 9), (sorted(FIGURES), 1)],
            "W": [(plain, 1)],
            "Z": [([word for word in given + surnames if is_also_a_word(word)], 1)],
            "X": [
                (_words(lambda u: u.sort == "word" and u.personal <= 1 and u.rarity >= 3), 8),
                (_words(lambda usage: usage.is_foreign and usage.personal == 0), 2),
            ],
            "v": [(_CODE_WORDS.split(), 3), (common, 1)],
        }

    def _blends(self, heads: list[str], tails: list[str]) -> list[str]:
        pairs = ((self.random.choice(heads), self.random.choice(tails)) for _ in range(20_000))
        return [head[: len(head) // 2 + 1] + tail[len(tail) // 2 :] for head, tail in pairs]

    def of(self, slot: str) -> str:
        if slot in self._pools:
            pools, weights = zip(*self._pools[slot], strict=True)
            word = self.random.choice(self.random.choices(pools, weights)[0])
            return word if slot == "v" else word.title()
        if slot in _PATTERNS:
            pattern = self.random.choice(_PATTERNS[slot].split("|")).strip()
            return self._fake.bothify(pattern, string.ascii_uppercase).format_map(self)
        match slot:
            case "G" | "S":
                return self.of(slot.lower())
            case "g_" | "s_":
                return self.of(slot[0]).lower()
            case "w_" | "x" | "z":
                return self.of(slot[0].upper()).lower()
            case "U":
                return self.of("W").upper()
            case "Vv":
                return self.of("v").title()
            case "i" | "I":
                return self.of("g")[0] if slot == "I" else self.of("g_")[0]
        first, last = self.random.choice(_BIRTH_YEARS) if slot == "b" else (2015, 2029)
        day = self._fake.date_between_dates(date(first, 1, 1), date(last, 1, 1))
        forms = _DATES if slot == "b" else (*_DATES, "%d %B", "1-%d %B", "%b %d", "%B", "%B %Y")
        return day.strftime(self.random.choice(forms)).lstrip("0")

    __getitem__ = of
