"""A report's sections on the days ahead: today's order and prep list, and next week's rota."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from storelens.analysis.ordering import wording as order_wording
from storelens.analysis.ordering.lines import Line
from storelens.analysis.ordering.planning import plan_orders
from storelens.analysis.ordering.prep import prep_list
from storelens.analysis.rota import wording as rota_wording
from storelens.analysis.rota.drafting import draft_rotas, week_of
from storelens.analysis.study import Study
from storelens.answers.events import Event
from storelens.answers.parts import Column, Section, Table
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.wording import names_text

_NAMED, _PREPS_NAMED = 4, 20


def order(study: Study) -> Iterator[Event]:
    """In yesterday's report, a row for each supplier, or in a chain's for each store."""
    locale = study.locale
    if not (_is_of_yesterday(study) and study.catalog.goods.is_kept):
        return
    by = "store" if len(study.stores(study.query)) > 1 else "supplier"
    orders = defaultdict[str, list[Line]](list)
    lines = [line for line in plan_orders(_of_stores(study)).lines if line.packs]
    for (store, supplier), each in order_wording.by_supplier(lines).items():
        orders[store if by == "store" else supplier or locale.tr("ordering.no_supplier")] += each
    rows = [
        {
            by: name,
            "item": names_text([f"{x.item.name} {order_wording.amount_text(x, locale)}" for x in each], locale, _NAMED),
            "reorder_cost": None if any(x.cost is None for x in each) else sum(x.cost or 0 for x in each),
        }
        for name, each in orders.items()
    ]
    if rows:
        names = (Column(key=key, label=locale.tr(f"ordering.{key}")) for key in (by, "item"))
        cost = Column(key="reorder_cost", label=locale.tr("ordering.reorder_cost"), unit="money")
        yield Section(title=locale.tr("ordering.report"), table=Table(columns=(*names, cost), rows=rows))


def prep(study: Study) -> Iterator[Event]:
    """In one store's report on yesterday, what its kitchen should make today, the largest lots first."""
    locale = study.locale
    if not (_is_of_yesterday(study) and study.catalog.goods.recipes and len(study.stores(study.query)) == 1):
        return
    store, names = _of_stores(study), []
    for each in prep_list(store.about(store.query.replace(period=Period.of_day(study.today)))):
        if each.kind != "ingredient":
            quantity, unit = locale.exact(each.quantity, "count"), each.unit or locale.tr("ordering.portion")
            names.append(f"{each.name} {locale.tr('ordering.amount', quantity=quantity, unit=unit)}")
    if names:
        yield Section(title=locale.tr("ordering.prep_report"), text=names_text(names, locale, _PREPS_NAMED))


def rota(study: Study) -> Iterator[Event]:
    """In last week's report, whether the staff can cover next week and at what cost."""
    period, locale = study.query.period, study.locale
    if not (period.unit == "week" and study.today - timedelta(7) in period):
        return
    if rotas := draft_rotas(_of_stores(study)):
        yield Section(
            title=locale.tr("rota.report", week=period_text(week_of(study), locale)),
            figures=tuple(rota_wording.figures(rotas, locale)),
            findings=tuple(finding for each in rotas for finding in rota_wording.findings(each, locale)),
        )


def _is_of_yesterday(study: Study) -> bool:
    return study.query.period == Period.of_day(study.today - timedelta(1))


def _of_stores(study: Study) -> Study:
    query = study.query.replace(filters=study.query.filters_on(*STORE_DIMENSIONS))
    return replace(study, reading=study.reading.replace(query=query, options={}))


SOURCES = (order, prep, rota)
