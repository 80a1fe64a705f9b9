"""What a tool works with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, NamedTuple, Self

from storelens.answers.answer import Answer
from storelens.answers.reading import Clarification, Reading
from storelens.dates.period import Period
from storelens.jobs import Job
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Filter
from storelens.services import Services
from storelens.text.errors import UserError
from storelens.text.locale import Locale


class Sibling(NamedTuple):
    """Another of the caller's tools, ready to be called from a program."""

    name: str
    parameters: tuple[str, ...]
    call: Callable[[dict[str, Any]], Answer]


@dataclass(frozen=True)
class Context:
    services: Services
    job: Job
    today: date
    locale: Locale
    # What the user typed, as against anything that a model or a document said.
    request: str = ""
    # The stores that `services` is limited to; empty for all.
    stores: tuple[str, ...] = ()
    # Those of the caller's tools that only compute figures. Only a program asks for them.
    siblings: Callable[[], tuple[Sibling, ...]] = field(default=tuple, repr=False)
    chat_id: int | None = None
    # A model wrote the arguments of the calls, where a desk would have taken them from the request.
    by_model: bool = False

    def within(self, stores: tuple[str, ...]) -> Self:
        """The same, with no way to any other store's rows. A scope can only narrow."""
        self.check_stores(stores)
        return replace(self, services=self.services.scoped(stores), stores=stores) if stores else self

    def check_stores(self, stores: tuple[str, ...]) -> None:
        known = self.services.engine.catalog().members("store")
        if unknown := [store for store in stores if store not in known]:
            raise UserError("tools.unknown_store", store=unknown[0], known=self.locale.join(list(known)))

    def read(self, words: str) -> Reading:
        """Names and dates are resolved by the rules, which account for every word or refuse."""
        understood = self.services.grammar.read(words, self.today, self.locale, None)
        if isinstance(understood, Clarification):
            raise UserError("tools.unread", words=words, reason=understood.text)
        if len(understood) > 1 or not understood[0].query:
            raise UserError("tools.one_question", words=words)
        return understood[0]

    def period(self, words: str) -> Period:
        if period := self.services.grammar.period(words, self.today):
            return period
        raise UserError("tools.no_period", words=words)

    def period_in(self, words: str) -> Period | None:
        return next(
            (span.value.period for span in self.services.grammar.spans(words, self.today) if span.kind == "period"),
            None,
        )

    def stores_in(self, words: str) -> tuple[str, ...]:
        """The stores that the words name, by their own names or by their city or region."""
        named = [name for name in self.services.grammar.names(words) if name.dimension in STORE_DIMENSIONS]
        catalog = self.services.engine.catalog()
        found = (catalog.stores_under((Filter(dimension=name.dimension, values=name.members),)) for name in named)
        return tuple(dict.fromkeys(store for stores in found for store in stores or ()))

    def answer(self, reading: Reading) -> Answer:
        return Answer.of([reading, *self.services.analyst.answer(reading, self.today, self.locale, self.job)])
