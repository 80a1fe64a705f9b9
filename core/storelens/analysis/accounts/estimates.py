"""Profit where a few products have no cost yet: they are taken to cost the same share of their price as the rest."""

from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from storelens.analysis.changes import whole
from storelens.analysis.study import Study
from storelens.analysis.suggestions import choice
from storelens.answers.events import Event, Note
from storelens.answers.reading import Choice
from storelens.metrics.catalog import Catalog
from storelens.metrics.dimensions import PRODUCT_DIMENSIONS
from storelens.metrics.query import Query
from storelens.metrics.trees import filled, found
from storelens.metrics.wording import names_text

ESTIMATES = {
    name: f"estimated_{name}"
    for name in (
        "cost", "gross_profit", "gross_margin", "net_profit", "net_margin", "profit_after_fees", "margin_after_fees",
    )
}  # fmt: skip
# With less of the sales costed, the estimate could be out by as much as a whole net margin.
_LEAST_COVERAGE = 0.8

_latest: "WeakKeyDictionary[Catalog, tuple[object, Uncosted | None]]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Uncosted:
    """The products that were sold without a cost, the best sellers first, and the share of sales that has one."""

    names: list[str]
    coverage: float
    # That of the worst covered of the query's groups, each of which is estimated from its own sales.
    least: float

    @property
    def can_estimate(self) -> bool:
        return self.least >= _LEAST_COVERAGE

    def text(self, study: Study, key: str) -> str:
        locale = study.locale
        share, names = locale.exact(1 - self.coverage, "percent"), names_text(self.names, locale)
        return locale.tr(f"accounts.{key}", share=share, names=names or locale.tr("accounts.some_sales"))


def uncosted(study: Study, query: Query) -> Uncosted | None:
    """None where all of the query's sales have a cost, or none of them has."""
    if not (study.catalog.available("cost") and study.catalog.has_uncosted_lines):
        return None
    # Finding them reads the lines, and several parts of one answer ask.
    key = (study.today, query.period, whole(query).filters, query.group_by)
    if not (latest := _latest.get(study.catalog)) or latest[0] != key:
        latest = _latest[study.catalog] = key, _find_uncosted(study, query)
    return latest[1]


def _find_uncosted(study: Study, query: Query) -> Uncosted | None:
    sales = Query(metrics=("cost_coverage",), period=query.period, filters=whole(query).filters)
    if not 0 < (coverage := study.row(sales).get("cost_coverage") or 0) < 1:
        return None
    rows = study.rows(sales.replace(metrics=("revenue", "cost"), group_by=("product",)))
    lacking = sorted(
        (row for row in rows if row["cost"] is None and row["product"]), key=lambda r: -(r["revenue"] or 0)
    )
    groups = study.rows(sales.replace(group_by=query.group_by)) if query.group_by else []
    least = min([coverage, *(row["cost_coverage"] or 0 for row in groups)])
    return Uncosted([row["product"] for row in lacking], coverage, least)


def estimated(query: Query) -> Query:
    return filled(query, ESTIMATES)


def estimated_if_need_be(study: Study, query: Query) -> Query:
    """With estimates in the place of the figures that a few missing costs would withhold."""
    lacking = None if _is_by_product(query) else uncosted(study, query)
    return estimated(query) if lacking and lacking.can_estimate else query


def offers(study: Study) -> tuple[Choice, ...]:
    """The study's own question with estimates, where it takes them to answer it."""
    query = study.query if study.reading.topic else estimated_if_need_be(study, study.query)
    label = study.locale.tr("accounts.estimate_it")
    return (choice(study, label, study.reading.replace(query=query)),) if query != study.query else ()


def missing_costs(study: Study, query: Query) -> Iterator[Note]:
    """Which products keep the query's figures from being exact."""
    named = {*found(query, str)}
    is_estimate = bool(named & {*ESTIMATES.values()})
    if (is_estimate or named & {*ESTIMATES}) and (lacking := uncosted(study, query)):
        text = lacking.text(study, "estimated" if is_estimate else "uncosted")
        yield Note(text=text, remedy=study.locale.tr("kitchen.see_recipes"), page="back_office/recipes")


def cost_remarks(study: Study) -> Iterator[Event]:
    """For a plain answer. A topic that needs costs says for itself how many it has."""
    if not study.reading.topic and (notes := list(missing_costs(study, study.query))):
        yield from notes
        yield from offers(study)


def _is_by_product(query: Query) -> bool:
    return bool({*query.group_by} & {*PRODUCT_DIMENSIONS} - {"category"})
