"""The guesses as buttons, among the choices that the rules gave."""

from itertools import islice

from storelens.answers.reading import Choice, Clarification
from storelens.metrics.engine import Engine
from storelens.understand.assisted.guessing.guesses import Guess, gist_of, guesses
from storelens.understand.assisted.rules import Rules
from storelens.understand.lexing.tokens import matches

_MOST_GUESSES, _MOST_CHOICES = 3, 6
# A guess that costs so much more than the first is seldom right.
_FURTHEST = 3.0
# Any guess would leave out a place or a condition that the data lacks, and the rules offer that themselves.
_NOT_IN_THE_DATA = "region|qualifier:"


def with_guesses(question: str, doubt: Clarification, rules: Rules, engine: Engine) -> Clarification:
    if any(matches(token, _NOT_IN_THE_DATA) for token in rules.cut(question).tokens):
        return doubt
    if not (found := list(islice(guesses(question, doubt.unknown, rules, engine), _MOST_GUESSES))):
        return doubt
    found = [each for each in found if each.cost <= found[0].cost + _FURTHEST]
    mended = [each for each in doubt.choices if _is_mended(each, doubt)]
    taken = {gist_of([each.reading]) for each in mended if each.reading}
    guessed = [_choice(each, rules) for each in found if each.gist not in taken]
    taken |= {each.gist for each in found}
    # A choice that is labelled with its own question is only an example, or the question's bare names and dates.
    others = [
        each
        for each in doubt.choices
        if each not in mended
        and each.label != each.question
        and not (each.reading and gist_of([each.reading]) in taken)
    ]
    return doubt.replace(choices=(*mended, *guessed, *others)[:_MOST_CHOICES])


def _is_mended(choice: Choice, doubt: Clarification) -> bool:
    """Whether it has the word that an unknown one was nearly spelled as."""
    return doubt.reason == "unknown" and choice.label != choice.question and choice.label in choice.question


def _choice(guess: Guess, rules: Rules) -> Choice:
    """The label is code's wording of what will run, and stands in the chat in place of the question."""
    said = rules.grammar.read_as(guess.readings, rules.locale)
    return Choice(label=said, question=said, reading=guess.readings[0] if len(guess.readings) == 1 else None)
