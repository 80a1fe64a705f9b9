"""The answer to "where are we losing money?", and the evidence for one leak."""

from collections.abc import Iterator

from storelens.analysis.leaks import evidence
from storelens.analysis.leaks.kinds import LEAK_KINDS
from storelens.analysis.leaks.listing import as_advice, by_urgency, evidence_choice, find_leaks, follow_ups, lately
from storelens.analysis.leaks.search import search
from storelens.analysis.leaks.wording import money
from storelens.analysis.plain.absence import no_data
from storelens.analysis.study import Study
from storelens.analysis.unsupported import refuse, refuse_comparison
from storelens.analysis.wording import headline
from storelens.answers.events import Event, NoData, Note
from storelens.answers.parts import Column, Finding, Leak, Table
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Query

_NAMED = (*STORE_DIMENSIONS, "channel", "category", "product", "ingredient", "staff", "supplier")
_MOST_STEPS, _MOST_OPENED, _SHORTEST_HISTORY = 3, 12, 28


def run(study: Study) -> Iterator[Event]:
    refuse(study, filters={*study.query.filtered} - {*_NAMED}, groups={*study.query.group_by} - {*_NAMED})
    refuse_comparison(study)
    if "default_period" in study.reading.options:
        study = study.about(lately(study, study.query))
    query = study.query
    tables = {table for kind in LEAK_KINDS.values() for table in kind.tables}
    if not any(study.catalog.coverage(each).any_in(query.period, study.named_stores(query)) for each in tables):
        yield no_data(study)
    elif key := study.reading.options.get("leak"):
        yield from _detail(study, query, str(key))
    else:
        yield from _list(study, query)


def _list(study: Study, query: Query) -> Iterator[Event]:
    locale, found = study.locale, find_leaks(study, query)
    if not (found or study.catalog.coverage("sales").any_in(query.period, study.named_stores(query))):
        yield no_data(study)  # Most kinds could not be searched for, so "none" would mislead.
        return
    leaks = [leak for leak in found if leak.mark in (None, "handled")]
    leaks = leaks[: query.ranking.limit] if query.ranking else leaks
    yield _table(study, leaks)
    if leaks:
        total, first = money(sum(leak.amount for leak in leaks), locale), leaks[0]
        words = {"total": total, "title": first.title, "amount": money(first.amount, locale)}
        yield headline(study, locale.tr("leaks.some" if leaks[1:] else "leaks.one", count=len(leaks), **words))
    else:
        yield headline(study, locale.tr("leaks.none"))
    yield from leaks
    yield from follow_ups(study, query)
    steps = by_urgency(leak for leak in leaks if not leak.mark)[:_MOST_STEPS]
    yield from as_advice(study, steps, query.period)
    if dismissed := [leak.title for leak in found if leak.mark in ("expected", "wrong")]:
        yield Note(text=locale.tr("leaks.dismissed", names=locale.join(dismissed)), page="words")
    yield from _limits(study)
    yield from (evidence_choice(study, query, leak) for leak in leaks[:_MOST_OPENED])


def _table(study: Study, leaks: list[Leak]) -> Table:
    tr = study.locale.tr
    rows = [
        {"leak": leak.title, "kind": leak.kind, **leak.where, "amount": leak.amount, "began": str(leak.start)}
        | {"state": tr(f"leaks.{leak.mark or ('running' if leak.running else 'over')}")}
        for leak in leaks
    ]
    columns = (
        Column(key=key, label=tr(f"leaks.column_{key}"), unit="money" if key == "amount" else None)
        for key in ("leak", "amount", "began", "state")
    )
    return Table(columns=tuple(columns), rows=rows)


def _limits(study: Study) -> Iterator[Note]:
    """What could not be searched, so that finding nothing is not taken for more than it is."""
    catalog, locale = study.catalog, study.locale
    span = catalog.span()
    if catalog.grain in ("week", "month") or (span and span.length < _SHORTEST_HISTORY):
        yield Note(text=locale.tr("leaks.little_history"))
    lacking = {
        kind.name: missing
        for kind in LEAK_KINDS.values()
        if (missing := [table for table in kind.tables if not catalog.snapshot.batches[table]])
    }
    if lacking:
        tables = dict.fromkeys(locale.tr(f"leaks.table_{table}") for missing in lacking.values() for table in missing)
        yield Note(
            text=locale.tr("leaks.unsearched", kinds=locale.join([locale.tr(f"leaks.{name}") for name in lacking])),
            remedy=locale.tr("leaks.import", tables=locale.join(list(tables))),
            page="data",
        )


def _detail(study: Study, query: Query, key: str) -> Iterator[Event]:
    pairs = zip(search(study, query), find_leaks(study, query), strict=True)
    found, leak = next((pair for pair in pairs if pair[0].key == key), (None, None))
    if not (found and leak):
        yield NoData(text=study.locale.tr("leaks.no_longer"))
        return
    period, stores = query.period.until(study.today), list(study.stores(query))
    yield headline(study, study.locale.tr("leaks.lost", title=leak.title, amount=money(leak.amount, study.locale)))
    yield leak
    yield evidence.daily_chart(study, found, period)
    yield Finding(text=leak.evidence, tone="bad")
    yield from (each.replace(because="") for each in as_advice(study, [leak], period))
    yield from evidence.bills(study, found, period, stores)
    yield Note(text=study.locale.tr(f"leaks.{leak.kind}_method"))
