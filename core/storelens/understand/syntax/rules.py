"""A rule is a name, a pattern and a pure function from the phrases that fit to those that replace them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from storelens.understand.context import Context, Words
from storelens.understand.lexing.phrases import meaning_of
from storelens.understand.syntax.patterns import Pattern, pattern_of, step_of
from storelens.understand.syntax.phrases import Either, Made, Phrase
from storelens_resources import read_toml

# None where a closer look shows that the rule does not apply. A phrase that is given back stays as it was.
Result = Made | Phrase | Sequence[Made | Phrase] | Either | None
F = TypeVar("F", bound=Callable[..., Result])
IDIOM_FILES = ("back_office", "supposing", "dates", "general")


@dataclass(frozen=True)
class Scene:
    """All that a rule may look at beside its own phrases."""

    question: str
    english: bool
    context: Context
    phrases: tuple[Phrase, ...]
    cues: tuple[Phrase, ...]
    # The tokens, as they were before any rule.
    words: tuple[Phrase, ...]

    def find(self, choices: str) -> list[Phrase]:
        step = step_of(choices)
        return [each for each in (*self.phrases, *self.cues) if each.kind in step.choices and step.fits(each)]

    def has(self, choices: str) -> bool:
        return bool(self.find(choices))

    def near(self, phrase: Phrase, choices: str) -> bool:
        """Whether such a cue stands within the phrase or beside it."""
        return any(phrase.first - 2 <= each.first <= phrase.last + 2 for each in self.find(choices))

    def text(self, first: Words, last: Words | None = None) -> str:
        return self.question[first.start : (last or first).end]

    def rewrites(self, words: Words, others: Sequence[str]) -> dict[str, str]:
        """The question with each of the others in the place of these words."""
        return {other: self.question[: words.start] + other + self.question[words.end :] for other in others}


class Rule(NamedTuple):
    name: str
    pattern: Pattern
    build: Callable[..., Result]


class Rules(list[Rule]):
    """In order of precedence: a rule applies only when no earlier one does."""

    def on(self, *patterns: str) -> Callable[[F], F]:
        """Declares a rule. Its function gets the scene, and a phrase or None for each step that takes one."""

        def declare(build: F) -> F:
            self.extend(Rule(build.__name__, pattern_of(pattern), build) for pattern in patterns)
            return build

        return declare

    def on_reversed(self, *patterns: str) -> Callable[[F], F]:
        """The same function for phrases that stand in the opposite order."""

        def declare(build: F) -> F:
            self.extend(Rule(build.__name__, pattern_of(each), partial(_reversed, build)) for each in patterns)
            return build

        return declare

    def idioms(self, table: str) -> None:
        """Adds one table of each file in vocabulary/language/idioms."""
        tables = (read_toml(f"vocabulary/language/idioms/{file}.toml").get(table, {}) for file in IDIOM_FILES)
        for pattern, meaning in (entry for each in tables for entry in each.items()):
            steps = pattern_of(pattern)
            self.append(Rule(pattern, steps, partial(_reworded, meaning) if meaning else partial(_dropped, steps)))


def _reversed(build: Callable[..., Result], scene: Scene, *phrases: Phrase | None) -> Result:
    return build(scene, *reversed(phrases))


def _dropped(pattern: Pattern, scene: Scene, *phrases: Phrase | None) -> Result:
    """A word that matters beside another still does once that other has become part of a larger phrase."""
    own = [each for each in phrases if each]
    others = [word for word in scene.words if not any(each.first <= word.first <= each.last for each in own)]
    barred = (step for step in pattern.steps if step.mark == "&" and step.denied)
    return None if any(step.fits(word) for step in barred for word in others) else []


def _reworded(meaning: str, _: Scene, *phrases: Phrase | None) -> Result:
    made = (phrases[int(kind[1:]) - 1] if kind[0] == "$" else Made(kind, value) for kind, value in meaning_of(meaning))
    return [each for each in made if each]
