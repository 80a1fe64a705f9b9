"""The outlook for a query's period: what has happened of it, and a forecast of the rest."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate

from storelens.analysis.day_notes import DayNotes
from storelens.analysis.forecast.errors import NoForecastError
from storelens.analysis.forecast.series import HISTORY_DAYS, Estimate, Forecast, forecast_series
from storelens.analysis.grouping import Group, group_of, grouped
from storelens.analysis.study import Study
from storelens.dates.period import Period
from storelens.metrics.coverage import Coverage
from storelens.metrics.dimensions import STORE_DIMENSIONS
from storelens.metrics.query import Query
from storelens.text.errors import UserError

_MOST_GROUPS = 60
# A store without sales for so many days at an end of the history has shut, or had yet to open.
_SHUT_AFTER, _OPENED_AFTER = 31, 7


@dataclass(frozen=True)
class Outlook:
    history: dict[date, float]
    actual: dict[date, float]
    forecast: Forecast
    # Coming days with a note of a kind that the history has no example of.
    unlearned: list[date]

    @property
    def total(self) -> Estimate:
        done = sum(self.actual.values())
        return Estimate(done, done, done) + self.forecast.total


def outlooks(study: Study, query: Query) -> dict[Group, Outlook]:
    """Of the query's first metric. A group that cannot be forecast is left out; if none can, the error says why."""
    if study.catalog.grain in ("week", "month"):
        raise NoForecastError("forecast.not_daily")
    # Today's sales, if any are in, are those of an unfinished day.
    past = query.replace(period=Period.ending(study.today - timedelta(1), HISTORY_DAYS))
    histories, stores = _histories(study, past), _stores(study, past)
    if len(histories) > _MOST_GROUPS:
        raise NoForecastError("forecast.too_many", count=len(histories), most=_MOST_GROUPS)
    found, refusal = {}, NoForecastError("forecast.no_history")
    for group, history in histories.items():
        study.job.check()
        try:
            found[group] = _outlook(study, query, history, stores.get(_places(query, group), {}))
        except NoForecastError as error:
            refusal = error
    if not found:
        raise refusal
    if left_out := [" · ".join(map(str, group)) for group in histories if group not in found]:
        study.job.notices.append(UserError("forecast.left_out", names=study.locale.join(left_out)))
    return found


def _histories(study: Study, past: Query) -> dict[Group, dict[date, float]]:
    metric, histories = past.metric_ids[0], defaultdict[Group, dict[date, float]](dict)
    daily = Query(metrics=(metric,), period=past.period, filters=past.filters, group_by=(*past.group_by, "day"))
    for row in study.run(daily).rows:
        if row[metric] is not None:
            histories[group_of(row, past.group_by)][date.fromisoformat(row["day"])] = row[metric]
    return histories


def _stores(study: Study, past: Query) -> dict[Group, dict[str, float]]:
    """Each place's stores, with their trade over the history."""
    places = tuple(each for each in past.group_by if each in STORE_DIMENSIONS)
    filters = past.filters_on(*STORE_DIMENSIONS)
    by = tuple(dict.fromkeys([*places, "store"]))
    metric = "visitors" if past.metric_ids[0] == "visitors" else "revenue"
    rows = study.rows(Query(metrics=(metric,), period=past.period, filters=filters, group_by=by))
    return {place: {row["store"]: row[metric] for row in each} for place, each in grouped(rows, places).items()}


def _places(query: Query, group: Group) -> Group:
    return tuple(member for name, member in zip(query.group_by, group, strict=True) if name in STORE_DIMENSIONS)


def _outlook(study: Study, query: Query, values: dict[date, float], trade: dict[str, float]) -> Outlook:
    metric, stores = study.metric(query.metric_ids[0]), list(trade)
    coverage = study.catalog.coverage_of(metric.id)
    known = Period(start=min(values), end=study.today - timedelta(1))
    history = values
    if metric.additive and not {*query.dimensions} <= {*STORE_DIMENSIONS}:
        # A product that sold nothing on a trading day sold zero; the store was not shut.
        history = dict.fromkeys(coverage.days(known, stores), 0.0) | values
    last = max(history)
    if last >= query.period.end:
        raise NoForecastError("forecast.already_over")
    notes, closures = _notes(study, Period(start=known.start, end=query.period.end), stores)
    coming = Period(start=max(query.period.start, last + timedelta(1)), end=query.period.end)
    learned = {label for day, label in notes.items() if day in history}
    alike = _at_present_size(history, trade, coverage) if metric.additive and len(stores) > 1 else history
    return Outlook(
        history=history,
        actual={day: history[day] for day in query.period.days() if day in history},
        forecast=forecast_series(alike, coming, notes | _unreported(coverage, last, stores), closures, study.country),
        unlearned=[day for day in coming.days() if day in notes and notes[day] not in learned and day not in closures],
    )


def _at_present_size(history: dict[date, float], trade: dict[str, float], coverage: Coverage) -> dict[date, float]:
    """Each day as if the present stores had traded on it, or a new store would be taken for a passing boom."""
    known = Period(start=min(history), end=max(history))
    steps = defaultdict[date, float](float)
    for store, total in trade.items():
        if (days := coverage.days(known, [store])) and total > 0:
            last = days[-1] if (known.end - days[-1]).days > _SHUT_AFTER else known.end
            first = days[0] if (days[0] - known.start).days > _OPENED_AFTER else known.start
            steps[first] += total / len(days)
            steps[last + timedelta(1)] -= total / len(days)
    size = dict(zip(known.days(), accumulate(steps[day] for day in known.days()), strict=True))
    return {day: value * size[known.end] / size[day] if size[day] > 1e-6 else value for day, value in history.items()}


def _notes(study: Study, period: Period, stores: list[str]) -> tuple[dict[date, str], set[date]]:
    """A label for each noted day, under which the model measures its effect, and the days of closure."""
    labels, shut = {}, defaultdict[date, set[str]](set)
    for note in DayNotes(study.workspace).between(period, stores):
        for day in note.period.days():
            labels[day] = f"{note.kind} {note.store if len(stores) > 1 else ''}"
            if note.kind == "closed":
                shut[day].update([note.store] if note.store else stores)
    return labels, {day for day, closed in shut.items() if closed >= set(stores)}


def _unreported(coverage: Coverage, last: date, stores: list[str]) -> dict[date, str]:
    """The latest days, while they lack a store that traded a week before: its file may simply be late."""

    def trading(day: date) -> set[str]:
        return set(coverage.stores_in(Period.of_day(day), stores))

    labels = {}
    for day in (last - timedelta(back) for back in range(7)):
        if not (absent := trading(day - timedelta(7)) - trading(day)):
            break
        labels[day] = " ".join(sorted(absent))
    return labels
