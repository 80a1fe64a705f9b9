"""Reads the questions that the rules cannot: from experience, or with a model."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from storelens.answers.answer import Answer
from storelens.answers.reading import Clarification, Reading
from storelens.jobs import Job
from storelens.llm.model import ModelError, ModelSource
from storelens.metrics.engine import Engine
from storelens.text.errors import UserError
from storelens.text.locale import Locale, language_of
from storelens.understand.assisted.corrections import corrected
from storelens.understand.assisted.experiences import Experience, Experiences
from storelens.understand.assisted.rules import Rules
from storelens.understand.grammar import LONGEST_QUESTION, Grammar
from storelens.workspace.workspace import Workspace

if TYPE_CHECKING:
    from storelens.understand.assisted.model_check import ModelCheck


class Reader:
    def __init__(self, workspace: Workspace, engine: Engine, grammar: Grammar, models: ModelSource) -> None:
        self._workspace, self._engine, self._grammar, self._models = workspace, engine, grammar, models
        self.experiences = Experiences(workspace)

    def recall(self, question: str, today: date, locale: Locale, previous: Answer | None = None) -> Reading | None:
        if not self.experiences.any_active():
            return None
        rules = Rules(self._grammar, today, locale, previous)
        meaning = self.experiences.meaning_of(rules.cut(question))
        reading = rules.read(meaning) if meaning else None
        return rules.sourced(reading, meaning, "experience") if meaning and reading else None

    def guess(
        self, question: str, doubt: Clarification, today: date, locale: Locale, previous: Answer | None
    ) -> Clarification:
        """The question back, with the likeliest readings as its first choices. It needs no model."""
        from storelens.understand.assisted.guessing.offering import with_guesses

        return with_guesses(question, doubt, Rules(self._grammar, today, locale, previous), self._engine)

    def ask_model(
        self, question: str, doubt: Clarification, today: date, locale: Locale, previous: Answer | None, job: Job
    ) -> Reading | Clarification:
        """One model call. What is not trusted outright becomes a choice in the rules' own question."""
        from storelens.understand.assisted.examples import Example
        from storelens.understand.assisted.proposing import propose
        from storelens.understand.assisted.restating import restate

        if not (model := self._models.chat()):
            return doubt
        learned = [Example(hit.title, hit.text) for hit in self.experiences.search(question, job) if hit.relevant]
        try:
            plain = restate(question, model, job, learned)
        except ModelError as error:
            job.notices.append(error)
            return doubt
        rules = Rules(self._grammar, today, locale, previous)
        asked = rules.cut(question)
        if not (proposal := propose(asked, doubt, plain, rules)):
            return doubt
        reading, is_trusted = proposal.choice.reading, self._passed(job.last_model)
        # Experience of this shape means that a reading was rejected, or that the user has one of their own.
        if not (reading and proposal.sure and is_trusted) or self.experiences.like(asked):
            others = [each for each in doubt.choices if not _is_alike(each.reading, reading)]
            # A weak model more often spoils a sentence than mends it, so the best guess keeps its place.
            examples = locale.tr("understand.examples").split("|")
            best = [each for each in doubt.choices[:1] if each in others and each.label not in examples]
            ahead = [] if is_trusted else best
            return doubt.replace(choices=(*ahead, proposal.choice, *others[len(ahead) :]))
        if reading.restated:
            self.experiences.keep(asked, rules.cut(reading.restated), "model")
        return reading

    def confirm(self, question: str, reading: Reading, today: date) -> None:
        """Learn a reading that the user accepted, praised or corrected."""
        usual = self._workspace.business.locale
        rules = Rules(self._grammar, today, replace(usual, language=language_of(question, usual.language)))
        asked = rules.cut(question)
        if reading.source != "model" and (known := self.experiences.like(asked)) and known.confirmed:
            return  # The user has already said what it means, so a change to its answer is only exploring.
        changed = reading.source == "user"
        meaning = corrected(asked, reading, rules, self._engine.catalog()) if changed else reading.restated
        if meaning:
            self.experiences.keep(asked, rules.cut(meaning), "confirmed")

    def retire(self, question: str, reading: Reading) -> None:
        asked = Rules(self._grammar, date.today(), self._workspace.business.locale).cut(question)
        if reading.source != "rules" and (known := self.experiences.like(asked)):
            self.experiences.retire(known.id)

    def bind(self, phrase: str, meaning: str, today: date, locale: Locale, replacing: Experience | None = None) -> None:
        """Have a phrase stand for a question."""
        rules = Rules(self._grammar, today, locale)
        asked, meant = rules.cut(phrase.strip()), rules.cut(meaning.strip())
        if not (asked.exact_shape and meant.text):
            raise UserError("learning.needs_both")
        if max(len(asked.text), len(meant.text)) > LONGEST_QUESTION:
            raise UserError("learning.too_long", limit=LONGEST_QUESTION)
        read = self._grammar.read(meant.text, today, locale)
        if isinstance(read, Clarification) or len(read) > 1:
            raise UserError("learning.not_understood", reason=read.text if isinstance(read, Clarification) else "")
        with self._workspace.transaction():
            if replacing:
                self.experiences.delete(replacing.id)
            self.experiences.keep(asked, meant, "taught")

    def model_passed(self) -> bool:
        model = self._models.chat()
        return bool(model and self._passed(model.name))

    def check_model_if_due(self, job: Job) -> None:
        if model := self._models.chat():
            self._check.run(model, job)

    def _passed(self, model: str) -> bool:
        return self._check.report(model).state == "passed"

    @cached_property
    def _check(self) -> "ModelCheck":
        from storelens.understand.assisted.model_check import ModelCheck

        return ModelCheck(self._workspace)


def _is_alike(one: Reading | None, other: Reading | None) -> bool:
    return bool(one and other and one.query == other.query)
