"""Conditions on the figures. The grammar reads one afresh for each recent day, as if that day were today."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, NamedTuple, Self

from storelens.agents.merge import merged
from storelens.analysis.topics.menu import CHANGES
from storelens.analysis.topics.supplier_prices import TELLING_CHANGE
from storelens.answers.answer import Answer
from storelens.answers.events import Note
from storelens.answers.reading import Clarification, Reading
from storelens.automation.patterns import rewritten
from storelens.dates.period import Period
from storelens.facts.partial_days import partial_days
from storelens.metrics.descriptions import describe
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import Filter, Query, Threshold
from storelens.metrics.result import Row
from storelens.metrics.trees import compares, found
from storelens.metrics.wording import thresholds_text
from storelens.text.errors import UserError
from storelens.tools.context import Context

# A month's file that is imported in one go is still checked day by day.
_DAYS_BACK = 35
_MOST_TOLD = 7
_PRICE_DAYS = 14
# Each topic, and its figure that counts what there is to tell of.
_GRIEVANCES = {"reconciliation": "disputed_orders", "complaints": "complaints"}
# A month's bill comes after the month has ended.
_GRIEVANCE_DAYS = 62
# Each row of these topics' lists is a hit for as long as it stays listed. With each, the text that says so.
_LISTS = {
    **dict.fromkeys(("low_stock", "sold_out", "dead_stock", "reorder"), "automation.watch_stock"),
    "short_staffed": "rota.watch",
    "menu": "kitchen.watch_menu",
    "dish_costs": "kitchen.watch_dish_costs",
}


class Hit(NamedTuple):
    key: str
    # Its answer tells of the hit.
    reading: Reading
    product: str | None = None


@dataclass(frozen=True)
class Watch:
    context: Context
    kind: Literal["figure", "list", "prep", "odd_day", "leak", "grievance", "price_rise"]
    question: str
    # The grammar wants a grouping with a limit. This one was put in for its sake, and is taken out again.
    by_weekday: bool = False

    @classmethod
    def of(cls, words: str, context: Context) -> Self:
        question = rewritten(words, "condition")
        ungrouped = isinstance(
            context.services.grammar.read(question, context.today, context.locale, None), Clarification
        )

        def by(grouping: str) -> str:
            return f" by {grouping}" if ungrouped else ""

        reading = _read(context, question, by("day"))
        query = _query(reading)
        if reading.topic == "leaks":
            return cls(context, "leak", question)
        if reading.topic in _GRIEVANCES and not query.thresholds:
            return cls(context, "grievance", question)
        if reading.topic == "supplier_prices" or ("purchase_price" in query.metrics and compares(query.thresholds)):
            return cls(context, "price_rise", question + by("day"))
        if reading.intent == "anomaly":
            return cls(context, "odd_day", question)
        if reading.topic == "prep":
            return cls(context, "prep", question)
        # Every dish has a cost, so it takes a limit or a rise to pick some.
        picks_all = reading.topic == "dish_costs" and not (query.thresholds or "risen" in reading.options)
        if reading.topic in _LISTS and not picks_all:
            return cls(context, "list", question + by("product"))
        if reading.topic or not query.thresholds:
            raise UserError("automation.no_condition", words=words)
        if query.metrics[0] == "stock":
            return cls(context, "list", question + by("store by product"))
        if not context.period_in(question):
            metrics = context.services.engine.catalog().metrics
            usual = "month" if any(describe(each, metrics).runs_between_counts for each in found(query, str)) else "day"
            grain = next((each for each in query.group_by if each in CALENDAR_DIMENSIONS and not ungrouped), usual)
            question = f"{'today' if grain == 'day' else f'this {grain}'} {question}"
        # Not by day, which would make a month's limit one on its running total.
        return cls(context, "figure", question + by("weekday"), ungrouped)

    @property
    def explanation(self) -> str:
        """How the words were taken, for the user to agree to."""
        tr, query = self.context.locale.tr, self._query_on(self.context.today)
        if self.kind == "list":
            return tr(_LISTS.get(self.context.read(self.question).topic or "", "automation.watch_stock"))
        if self.kind != "figure":
            return tr(f"automation.watch_{self.kind}")
        named = {*query.dimensions} & {*STORE_DIMENSIONS}
        whole_chain = not named and len(self.context.services.engine.catalog().members("store")) > 1
        sentences = ["watch_day" if query.period.length == 1 else "watch_period"]
        if not self._only_grows(query):
            sentences.append("watch_finished")
        if whole_chain:
            sentences.append("watch_chain")
        limits = thresholds_text(query.thresholds, self.context.locale, self.context.services.engine.catalog().metrics)
        return " ".join([tr("automation.taken_as", limits=limits), *(tr(f"automation.{each}") for each in sentences)])

    def hits(self) -> list[Hit]:
        """The latest first."""
        sources = {
            "figure": self._figures, "list": self._listed, "prep": self._prep, "odd_day": self._odd_days,
            "leak": self._leaks, "grievance": self._grievances, "price_rise": self._price_rises,
        }  # fmt: skip
        return list(sources[self.kind]())

    def remembered(self, before: set[str], hits: list[Hit]) -> set[str]:
        """Stock can run low again, and a leak come back. A day is told of once, even if it is imported anew."""
        return {hit.key for hit in hits} | (set() if self.kind in ("list", "prep", "leak", "price_rise") else before)

    def answer(self, hits: list[Hit]) -> Answer:
        readings = list({hit.reading.model_dump_json(): hit.reading for hit in hits}.values())
        if self.kind == "grievance":
            days = Period(start=_query(readings[-1]).period.start, end=_query(readings[0]).period.end)
            readings = [readings[0].replace(query=_query(readings[0]).replace(period=days))]
        if products := tuple(dict.fromkeys(hit.product for hit in hits if hit.product)):
            query = _query(readings[0])
            filters = (*query.filters, Filter(dimension="product", values=products))
            readings = [readings[0].replace(query=query.replace(filters=filters))]
        first, *others = map(self.context.answer, readings[:_MOST_TOLD])
        answer = merged(first, [Answer(headline=each.headline, notes=each.notes) for each in others])
        if (untold := len(readings) - _MOST_TOLD) > 0:
            answer.notes.append(Note(text=self.context.locale.tr("automation.more_hits", count=untold)))
        return answer

    def _figures(self) -> Iterator[Hit]:
        engine, today = self.context.services.engine, self.context.today
        of_visitors = self._query_on(today).metrics == ("visitors",)
        if not (span := engine.catalog().span("traffic" if of_visitors else "sales")):
            return
        days = reversed(list(Period.ending(min(today, span.end + timedelta(1)), _DAYS_BACK).days()))
        partial = set() if of_visitors else partial_days(engine.facts, min(today, span.end))
        for query in dict.fromkeys(map(self._query_on, days)):
            # Half a day's takings are below any limit, so only a limit that is passed for good is told of early.
            if self._only_grows(query) or query.period.end <= min(span.end, today - timedelta(1)):
                reading = Reading(intent="comparison" if query.baseline else "query", query=query)
                period = None if {*query.group_by} & {*CALENDAR_DIMENSIONS} else query.period.start
                for row in self._rows(query):
                    day = date.fromisoformat(row["day"]) if "day" in row else query.period.end
                    if self._only_grows(query) or self._is_whole(day, row.get("store"), query, partial):
                        yield Hit(_key(period, *(row.get(each) for each in query.group_by)), reading)

    def _rows(self, query: Query) -> list[Row]:
        """A month has no figure of use until it has been counted."""
        try:
            return self.context.services.engine.run(query, self.context.today).rows
        except UnavailableError as error:
            if error.gap.reason not in ("no_two_counts", "other_days"):
                raise
            return []

    def _price_rises(self) -> Iterator[Hit]:
        """Against the weeks before, since nothing is bought on every day."""
        query = self._query_on(self.context.today)
        groups = tuple(each for each in query.group_by if each not in CALENDAR_DIMENSIONS)
        recent = query.replace(period=Period.ending(self.context.today, _PRICE_DAYS), baseline=None, group_by=groups)
        reading = Reading(intent="query", topic="supplier_prices", query=recent)
        table = self.context.answer(reading).table
        for row in table.rows if table else ():
            if query.thresholds or (row["price_rise"] or 0) >= TELLING_CHANGE:
                item = row.get("ingredient") or row["product"]
                yield Hit(_key(item, row.get("supplier"), row.get("store")), reading, item)

    def _is_whole(self, day: date, store: str | None, query: Query, partial: set[tuple[str, date]]) -> bool:
        stores = [store] if store else self.context.services.engine.catalog().stores_under(query.filters)
        return not any(when == day and (stores is None or where in stores) for where, when in partial)

    def _listed(self) -> Iterator[Hit]:
        reading = self.context.read(self.question)
        answer = self.context.answer(reading)
        if answer.status == "answered" and answer.table:
            names = [
                column.key
                for column in answer.table.columns
                if column.key in {"store", "product", "item", "day", "role", "advised", *_query(reading).group_by}
            ]
            for row in answer.table.rows:
                if reading.topic != "menu" or row["action"] in CHANGES:
                    yield Hit(_key(*(row[name] for name in names)), reading, row.get("item") or row.get("product"))

    def _prep(self) -> Iterator[Hit]:
        """One for each new day of sales, which the list then goes by."""
        reading = self.context.read(self.question)
        catalog = self.context.services.engine.catalog()
        sales = catalog.coverage("sales").span(catalog.stores_under(_query(reading).filters), self.context.today)
        if sales and self.context.answer(reading).status == "answered":
            yield Hit(_key(sales.end), reading)

    def _odd_days(self) -> Iterator[Hit]:
        reading = self.context.read(self.question)
        partial = partial_days(self.context.services.facts, self.context.today)
        for odd in sorted(self.context.answer(reading).anomalies, key=lambda each: each.date, reverse=True):
            if odd.date < self.context.today and self._is_whole(odd.date, odd.store, _query(reading), partial):
                that_day = _query(reading).replace(period=Period.of_day(odd.date))
                yield Hit(_key(odd.date, odd.store), reading.replace(query=that_day, options={}))

    def _leaks(self) -> Iterator[Hit]:
        reading = self.context.read(self.question)
        for leak in self.context.answer(reading).leaks:
            if not leak.mark:
                yield Hit(leak.key, reading.replace(options={**reading.options, "leak": leak.key}))

    def _grievances(self) -> Iterator[Hit]:
        """The days on which a store is short in a bill, or complained of. One answer tells of them all."""
        reading = self.context.read(self.question)
        recent = _query(reading).replace(period=Period.ending(self.context.today, _GRIEVANCE_DAYS), ranking=None)
        by_day = self.context.answer(reading.replace(query=recent.replace(group_by=("store", "day"))))
        figure = _GRIEVANCES[str(reading.topic)]
        rows = [row for row in (by_day.table.rows if by_day.table else ()) if row.get(figure)]
        for row in sorted(rows, key=lambda row: row["day"], reverse=True):
            day = Period.of_day(date.fromisoformat(row["day"]))
            yield Hit(_key(row["day"], row["store"], row[figure]), reading.replace(query=recent.replace(period=day)))

    def _query_on(self, day: date) -> Query:
        query = _query(replace(self.context, today=day).read(self.question))
        return query.replace(
            group_by=tuple(each for each in query.group_by if each != "weekday" or not self.by_weekday)
        )

    def _only_grows(self, query: Query) -> bool:
        metrics = self.context.services.engine.catalog().metrics
        growing = {*(name for name, metric in metrics.items() if metric.additive), "target_attainment"}
        return all(
            isinstance(limit, Threshold)
            and limit.operator[0] == ">"
            and isinstance(limit.value, float)
            and limit.value
            and limit.metric in growing
            for limit in query.thresholds
        )


def _read(context: Context, question: str, padding: str) -> Reading:
    understood = context.services.grammar.read(question + padding, context.today, context.locale, None)
    if isinstance(understood, Clarification):
        raise UserError("automation.unread", words=question, reason=understood.text)
    if len(understood) > 1 or not understood[0].query:
        raise UserError("automation.no_condition", words=question)
    return understood[0]


def _query(reading: Reading) -> Query:
    assert reading.query
    return reading.query


def _key(*parts: object) -> str:
    return json.dumps(parts, default=str, ensure_ascii=False)
