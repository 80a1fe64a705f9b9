"""A query in the making."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from storelens.metrics.query import Condition, Figure, Query
from storelens.understand.lexing.tokens import Token, Tokens


@dataclass(frozen=True)
class Draft:
    # Its first figure is the one that is ranked or tested.
    query: Query
    # The steps by which it was made, and what speaks for or against them, as guessing.toml names them.
    steps: tuple[str, ...] = ()
    used: frozenset[Token] = frozenset()
    topic: str | None = None

    @property
    def figure(self) -> Figure:
        return self.query.metrics[0]

    def then(self, step: str, *words: Iterable[Token], **changes: Any) -> "Draft":
        """A step that uses up some words, and changes the query."""
        return self.using(*words, **changes).noting(**{step: True})

    def using(self, *words: Iterable[Token], **changes: Any) -> "Draft":
        """The same, for a step that leaves no choice and so costs nothing."""
        return replace(self, query=self.query.replace(**changes), used=self.used.union(*words))

    def noting(self, **facts: object) -> "Draft":
        return replace(self, steps=(*self.steps, *(name for name, holds in facts.items() if holds)))

    def keeping(self, *conditions: Condition) -> "Draft":
        return self.using(filters=tuple(dict.fromkeys((*self.query.filters, *conditions))))

    def showing(self, figure: Figure) -> "Draft":
        """The figure that it was worked out of stands beside it, so that the user can check it."""
        return self.using(metrics=(figure, *self.query.metrics))

    def spare(self, words: Iterable[Token]) -> Tokens:
        return [word for word in words if word not in self.used]
