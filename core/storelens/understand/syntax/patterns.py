"""The patterns by which rules find their phrases. A pattern lists steps, parted by spaces.

| step | fits |
| --- | --- |
| `fig`, `noun:store:each`, `noun:-time`, `most|top` | the next phrase, by kind and tags; `-` bans a tag |
| `change:=drop` | a token by its very word, in the vocabulary's idioms only |
| `unit?` | the next phrase, if it fits |
| `@noun` | as without the mark; the result takes this phrase's place, and not the first one's |
| `...` | any phrases between, which stay, but none that would itself open the pattern |
| `....` | any phrases between at all |
| `<which`, `>ask` | the phrase just before the run or just after this point, or `edge` |
| `<<why`, `>>why`, `&why` | any phrase or cue that is earlier, later, or anywhere else |
| `^why` | the same, within the clause or the item of a list |
| `~filler:de` | a cue at this point |

A `!` after a mark, as in `<!each` or `&!fig`, asks that there be no such phrase. `zh` or `en` as the first step keeps
the pattern to that language. Cues are the words that never part two phrases, such as 的 and "in total".
"""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from storelens.understand.syntax.phrases import Phrase

EDGE = Phrase("edge", "", frozenset(), -1, -1, 0, 0)
_STEP = re.compile(r"(?P<mark><<|>>|[<>&^~@]|)(?P<denied>!?)(?P<choices>.*?)(?P<optional>\??)")
_TAKING, _AROUND = ("", "@"), ("&", "^", "<<", ">>")
_BREAKS = ("and", "comma", "stop")

# The phrases that a pattern took, by their places; None for an optional one that is absent.
Taken = tuple[int | None, ...]


class Step(NamedTuple):
    mark: str
    denied: bool
    optional: bool
    # For each kind, the tags that it needs and those that it must lack.
    choices: dict[str, list[tuple[frozenset[str], frozenset[str]]]]

    def fits(self, phrase: Phrase) -> bool:
        return phrase.kind in self.choices and self.takes(phrase.kind, phrase.tags)

    def takes(self, kind: str, tags: frozenset[str]) -> bool:
        for need, ban in self.choices[kind]:  # noqa: SIM110 (a hundred times a question, and far quicker than `any`)
            if need <= tags and ban.isdisjoint(tags):
                return True
        return False


@dataclass(frozen=True)
class Pattern:
    language: str
    steps: tuple[Step, ...]
    # The steps, as written, that some phrase or cue must fit.
    needs: frozenset[str]
    head: int
    opening: Step

    def matches(self, phrases: Sequence[Phrase], cues: Sequence[Phrase]) -> Iterator[Taken]:
        optional, kinds = self.opening.optional, self.opening.choices
        for start, phrase in enumerate(phrases):
            if optional or (phrase.kind in kinds and self.opening.fits(phrase)):
                yield from self._from(0, start, (), phrases, cues)

    def _from(
        self, number: int, at: int, taken: Taken, phrases: Sequence[Phrase], cues: Sequence[Phrase]
    ) -> Iterator[Taken]:
        if number == len(self.steps):
            if all(_is_around(step, taken, phrases, cues) for step in self.steps if step.mark in _AROUND):
                yield taken
            return
        step = self.steps[number]
        here = phrases[at] if at < len(phrases) else EDGE
        if step.mark in _TAKING:
            if step.fits(here):
                yield from self._from(number + 1, at + 1, (*taken, at), phrases, cues)
            elif step.optional:
                yield from self._from(number + 1, at, (*taken, None), phrases, cues)
        elif step.mark.startswith("..."):
            earlier = next(each for each in self.steps if each.mark in _TAKING and not each.optional)
            for later in range(at, len(phrases)):
                yield from self._from(number + 1, later, taken, phrases, cues)
                if step.mark == "..." and earlier.fits(phrases[later]):
                    return  # That one is nearer.
        elif _is_beside(step, phrases[at - 1] if at else EDGE, here, cues):
            yield from self._from(number + 1, at, taken, phrases, cues)


def _is_beside(step: Step, before: Phrase, after: Phrase, cues: Sequence[Phrase]) -> bool:
    if step.mark == "~":
        found = any(
            step.fits(cue) and before.last <= cue.first and (after is EDGE or cue.last <= after.first) for cue in cues
        )
        return found != step.denied
    return step.mark not in ("<", ">") or step.fits(before if step.mark == "<" else after) != step.denied


def _is_around(step: Step, taken: Taken, phrases: Sequence[Phrase], cues: Sequence[Phrase]) -> bool:
    own = [phrases[at] for at in taken if at is not None]
    fitting = (each for each in (*phrases, *cues) if step.fits(each) and each not in own)
    if step.mark == "^":
        breaks = [each.first for each in phrases if each.kind in _BREAKS and each not in own]
        fitting = (each for each in fitting if bisect(breaks, each.first) == bisect(breaks, own[0].first))
    elif step.mark != "&":
        earlier = step.mark == "<<"
        fitting = (each for each in fitting if (each.last <= own[0].first if earlier else each.first >= own[-1].last))
    return any(fitting) != step.denied


@cache
def step_of(written: str) -> Step:
    if written.startswith("..."):
        return Step(written, False, False, {})
    found = _STEP.fullmatch(written)
    assert found
    choices: dict[str, list[tuple[frozenset[str], frozenset[str]]]] = {}
    for kind, *tags in (choice.split(":") for choice in found["choices"].split("|")):
        banned = frozenset(tag[1:] for tag in tags if tag.startswith("-"))
        choices.setdefault(kind, []).append((frozenset(tag for tag in tags if not tag.startswith("-")), banned))
    return Step(found["mark"], bool(found["denied"]), bool(found["optional"]), choices)


def pattern_of(written: str) -> Pattern:
    words = written.split()
    language = words.pop(0) if words[0] in ("zh", "en") else ""
    steps = tuple(map(step_of, words))
    needs = frozenset(
        word
        for word, step in zip(words, steps, strict=True)
        if step.choices and not (step.denied or step.optional or "edge" in step.choices)
    )
    taking = [step for step in steps if step.mark in _TAKING]
    marks = [step.mark for step in taking]
    head = marks.index("@") if "@" in marks else 0
    return Pattern(language, steps, needs, head, taking[0])
