"""Wages and fees that a net profit lacks, because the shifts or bills do not reach as far as the sales."""

from collections.abc import Iterator
from datetime import date

from storelens.analysis.accounts.double_costs import ledger_rows
from storelens.analysis.study import Study
from storelens.answers.events import Note
from storelens.answers.tables import days_text
from storelens.dates.period import Period
from storelens.metrics import expenses
from storelens.metrics.coverage import EDGE_DAYS
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.parameters import Parameters
from storelens.metrics.query import Filter, Query
from storelens.workspace.settings import RecordedCost


def missing_records(study: Study, query: Query) -> Iterator[Note]:
    if not (costs := expenses.recorded_costs(study.catalog.snapshot)) or "expense_type" in query.filtered:
        return
    parameters = Parameters()
    sql = f"SELECT DISTINCT store, month::DATE AS month, cost {ledger_rows(study, query, parameters)}"
    typed = study.fetch(f"{sql} AND NOT is_recorded", parameters)
    for cost in costs:
        months = {(row["store"], row["month"]) for row in typed}
        months -= {(row["store"], row["month"]) for row in typed if row["cost"] in (cost, "whole")}
        days = {day for store, day in _unrecorded(study, query, cost) if (store, day.replace(day=1)) in months}
        if len(days) > EDGE_DAYS:
            tr = study.locale.tr
            text = tr(f"accounts.no_{cost}_on", days=days_text(sorted(days), study.locale))
            yield Note(text=text, remedy=tr(f"accounts.add_{cost}"), page="data")


def _unrecorded(study: Study, query: Query, cost: RecordedCost) -> Iterator[tuple[str, date]]:
    """The days of trade before a store's first record of the cost, or after its last."""
    filters, delivered = query.filters_on(*STORE_DIMENSIONS), study.catalog.delivery_channels
    if cost == "fees" and delivered:
        filters = (*filters, Filter(dimension="channel", values=delivered))
    traded = Query(metrics=("revenue",), period=query.period, filters=filters, group_by=("store", "day"))
    coverage, spans = study.catalog.coverage(expenses.RECORDS[cost][0]), dict[str, Period | None]()
    for row in study.rows(traded):
        store, day = row["store"], date.fromisoformat(row["day"])
        if store not in spans:
            spans[store] = coverage.span([store])
        if row["revenue"] and (span := spans[store]) and day not in span:
            yield store, day
