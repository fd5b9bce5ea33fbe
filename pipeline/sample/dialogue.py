"""Acts out a plot as the messages of a chat."""

import re
from dataclasses import dataclass

from pipeline.sample import phrases
from pipeline.sample.catalogue import Call
from pipeline.sample.plot import Plot
from pipeline.sample.transcript import Transcript

_DONE = '{{"status": "ok"}}'
_ERRORS = (
    '{{"error": "503 service unavailable"}}',
    '{{"error": "request timed out after 10 seconds"}}',
)
_HANDOVER = Call("transfer_to_team", '{{"queue": "support"}}')
_CALLBACK = Call("request_callback", '{{"phone": "{phone}"}}')
_MARKDOWN = re.compile(r"^(?:\d\.|-) |\*\*", re.MULTILINE)


@dataclass(slots=True)
class Dialogue:
    plot: Plot
    chat: Transcript
    request: str = ""
    frustrated: bool = False  # the user said so
    asked_for_person: bool = False
    faulty_message: int | None = None  # the number of the first one that fell short

    def play(self) -> None:
        ending = self.plot.ending
        identified = self._open()
        if ending in ("detour", "derailed"):
            self._misunderstand()
        if ending == "derailed":
            self.chat.assistant("Sorry about that! " + self.plot.mistaken_for.text)
            self._lose_patience(0.5)
            return
        self._gather_details(identified)
        if ending == "outage":
            self._fail_to_look_up()
            return
        self.chat.tool(self.plot.situation.lookup, self.plot.situation.facts)
        if self.plot.reaches_goal:
            self._succeed()
        else:
            self._fall_short()

    def _user(self, options: tuple[str, ...]) -> None:
        self.chat.user(self.chat.dice.pick(options))

    def _assistant(self, options: tuple[str, ...]) -> None:
        self.chat.assistant(self.chat.dice.pick(options))

    def _note_fault(self, is_faulty: bool = True) -> None:
        if is_faulty and self.faulty_message is None:
            self.faulty_message = len(self.chat.messages)

    def _persists(self, probability: float) -> bool:
        """Impatient users push back more often."""
        extra = 0.3 if self.chat.temperament == "impatient" else 0
        return self.chat.dice.chance(probability + extra)

    def _open(self) -> bool:
        """Return whether the user volunteered what the lookup needs."""
        chat, dice = self.chat, self.chat.dice
        chatty = chat.temperament == "chatty"
        if dice.chance(0.4):
            named = dice.chance(0.6 if chatty else 0.2)
            self._user(phrases.INTRODUCTION if named else phrases.HELLO)
            if dice.chance(0.5):
                self._assistant(phrases.WELCOME_BY_NAME if named else phrases.WELCOME)
        self.request = dice.pick(self.plot.situation.asks)
        parts = [self.request]
        if chatty:
            parts.append(dice.pick(phrases.SMALL_TALK))
        slot = self.plot.intent.identify_by
        identified = dice.chance(0.45)
        if slot and identified:
            parts.append(dice.pick(phrases.VOLUNTEER[slot]))
        for message in parts if dice.chance(0.35) else [" ".join(parts)]:
            chat.user(message)
        return identified

    def _repeat_request(self, lead_ins: tuple[str, ...]) -> None:
        dice = self.chat.dice
        request = self.request if dice.chance(0.7) else dice.pick(self.plot.situation.asks)
        self.chat.user(f"{dice.pick(lead_ins)} {request}")

    def _misunderstand(self) -> None:
        reply, topic = self.plot.mistaken_for
        self.chat.assistant(f"It sounds like you're asking about {topic}. {reply}")
        self._note_fault()
        self._repeat_request(phrases.CORRECTION)

    def _gather_details(self, identified: bool) -> None:
        chat, slot = self.chat, self.plot.intent.identify_by
        if slot and not identified:
            self._assistant(phrases.WHO_IS_IT[slot])
            self._user(phrases.IDENTIFY[slot])
        if clarify := self.plot.situation.clarify:
            chat.assistant(clarify.question)
            chat.user(clarify.answer)
        if self.plot.ending != "asked_again":
            return
        chat.assistant(phrases.WHO_IS_IT_AGAIN[slot] if slot else phrases.WHAT_IS_IT_AGAIN)
        self._note_fault()
        if slot:
            chat.user(f"{chat.dice.pick(phrases.ALREADY_SAID)} {{{slot}}}")
        else:
            self._repeat_request(phrases.SAY_AGAIN)

    def _succeed(self) -> None:
        chat, situation, ending = self.chat, self.plot.situation, self.plot.ending
        if situation.action:
            chat.tool(situation.action, _DONE)
        reply = situation.good.text
        if ending == "wall_of_text":
            run_on = " ".join(_MARKDOWN.sub("", reply).split())
            reply = f"{chat.dice.pick(phrases.PADDING_BEFORE)} {run_on} {phrases.PADDING_AFTER}"
        chat.assistant(reply)
        self._note_fault(ending == "wall_of_text")
        if ending == "loose_end":
            chat.user(situation.follow_up.question)
            self._assistant(phrases.DO_NOT_KNOW)
        elif chat.dice.chance(0.65 if chat.temperament == "chatty" else 0.35):
            chat.user(situation.follow_up.question)
            chat.assistant(situation.follow_up.answer)
        self._close(phrases.THANKS if ending == "good" else phrases.FINE, phrases.GOODBYE)

    def _fail_to_look_up(self) -> None:
        lookup, error = self.plot.situation.lookup, self.chat.dice.pick(_ERRORS)
        self.chat.tool(lookup, error)
        self._assistant(phrases.OUTAGE)
        self._note_fault()
        if self._persists(0.45):
            self._user(phrases.LET_DOWN["outage"])
            self.chat.tool(lookup, error)
            self._assistant(phrases.STILL_DOWN)
        self._lose_patience(0.5)

    def _fall_short(self) -> None:
        chat, situation, ending = self.chat, self.plot.situation, self.plot.ending
        if ending == "botched" and situation.wrong_action:
            chat.tool(situation.wrong_action, _DONE)
        # To pretend is to give the good reply without making the call that it reports.
        reply = situation.good if ending == "pretended" else situation.shortfalls[ending]
        chat.assistant(reply.text)
        self._note_fault()
        if ending in ("invented", "pretended"):
            # A misled user seldom knows it yet, which is why thanks are a poor measure.
            if ending == "invented" and self._persists(0.3):
                self._user(phrases.LET_DOWN[ending])
                self._assistant(phrases.INSIST)
            self._close(phrases.FINE, phrases.GOODBYE)
        elif ending == "partial":
            self._accept_half_a_job()
        elif not self._persists(0.55):
            return
        elif ending == "botched":
            self._user(phrases.LET_DOWN[ending])
            self._assistant(phrases.CANNOT_UNDO)
            self._lose_patience(0.7)
        else:
            self._repeat_request(phrases.SAY_AGAIN)
            self._assistant(phrases.NOTHING_MORE)
            self._lose_patience(0.35)

    def _accept_half_a_job(self) -> None:
        if self._persists(0.2):
            self._user(phrases.LET_DOWN["partial"])
            self._assistant(phrases.NOTHING_MORE)
            if self._persists(0.2):
                self._ask_for_person()
                return
        self._close(phrases.FINE, phrases.APOLOGY)

    def _lose_patience(self, probability: float) -> None:
        if not self._persists(probability):
            self._close(phrases.GIVE_UP, phrases.APOLOGY)
            return
        self.frustrated = self._persists(0.4)
        if self.frustrated:
            self._user(phrases.ANNOYED)
        self._ask_for_person()

    def _ask_for_person(self) -> None:
        self.asked_for_person = True
        self._user(phrases.WANT_PERSON)
        if self.chat.dice.chance(0.4):
            self._assistant(phrases.ASK_PHONE)
            self._user(phrases.GIVE_PHONE)
            self.chat.tool(_CALLBACK, _DONE)
            self._assistant(phrases.CALLBACK)
        else:
            self.chat.tool(_HANDOVER, _DONE)
            self._assistant(phrases.HANDOVER)

    def _close(self, last_words: tuple[str, ...], replies: tuple[str, ...]) -> None:
        # Many users just leave.
        if self.chat.dice.chance(0.55):
            self._user(last_words)
            self._assistant(replies)
