"""One reviewer at one queue: the questions ahead of them, and the steps that they can undo."""

from dataclasses import dataclass, replace

from pipeline.jobs.review.dealer import Dealer
from pipeline.jobs.review.labels import (
    Answer,
    NotSavedError,
    Saved,
    save_answer,
    save_skip,
    take_back,
)
from pipeline.model.review import Card

# Two are in reserve, so that the next one is on screen before the last answer is saved.
HAND_SIZE = 3
UNDO_STEPS = 100


@dataclass(frozen=True)
class Step:
    card: Card  # as it was before the step
    saved: Saved


class Sitting:
    def __init__(self, dealer: Dealer) -> None:
        self.dealer = dealer
        self.hand: list[Card] = []  # each with the metrics that are still to be answered
        self.steps: list[Step] = []

    def fill(self) -> None:
        holds, rater = self.dealer.holds, self.dealer.rater
        holds.keep(rater, self._ids())
        while len(self.hand) < HAND_SIZE:
            card = self.dealer.deal(self._ids())
            if card is None and not self.hand:
                holds.free_reserves()
                card = self.dealer.deal([])
            if card is None:
                break
            self.hand.append(card)
        holds.keep(rater, self._ids())

    def leave(self) -> None:
        self.dealer.holds.keep(self.dealer.rater, [])

    def give_answer(self, id_: str, metric: str, value: str, note: str = "") -> None:
        card, dealer = self._card(id_), self.dealer
        asked = next((one for one in card.metrics if one.name == metric), None)
        if asked is None:
            raise NotSavedError("That question is no longer open.")
        rest = replace(card, metrics=[one for one in card.metrics if one != asked])
        try:
            answer = Answer(dealer.rater, asked, value, note)
            self._record(card, save_answer(dealer.project, dealer.queue, card, answer))
        except NotSavedError:
            self._replace(rest)
            raise
        self._replace(rest)

    def skip(self, id_: str) -> None:
        """Pass over the conversation's remaining questions."""
        card, dealer = self._card(id_), self.dealer
        self._record(card, save_skip(dealer.project, dealer.queue, card, dealer.rater))
        self.hand.remove(card)

    def undo(self) -> None:
        if self.steps:
            take_back(self.dealer.project, self.steps[-1].saved)
            card = self.steps.pop().card
            self.hand = [card, *(other for other in self.hand if other.id != card.id)]

    def finished(self) -> list[Step]:
        """The answers on the last conversation that is done with."""
        done = [step for step in self.steps if step.card.id not in self._ids()]
        return [step for step in done if step.card.id == done[-1].card.id and step.saved.label]

    def look(self) -> list[Step]:
        """Call it to show the judge on `finished`. Those answers are then final, to stay blind."""
        if seen := self.finished():
            self.steps = [step for step in self.steps if step.card.id in self._ids()]
        return seen

    def _ids(self) -> list[str]:
        return [card.id for card in self.hand]

    def _card(self, id_: str) -> Card:
        if id_ not in self._ids():
            raise NotSavedError("That conversation is no longer open.")
        return self.hand[self._ids().index(id_)]

    def _record(self, card: Card, saved: Saved) -> None:
        self.steps = [*self.steps, Step(card, saved)][-UNDO_STEPS:]

    def _replace(self, card: Card) -> None:
        hand = (card if other.id == card.id else other for other in self.hand)
        self.hand = [one for one in hand if one.metrics]
