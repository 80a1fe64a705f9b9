"""The end of a report: what is running out, and what to do."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date

from storelens.analysis.advice.ranking import advise
from storelens.analysis.briefing.sections import is_monthly
from storelens.analysis.leaks.listing import follow_ups
from storelens.analysis.ordering.on_hand import is_carried
from storelens.analysis.stock.shelves import Supply, shelf_count
from storelens.analysis.study import Study
from storelens.analysis.topics import low_stock
from storelens.analysis.wording import headline
from storelens.answers.answer import Answer
from storelens.answers.events import Event
from storelens.answers.parts import Advice, Section, Table
from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.goods.ledgers import load_ledgers
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import Filter, Query

_MOST_SHELVES, _MOST_ACTIONS, _LOOK_BACK = 8, 3, 56


def events(study: Study) -> Iterator[Event]:
    alerts = _alerts(study)
    if alerts.table and alerts.table.rows:
        yield _section(study, alerts, alerts.table)
        yield from alerts.notes
    yield from follow_ups(study, study.query)
    yield from advise(study, study.query, _MOST_ACTIONS) if is_monthly(study) else _pressing(study, alerts)


def _stock_day(study: Study) -> Period:
    """The latest period's report takes the latest count, since that is what can be acted on."""
    period = study.query.period
    return Period.of_day(study.today if (study.today - period.end).days <= period.length + 1 else period.end)


def _alerts(study: Study) -> Answer:
    query = study.query.replace(metrics=("stock",), period=_stock_day(study))
    with suppress(UnavailableError):
        if study.catalog.available("stock"):
            reading = Reading(intent="query", topic="low_stock", query=_without_fresh_goods(study, query))
            return Answer.of(low_stock.run(replace(study, reading=reading)))
    return Answer()


def _without_fresh_goods(study: Study, query: Query) -> Query:
    if not study.catalog.snapshot.batches["purchases"]:
        return query
    ledgers = load_ledgers(study.catalog.tables, study.named_stores(query), Period.ending(query.period.end, _LOOK_BACK))
    names = tuple(sorted({item for (_, item), ledger in ledgers.items() if ledger.comes_daily}))
    return (
        query.replace(filters=(*query.filters, Filter(dimension="product", values=names, exclude=True)))
        if names
        else query
    )


def _section(study: Study, alerts: Answer, table: Table) -> Section:
    """The table names the products, so the sentence only counts them."""
    locale, title = study.locale, study.locale.tr("reports.stock")
    counted, key = Period.of_day(date.fromisoformat(min(row["stock_date"] for row in table.rows))), "stock.low_stock"
    if is_carried(study.about(study.query.replace(period=_stock_day(study)))):
        counted, key = Period.of_day(study.today), "stock.low_stock_now"
    said = locale.tr(key, days=Supply.of(study).lead_days, **shelf_count(study, table.rows))
    if len(table.rows) > _MOST_SHELVES:
        said += locale.tr("reports.most_urgent", count=_MOST_SHELVES)
    hidden = ("stock_date",) if len(study.stores(study.query)) > 1 else ("stock_date", "store")
    columns = tuple(column for column in table.columns if column.key not in hidden)
    shown = Table(columns=columns, rows=table.rows[:_MOST_SHELVES])
    return Section(title=title, text=headline(study, said, counted).text, findings=tuple(alerts.findings), table=shown)


def _pressing(study: Study, alerts: Answer) -> list[Advice]:
    """Money that is being lost comes first, then the most urgent order, unless a leak already names that product."""
    advice = advise(study, study.query)
    products = {row["product"] for row in alerts.table.rows} if alerts.table else set()
    named = {name for name in products if any(name in each.text for each in advice)}
    orders = [each.replace(because="") for each in alerts.advice if not any(name in each.text for name in named)]
    return [*advice, *orders[:1]][:_MOST_ACTIONS]
