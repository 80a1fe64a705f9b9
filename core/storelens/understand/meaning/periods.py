"""The dates that a question leaves unsaid: its period, its baseline's days, and the step of its trend."""

from dataclasses import replace
from datetime import date, timedelta

from storelens.dates import baselines
from storelens.dates.period import Period
from storelens.facts.schema import Kind
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS
from storelens.metrics.query import Aggregate, Streak, Summary, Threshold
from storelens.metrics.trees import found, nodes
from storelens.understand.context import Context, DoubtError
from storelens.understand.meaning.ask import Ask
from storelens.understand.syntax.periods import UNITS_SHOWN, whole_steps
from storelens.understand.syntax.rules import Scene
from storelens.understand.times.dates import When

_KINDS: dict[object, Kind] = {"stock": "stock", "stock_value": "stock", "visitors": "traffic"}
_KINDS |= dict.fromkeys(("settled", "platform_fees", "commission"), "bills")
_LATEST = ("last_delivery", "latest_price", "last_waste", "last_shift", "last_count")
_MONTHLY = {"target", "target_attainment"}
_PLANNED = {"break_even", "daily_break_even"}
_YEARLY = {"shift", "month", "quarter", "holiday"}
_STEPS = {"week": 7, "month": 31, "quarter": 92}


def with_period(ask: Ask, scene: Scene) -> Ask:
    context = scene.context
    today, period = context.calendar.today, ask.period
    if ask.run:
        period = whole_steps(period, ask.run[0], context) if period else None
        if not period or _is_too_short(period, ask.run, context):
            period = _run_up_to(period or (ask.ending.period if ask.ending else None), ask.run, context)
    elif ask.ending and ask.ending.period:
        end = ask.ending.period.end
        start = date(end.year, end.month if ask.ending.parts.keys() == {"day"} else 1, 1)
        period = period.until(end) if period else Period(start=start, end=end)
    elif dated := [side.period for side in ask.sides if side.period]:
        period = period or Period(start=min(each.start for each in dated), end=max(each.end for each in dated))
    elif not period:
        if ask.shift:
            raise DoubtError("same_as_when")
        period = _default(ask, scene)
        ask = replace(ask, options=ask.options | {"default_period": 1}) if ask.topic else ask
    if ask.figures == ("target",) and ask.when and ask.when.parts.keys() == {"month"} and not ask.when.until:
        coming = context.calendar.resolve(ask.when.parts, after=today)
        period = coming if coming and context.catalog.coverage("targets").any_in(coming, None) else period
    if "month" in ask.groups and not _MONTHLY.isdisjoint(ask.figures) and context.all_time().end <= period.end <= today:
        period = Period(start=period.start, end=Period.of_month(period.end).end)  # It keeps its whole target.
    if ask.shift and period.start > context.all_time().start:
        period = baseline_of(ask.shift, period.until(today), ())
    return _in_whole_steps(_in_steps(replace(ask, period=period), period, context), scene)


def _in_whole_steps(ask: Ask, scene: Scene) -> Ask:
    """A month that is not over would be the worst, fall short of any limit, and end any run."""
    assert ask.period
    context, known = scene.context, scene.context.catalog.metrics.get(str(ask.figures[0]))
    runs = [each.over[0] for each in found(ask.figures, Summary) if isinstance(each.figure, Streak)]
    low = any(pick.direction in ("low", "worst") and not pick.aspect for pick in ask.picks)
    low = low or any(each.operator[0] == "<" and each.value != 0 for each in found(ask.tests, Threshold))
    sums = not known or known.additive or known.id in _MONTHLY
    picked = ask.focus if low and sums and not (ask.baselines or scene.has("cue:earliest|total:running")) else ()
    unit = next(
        (each for each in (*runs, *(ask.groups if scene.has("cue:whole_steps") else picked)) if each in _STEPS), ""
    )
    whole = whole_steps(ask.period, unit, context) if unit else ask.period
    if count := ask.when and ask.when.parts.get(f"back_{unit}s"):
        whole = _run_up_to(None, (unit, count), context)
    if whole == ask.period or (not runs and context.calendar.unit(unit, 0, whole.start).end == whole.end):
        return ask
    note = context.locale.tr(f"understand.whole_{unit}s")
    return replace(ask, period=whole, notes=(*ask.notes, note) if whole.end < ask.period.end else ask.notes)


def _is_too_short(period: Period, run: tuple[str, int], context: Context) -> bool:
    unit, count = run
    return context.calendar.unit(unit, count - 1, period.start).start > period.end


def _run_up_to(ending: Period | None, run: tuple[str, int], context: Context) -> Period:
    """The last whole days, weeks or months."""
    (unit, count), calendar = run, context.calendar
    last = min(ending.end, context.all_time().end) if ending else context.all_time().end
    final = calendar.unit(unit, -1, last + timedelta(1))
    return Period(start=calendar.unit(unit, 1 - count, final.start).start, end=final.end)


def _default(ask: Ask, scene: Scene) -> Period:
    """A recent one with data."""
    context = scene.context
    calendar, today, used = context.calendar, context.calendar.today, set(nodes((ask.figures, ask.tests)))
    kind = _KINDS.get(ask.figures[0], "sales")
    ever = context.all_time(kind)
    last = ever.end
    wanted = ask.topic.period if ask.topic else "next_7_days" if ask.intent == "forecast" else ""
    lately = scene.has("fig") or (scene.has("recent") and not scene.has("total"))
    if ask.counted and ask.focus == ("member",) and not (ask.tests or ask.filters or lately):
        return ever
    if (
        {"year", "cohort"} & set(ask.groups)
        or scene.has("cue:earliest|cue:latest")
        or (scene.has("total|cue:reached") and ask.tests and "day" in ask.focus)
        or any(each.over != ("day",) for each in found(ask.figures, Summary) if isinstance(each.figure, Streak))
        or "days_away" in used
        or any(map(is_a_date, used))
    ):
        return ever
    if "member" in ask.focus and scene.has("filler:=过") and not scene.has("recent"):
        return ever  # 买过…的会员
    if wanted in ("today", "next_month"):
        return Period.of_day(today) if wanted == "today" else calendar.unit("month", 1)
    if wanted.startswith("next_"):
        return Period.ending(today + timedelta(7), 7)
    if wanted == "latest" or (kind == "stock" and not wanted and not set(ask.groups) & set(CALENDAR_DIMENSIONS)):
        return Period.of_day(last)
    if unit := "year" if scene.has("cue:so_far") else _unit_implied(ask):
        return calendar.unit(unit, 0, last)
    if unit := next((each for each in ask.groups if each in UNITS_SHOWN), ""):
        return Period(start=calendar.unit(unit, 1 - UNITS_SHOWN[unit], last).start, end=last)
    if wanted == "this_month" or scene.has("cue:pace") or _MONTHLY & used or context.catalog.grain == "month":
        return Period.of_month(today if wanted else last)
    metrics = (context.catalog.metrics.get(each) for each in found((ask.figures, ask.tests), str))
    wanted = "last_month" if not wanted and any(each and each.runs_between_counts for each in metrics) else wanted
    if wanted in ("last_week", "last_month") or _PLANNED & used or scene.has("cue:if"):
        return calendar.unit(wanted.removeprefix("last_") or "month", -1, last + timedelta(1))
    if steps := [each.over[0] for each in found(ask.figures, Summary) if each.over[0] in UNITS_SHOWN]:
        return _run_up_to(None, (steps[0], UNITS_SHOWN[steps[0]]), context)  # 平均每月
    days = wanted.removeprefix("last_").removesuffix("_days")
    # In whole weeks, no weekday counts more often than another.
    usual = 28 if "weekday" in ask.groups else 30
    return Period.ending(last, int(days) if days.isdigit() and 0 < int(days) < 4000 else usual)


def is_a_date(node: object) -> bool:
    """Or the price of the latest date, which is looked for in all the data too."""
    return node in _LATEST or (isinstance(node, Aggregate) and node.column == "day" and node.statistic != "count")


def _unit_implied(ask: Ask) -> str:
    """比上个月多多少 is about this month."""
    for wanted in ask.baselines:
        if isinstance(wanted, When) and wanted.period and wanted.period.unit:
            return wanted.period.unit
        if isinstance(wanted, str) and wanted in _STEPS and not set(ask.groups) & set(CALENDAR_DIMENSIONS):
            return str(wanted)
    return ""


def _in_steps(ask: Ask, period: Period, context: Context) -> Ask:
    """Eight weeks cannot be set against the week before them, so "week on week" is of each week."""
    if set(ask.groups) & set(CALENDAR_DIMENSIONS):
        return ask
    if step := next((step for step, days in _STEPS.items() if step in ask.baselines and period.length > days), ""):
        return ask.grouped(step)
    return ask.grouped(_grain(period, context)) if ask.intent == "trend" and "hour" not in ask.groups else ask


def _grain(period: Period, context: Context) -> str:
    days = period.until(context.calendar.today).length
    if days == 1 and context.catalog.has_time:
        return "hour"
    coarse = context.catalog.grain
    return "month" if days > 120 or coarse == "month" else "week" if days > 62 or coarse == "week" else "day"


def baseline_of(wanted: str | When, period: Period, groups: tuple[str, ...]) -> Period:
    if isinstance(wanted, When):
        assert wanted.period
        # 10月比去年 means last October, and 昨天比上周 the same day of it.
        unit = next((each for each in ("year", "month", "week") if wanted.parts == {f"{each}s": -1}), "")
        if unit and period.unit != unit and (period.length < wanted.period.length or unit in groups):
            return baseline_of(unit, period, groups)
        years = period.start.year - wanted.period.start.year
        if (
            wanted.parts.keys() == {"year"}
            and period.unit != "year"
            and years > 0
            and period.end.year == period.start.year
        ):
            return baselines.months_earlier(period, 12 * years)  # July to November against 2025
        if wanted.period == period:  # November against last November
            return baselines.year_earlier(period) if wanted.parts.keys() & _YEARLY else baselines.previous(period)
        return wanted.period
    if wanted == "previous":
        # In a table by month, each month is set against the one before it.
        wanted = next((each for each in groups if each in CALENDAR_DIMENSIONS), wanted)
    if wanted == "year":
        return baselines.year_earlier(period)
    if wanted in ("month", "quarter"):
        return baselines.months_earlier(period, 1 if wanted == "month" else 3)
    if wanted in ("day", "week"):
        return baselines.shifted(period, -1 if wanted == "day" else -7)
    return baselines.previous(period)
