"""The grammar, as it reads on one day and at one point of a chat."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from storelens.answers.answer import Answer
from storelens.answers.reading import Reading
from storelens.text.locale import Locale
from storelens.understand.assisted.slots import Slotted
from storelens.understand.grammar import Grammar


@dataclass(frozen=True)
class Rules:
    grammar: Grammar
    today: date
    locale: Locale
    previous: Answer | None = None

    def cut(self, text: str) -> Slotted:
        return Slotted(text, self.grammar.spans(text, self.today))

    def read_all(self, text: str) -> list[Reading]:
        """Empty unless every word is accounted for."""
        read = self.grammar.read(text, self.today, self.locale, self.previous)
        return read if isinstance(read, list) else []

    def read(self, text: str) -> Reading | None:
        """None unless it is one question."""
        read = self.read_all(text)
        return read[0] if len(read) == 1 else None

    def attempt(self, text: str) -> list[Reading]:
        return self.grammar.attempt(text, self.today, self.locale, self.previous)

    def accounts_for(self, question: str, readings: list[Reading]) -> bool:
        return self.grammar.accounts_for(question, readings, self.today, self.locale, self.previous)

    def read_alike(self, one: str, other: str) -> bool:
        first, second = ([each.replace(assumptions=()) for each in self.read_all(text)] for text in (one, other))
        return first == second

    def sourced(self, reading: Reading, meaning: str, source: Literal["model", "experience"]) -> Reading:
        """The reading of words that the user did not type. A model may have written them, so none are quoted."""
        shown = self.locale.tr(f"learning.read_by_{source}", meaning=self.grammar.read_as([reading], self.locale))
        unquoted = (each for each in reading.assumptions if "“" not in each)
        return reading.replace(source=source, restated=meaning, assumptions=(shown, *unquoted))
