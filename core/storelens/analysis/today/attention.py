"""What needs a manager's attention, by the money at stake, and which files have yet to be imported."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from storelens.analysis.leaks.listing import by_urgency, evidence_choice, find_leaks, lately
from storelens.analysis.leaks.wording import loss_text
from storelens.analysis.odd_days.answer import odd_findings
from storelens.analysis.odd_days.detect import OddDay, find_odd_days
from storelens.analysis.presentation import recent, topic_reading
from storelens.analysis.stock.shelves import Supply, counted_by, latest_shelves, shelf_name
from storelens.analysis.study import Study
from storelens.analysis.suggestions import choice
from storelens.analysis.today.scope import cut_short
from storelens.analysis.wording import brief
from storelens.answers.parts import Leak
from storelens.answers.reading import Choice, Reading
from storelens.answers.tables import days_text
from storelens.dates.period import Period
from storelens.dates.wording import day_text
from storelens.goods.ledgers import Ledger, load_ledgers
from storelens.metrics.coverage import Coverage, Stores
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import Filter, Query
from storelens.metrics.result import Row
from storelens.metrics.wording import names_text

Kind = Literal["leak", "odd_day", "sold_out", "low_stock"]

# A day or two show no trend, so odd days are looked for over at least a fortnight.
_SHORTEST = 14
_SUSPECT_RISE, _MOST_OF = 0.75, 0.5
_EACH_KIND, _MOST_LEAKS, _HABIT_WEEKS, _LONG_AGO = 2, 3, 4, 92


@dataclass(frozen=True)
class Concern:
    kind: Kind
    # Enough for a glance. The text stands without it.
    title: str
    text: str
    # Money lost over the days looked at, or about to be.
    stake: float
    opens: Choice
    leak: Leak | None = None


def concerns(study: Study, most: int = 6) -> list[Concern]:
    """Leaks first, then the odd days and the stock that no leak, marked or not, accounts for."""
    searched, start = lately(study, study.query), _watched(study).period.start
    found = find_leaks(study, searched)
    current = [leak for leak in by_urgency(found) if not leak.mark and (leak.pressing or leak.end >= start)]
    leaks = [_leak(study, searched, leak) for leak in current[:_MOST_LEAKS]]
    return [*leaks, *other_concerns(study, found)][:most]


def other_concerns(study: Study, leaks: Sequence[Leak] = ()) -> list[Concern]:
    """The odd days and the stock that these leaks do not account for. They need no search, and so can come first."""
    query, found = _watched(study), list[Concern]()
    for source in (_odd_days, _stock):
        with suppress(UnavailableError):
            found += sorted(source(study, query, leaks), key=lambda each: -each.stake)[:_EACH_KIND]
    return sorted(found, key=lambda each: -each.stake)


def _watched(study: Study) -> Query:
    seen = study.query.period.until(recent(study).end)
    return study.query if seen.length >= _SHORTEST else study.query.replace(period=Period.ending(seen.end, _SHORTEST))


def missing_imports(study: Study) -> list[str]:
    """Sales that stop short of yesterday, holes in the latest days, and visitor counts that lag behind."""
    catalog, locale = study.catalog, study.locale
    stores, sales = study.named_stores(study.query), catalog.coverage("sales")
    if not (span := sales.span(stores, study.today)):
        return []
    if (study.today - span.end).days > _LONG_AGO:
        return [locale.tr("today.long_ago", day=day_text(span.end, locale))]
    texts, lately = [], Period(start=max(span.start, Period.ending(span.end, _SHORTEST).start), end=span.end)
    if catalog.grain in ("week", "month"):
        overdue = (study.today - span.end).days > (14 if catalog.grain == "week" else 62)
        return [locale.tr("today.totals_end", day=day_text(span.end, locale))] if overdue else []
    since = Period(start=span.end, end=max(span.end, study.today - timedelta(1)))
    off = _days_off(sales, span, stores)
    if late := [day for day in sales.missing_days(since, stores) if day.weekday() not in off]:
        texts.append(locale.tr("today.sales_end", day=day_text(span.end, locale), count=len(late)))
    if empty := [day for day in sales.missing_days(lately, stores) if day.weekday() not in off]:
        texts.append(locale.tr("today.no_sales", days=days_text(empty, locale)))
    if early := cut_short(study, span.end):
        texts.append(locale.tr("today.cut_short", stores=names_text(early, locale), day=day_text(span.end, locale)))
    lacking, days = sales.holes(lately, stores)
    if lacking:
        texts.append(
            locale.tr("today.store_holes", stores=names_text(lacking, locale), days=days_text([*days], locale))
        )
    if (door := catalog.coverage("traffic").span(stores, study.today)) and door.end < span.end:
        texts.append(locale.tr("today.traffic_end", day=day_text(door.end, locale)))
    return texts


def _days_off(sales: Coverage, span: Period, stores: Stores) -> set[int]:
    """The weekdays on which nothing was sold for weeks on end."""
    weeks = Period.ending(span.end, 7 * _HABIT_WEEKS)
    traded = {day.weekday() for day in sales.days(weeks, stores)}
    return set(range(7)) - traded if span.start <= weeks.start else set()


def _why(study: Study, query: Query, filters: tuple[Filter, ...]) -> Choice:
    others = query.filters_but(*(kept.dimension for kept in filters))
    reading = Reading(intent="diagnosis", query=query.replace(filters=(*filters, *others)))
    return choice(study, study.locale.tr("today.why"), reading)


def _leak(study: Study, query: Query, leak: Leak) -> Concern:
    opens = evidence_choice(study, query, leak).replace(label=study.locale.tr("leaks.evidence"))
    return Concern("leak", loss_text(study, leak, query.period), leak.evidence, leak.amount, opens, leak)


def _odd_days(study: Study, query: Query, leaks: Sequence[Leak]) -> Iterator[Concern]:
    """Days without sales are among the missing imports, and a noted day has its explanation.

    A very high day may be a sale keyed in wrongly, which can still be put right.
    """
    for odd in find_odd_days(study, query):
        is_told = any(_accounts_for(leak, odd) for leak in leaks)
        is_suspect = odd.effect > _SUSPECT_RISE * (odd.anomaly.expected or 0) > 0
        if ((odd.anomaly.kind == "drop" and not is_told) or is_suspect) and not odd.note:
            [finding] = odd_findings(study, query.metric_ids[0], [odd])
            store = Filter(dimension="store", values=(str(odd.anomaly.store),))
            opens = _why(study, query.replace(period=Period.of_day(odd.anomaly.date)), (store,))
            day = brief(study, day_text(odd.anomaly.date, study.locale))
            title = study.locale.tr(f"today.{odd.anomaly.kind}_title", store=odd.anomaly.store, day=day)
            yield Concern("odd_day", title, finding.text, abs(odd.effect), opens)


def _accounts_for(leak: Leak, odd: OddDay) -> bool:
    """One dish that has sold poorly for weeks does not explain a day on which half the trade is missing."""
    day = odd.anomaly
    if (
        leak.kind != "slump"
        or leak.where.get("store", day.store) != day.store
        or not leak.start <= day.date <= leak.end
    ):
        return False
    daily = leak.amount / Period(start=leak.start, end=leak.end).length
    return leak.where.keys() <= {"store"} or daily >= _MOST_OF * abs(odd.effect)


def _stock(study: Study, query: Query, leaks: Sequence[Leak]) -> Iterator[Concern]:
    locale, supply, days = study.locale, Supply.of(study), query.period.until(recent(study).end).length
    now = query.replace(period=Period.of_day(counted_by(study)))
    told = {(leak.where["store"], leak.where["product"]) for leak in leaks if leak.kind == "sold_out" and leak.running}
    rows = [
        row for row in latest_shelves(study, query, supply.running_out) if (row["store"], row["product"]) not in told
    ]
    rows = _not_resupplied(study, query, rows) if rows and study.catalog.snapshot.batches["purchases"] else rows
    out, low = ([row for row in rows if (row["stock"] <= 0) == empty] for empty in (True, False))
    lists: tuple[tuple[Kind, list[Row], int], ...] = (("sold_out", out, days), ("low_stock", low, 1))
    for kind, listed, exposed in lists:
        if listed:
            monthly = sum(row["lost_revenue"] or 0 for row in listed)
            text = locale.tr(
                f"today.{kind}",
                names=names_text((shelf_name(study, row) for row in listed), locale, 2),
                monthly=locale.prose(monthly, "money"),
                days=supply.lead_days,
                day=day_text(date.fromisoformat(min(row["stock_date"] for row in listed)), locale),
            )
            opens = choice(study, locale.tr(f"today.see_{kind}"), topic_reading(study, kind, now))
            title = locale.tr(f"today.{kind}_title", count=len(listed))
            yield Concern(kind, title, text, monthly * exposed / 30, opens)


def _not_resupplied(study: Study, query: Query, rows: list[Row]) -> list[Row]:
    """A low count is no news once a delivery has followed it, or for fresh goods that come every morning."""
    counts = [date.fromisoformat(row["stock_date"]) for row in rows]
    since = Period(start=min(counts) - timedelta(7), end=study.today)
    ledgers = load_ledgers(study.catalog.tables, study.named_stores(query), since)
    own = (ledgers.get((row["store"], row["product"]), Ledger()) for row in rows)
    return [
        row
        for row, counted, ledger in zip(rows, counts, own, strict=True)
        if not (ledger.comes_daily or any(day > counted for day in ledger.deliveries))
    ]
