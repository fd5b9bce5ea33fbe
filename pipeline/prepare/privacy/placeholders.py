"""Which placeholder each value gets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from pipeline.model.key import Key
from pipeline.prepare.privacy import dates
from pipeline.prepare.privacy.addresses.streets import street_line
from pipeline.prepare.privacy.folding import fold, normalise
from pipeline.prepare.privacy.kinds import PLACEHOLDER, Kind
from pipeline.prepare.privacy.names.people import name_parts


def digest(key: Key, normalised: str) -> str:
    return key.digest("value", normalised).hex()


class Placeholders:
    """One conversation's placeholders, carried on from those that `known` holds."""

    def __init__(self, key: Key, known: Mapping[str, str], in_text: Iterable[str]) -> None:
        self.known = dict(known)
        self.by_spelling: dict[str, str] = {}  # the values seen in this call, normalised
        self._key = key
        self._spelling_counts: dict[str, int] = defaultdict(int)
        for placeholder in known.values():
            self._spelling_counts[placeholder] += 1
        self._last_number: dict[str, int] = defaultdict(int)
        for placeholder in [*self._spelling_counts, *in_text]:
            if match := PLACEHOLDER.fullmatch(placeholder):
                self._last_number[match[1]] = max(self._last_number[match[1]], int(match[2]))

    def assign(self, value: str, kind: str) -> str:
        whole = normalise(value)
        if whole in self.by_spelling:
            return self.by_spelling[whole]
        spellings = {whole: digest(self._key, whole)}
        for spelling in other_spellings(value, kind):
            if spelling not in spellings:
                spellings[spelling] = digest(self._key, spelling)
        placeholder = self.known.get(spellings[whole])
        if not placeholder and not self.known.keys().isdisjoint(spellings.values()):
            placeholder = self._same_as(spellings, kind)
        if placeholder is None:
            self._last_number[kind] += 1
            placeholder = f"[{kind}_{self._last_number[kind]}]"
        for spelling, hashed in spellings.items():
            self._spelling_counts[placeholder] += hashed not in self.known
            self.by_spelling[spelling] = self.known.setdefault(hashed, placeholder)
        return placeholder

    def _same_as(self, spellings: Mapping[str, str], kind: str) -> str | None:
        """The placeholder of an earlier value that this one spells differently."""
        earlier = [self.known.get(hashed) for hashed in list(spellings.values())[1:]]
        for placeholder in filter(None, earlier):
            # "Nora Quist" is the "Nora" of before, but not the "Erik Quist".
            is_another_person = (
                kind is Kind.PERSON
                and self._spelling_counts[placeholder] > 1
                and set(earlier) != {placeholder}
            )
            if placeholder.startswith(f"[{kind}_") and not is_another_person:
                return placeholder
        return None


def other_spellings(value: str, kind: str) -> list[str]:
    spell = _OTHER_SPELLINGS.get(kind)
    return spell(value) if spell else []


def _phone_spellings(phone: str) -> list[str]:
    """With or without the country code, the trunk zero and the extension."""
    digits = "".join(filter(str.isdigit, fold(phone).partition("x")[0]))
    return [digits[-10:], digits[-9:], "0" + digits[-9:]] if len(digits) >= 9 else []


def _address_spellings(address: str) -> list[str]:
    street = street_line(fold(address))
    return [normalise(street)] if " " in street and len(street) >= 8 else []


_OTHER_SPELLINGS: dict[str, Callable[[str], list[str]]] = {
    Kind.PERSON: name_parts,
    Kind.PHONE: _phone_spellings,
    Kind.ADDRESS: _address_spellings,
    Kind.BIRTH_DATE: lambda date: dates.other_spellings(fold(date)),
}
