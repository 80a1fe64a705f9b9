"""Figures that are worked out of the one that a question names: its running total, its pace, a ratio or a gap."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from storelens.dates.period import Period
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Arithmetic,
    Baseline,
    Change,
    Figure,
    Filter,
    Query,
    Scoped,
    Share,
    Side,
    Summary,
    Threshold,
    Total,
    Window,
)
from storelens.metrics.trees import dimensions_in, filled, found, rewritten
from storelens.understand.context import DoubtError
from storelens.understand.meaning.ask import ANALYSES, Ask
from storelens.understand.meaning.figures import is_percent
from storelens.understand.syntax.figures import average_of
from storelens.understand.syntax.phrases import MAIN, SOLD, Average, Pick
from storelens.understand.syntax.rules import Scene
from storelens.understand.times.dates import When

_USUAL_DAYS = 28
_NAMED = {"month", "quarter", "half"}
_OUTLAYS = ("cost", "expenses", "discount", "refunds", "purchases", "waste", "labour_cost", "platform_fees")
_DAY_DIMENSIONS = (*CALENDAR_DIMENSIONS, "weekday")
# A store's or a cashier's day with no sale is a day off.
_AT_WORK = (*STORE_DIMENSIONS, *_DAY_DIMENSIONS, "staff")


def against_usual(ask: Ask, scene: Scene) -> Ask:
    """平时 is the mean of the same weekdays in the four weeks before."""
    spans = [side.period for side in ask.sides if side.period]
    if len(spans) == 2 and spans[1] == Period.ending(spans[0].start - timedelta(1), _USUAL_DAYS) and ask.continues:
        return replace(ask, figures=_daily(ask.figures))  # 毛利呢
    if "usual" not in ask.baselines:
        return ask
    assert ask.period
    if ask.sides or len(ask.baselines) > 1 or ask.topic or not set(ask.focus).isdisjoint(_DAY_DIMENSIONS):
        raise DoubtError("one_at_a_time", *scene.find("against|noun:picked|where:listed"))
    period = ask.period.until(scene.context.all_time().end)
    before = Period.ending(period.start - timedelta(1), _USUAL_DAYS)
    if ask.intent in ANALYSES:
        return replace(ask, baselines=("week",) if period.length <= 7 else ("previous",))
    days = tuple(sorted({day.isoweekday() for day in period.days()}))
    same_days = (Filter(dimension="weekday", values=days),) if len(days) < 7 else ()
    ask = replace(ask, baselines=(), notes=(*ask.notes, scene.context.locale.tr("understand.usual")))
    if ask.picks or ask.tests:  # 哪些店比平时低
        (own,) = _daily(filled(ask.figures[:1], {SOLD: "revenue"}))
        return _by_the_gap(
            replace(ask, period=period), own, Scoped(figure=own, period=before, filters=same_days), scene
        )
    sides = (Side(period=period), Side(period=before, filters=same_days))
    return replace(ask, figures=_daily(ask.figures), sides=sides, groups=(*ask.groups, PART), compared=(PART,))


def _daily(figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
    means = (each == "daily_revenue" or isinstance(each, Summary) for each in figures)
    return tuple(
        each if mean else average_of(each, Average("mean", ("day",))) for each, mean in zip(figures, means, strict=True)
    )


def _by_the_gap(ask: Ask, own: Figure, other: Figure, scene: Scene) -> Ask:
    """What was to be tested or ranked by its change is so by the gap between two figures."""
    gap = Arithmetic(operator="-", left=own, right=other)
    rate, dated = Arithmetic(operator="/", left=gap, right=other), scene.has("cue:earliest|cue:latest")
    picks = (
        each if dated else replace(each, shown=(rate if each.aspect == "rate" else gap,), aspect="")
        for each in ask.picks
    )
    tests = rewritten(ask.tests, lambda node: (rate if node.rate else gap) if isinstance(node, Change) else node)
    return replace(ask, figures=(gap, own, other), tests=tests, picks=tuple(picks), moves=())


def between_means(ask: Ask, scene: Scene) -> Ask:
    """本月日均比10月: a mean needs no equal number of days, so the named period counts whole, as 去年全年 does."""
    daily = (each == "daily_revenue" or (isinstance(each, Summary) and each.over == ("day",)) for each in ask.figures)
    ratios = (getattr(scene.context.catalog.metrics.get(str(each)), "is_ratio", False) for each in ask.figures)
    match ask.baselines:
        case (When(parts=parts),) if ask.period and parts.keys() & _NAMED and not ask.intent and all(ratios):
            if set(ask.groups).isdisjoint(CALENDAR_DIMENSIONS) and "target_attainment" not in ask.figures:
                return replace(ask, period=ask.period.until(scene.context.all_time().end))
        case (When(period=Period() as before, parts=parts),) if ask.period and not (ask.groups or ask.intent):
            uneven = ask.period.end > scene.context.all_time().end or "day" in dimensions_in(ask.filters)
            if uneven and ("whole" in parts or all(daily)):
                sides = (Side(period=ask.period), Side(period=before))
                whole = Period(start=min(before.start, ask.period.start), end=ask.period.end)
                return replace(ask, period=whole, baselines=(), sides=sides, groups=(PART,), compared=(PART,))
    return ask


def over_trading_days(ask: Ask, scene: Scene) -> Ask:
    """A slow seller's mean over the days on which it sold is too high, so that over all trading days comes first."""
    narrowing = tuple(name for each in ask.filters for name in each.dimensions if name not in _AT_WORK)
    over = tuple(dict.fromkeys((*narrowing, *(each for each in ask.groups if each in (*PRODUCT_DIMENSIONS, "hour")))))
    sums = {each: summed for each in ask.figures if (summed := _daily_sum(each, scene))}
    by_days = all(name in _DAY_DIMENSIONS for side in ask.sides for each in side.filters for name in each.dimensions)
    if not (over and sums and ask.period and by_days) or ask.topic or "expense_type" in over:
        return ask
    days = Total(figure="trading_days", over=over)
    counted = Query(
        metrics=("trading_days", days), period=ask.period, filters=ask.filters, group_by=ask.groups, sides=ask.sides
    )
    if all(len({row[key] for key in row if key not in ask.groups}) == 1 for row in scene.context.run(counted)):
        return ask
    meant = {each: Arithmetic(operator="/", left=summed, right=days) for each, summed in sums.items()}
    changed = ask.rewritten(lambda node: meant.get(node, node) if isinstance(node, Summary | str) else node)
    notes = (*ask.notes, scene.context.locale.tr("understand.unsold_days"))
    return replace(changed, figures=(*meant.values(), *ask.figures), notes=notes)


def with_closed_days(ask: Ask, _: Scene) -> Ask:
    """The rent runs on when a store is shut, so the mean of its trading days' profits is too high."""
    daily = Summary(statistic="mean", figure="net_profit", over=("day",))
    if ask.sides or ask.kept(*_DAY_DIMENSIONS) or not set(ask.groups).isdisjoint(_DAY_DIMENSIONS):
        return ask
    whole = Arithmetic(operator="/", left="net_profit", right="trading_days")
    return ask.rewritten(lambda node: whole if node == daily else node)


def over_whole_weeks(ask: Ask, scene: Scene) -> Ask:
    """The last four weeks touch five calendar ones, whose mean is too low. A week is seven of the period's days."""
    period = ask.period and ask.period.until(scene.context.all_time().end)
    if not period or "week" in ask.groups or ask.baselines or ask.sides or period.length < 7:
        return ask
    if scene.context.calendar.unit("week", 0, period.start).start == period.start and not period.length % 7:
        return ask

    def weekly(node: Any) -> Any:
        match node:
            case Summary(statistic="mean", figure=str(metric), over=("week",), thresholds=()):
                known = scene.context.catalog.metrics.get(metric)
                if known and known.additive:
                    return Arithmetic(operator="/", left=metric, right=round(period.length / 7, 6))
        return node

    figures = rewritten(ask.figures, weekly)
    note = scene.context.locale.tr("understand.by_week", weeks=f"{period.length / 7:.3g}")
    return ask if figures == ask.figures else replace(ask, figures=figures, notes=(*ask.notes, note))


def _daily_sum(figure: Figure, scene: Scene) -> str | None:
    match figure:
        case "daily_revenue":
            return "revenue"
        case Summary(statistic="mean", figure=str(metric), over=("day",), thresholds=()):
            known = scene.context.catalog.metrics.get(metric)
            return metric if known and known.additive else None
    return None


def along_time(ask: Ask, scene: Scene) -> Ask:
    """A running total or a moving mean is taken along the grouped days, weeks or months."""
    if (
        scene.has("total:=runningtotal|total:=running|total:=cumulative|total:=cumulatively")
        and ask.period
        and set(ask.groups).isdisjoint(CALENDAR_DIMENSIONS)
    ):
        ask = ask.grouped("day" if ask.period.length <= 62 else "month")
    window, main = ask.along, "revenue" if ask.figures[0] == SOLD else ask.figures[0]
    if any(each in CALENDAR_DIMENSIONS for each in ask.groups) and (
        scene.has("total:running") or _piles_up(ask, scene)
    ):
        window = Window(function="running", figure=MAIN)
    if not window and main == "target_attainment" and ask.focus == ("day",) and ask.tests and not scene.has("many"):
        return _until_the_target(ask) if not ask.counted else ask
    if not window:
        return ask
    along = window.replace(figure=main)
    tests = tuple(each.replace(metric=along) if isinstance(each, Threshold) else each for each in ask.tests)
    match ask.baselines, ask.tests:
        case (When(period=Period() as before),), (Threshold(metric=Change(), operator=">"),):  # 哪天超过去年全年
            whole = Total(figure=Scoped(figure=main, period=before), over=ask.groups[-1:])
            tests, ask = (
                (Threshold(metric=along, operator=">", value=whole),),
                replace(ask, baselines=()).showing(whole),
            )
    first = (Pick("low", (along,), limit=1),) if tests and window.function == "running" else ()
    picks = tuple(replace(each, shown=(along,)) for each in ask.picks) or first
    return replace(ask, figures=(along, *ask.figures), tests=tests, picks=picks)


def _piles_up(ask: Ask, scene: Scene) -> bool:
    """哪天破的50万 is about the running total, if no single day comes near that."""
    match ask.tests:
        case (Threshold(metric=str(metric), operator=">" | ">=", value=float(limit)),) if ask.period:
            metric = "revenue" if metric in (SOLD, MAIN) else metric
            known = scene.context.catalog.metrics.get(metric)
            if (
                ask.groups == ("day",)
                and known
                and known.additive
                and not (ask.counted or scene.has("many|noun:plural|cue:latest|cue:stepped"))
            ):
                best = Summary(statistic="max", figure=metric, over=("day",))
                rows = scene.context.run(Query(metrics=(best,), period=ask.period, filters=ask.filters))
                return any(value and value * 3 < limit for row in rows for value in row.values())
    return False


def _until_the_target(ask: Ask) -> Ask:
    """哪天完成的目标 is the first day on which the running total passed it."""
    so_far, target = Window(function="running", figure="revenue"), Total(figure="target", over=("day",))
    reached = Threshold(metric=so_far, operator=">=", value=target)
    return replace(ask, figures=(so_far, target), tests=(reached,), picks=(Pick("low", (so_far,), limit=1),))


def at_this_pace(ask: Ask, scene: Scene) -> Ask:
    """照现在的日均，整个月能做到多少 is the mean day so far, times all the days."""
    period, today = ask.period, scene.context.calendar.today
    if not scene.has("cue:pace") or ask.topic or ask.intent or not (period and period.start <= today <= period.end):
        return ask
    own = ask.figures[0]
    if ask.tests or is_percent(own, scene):
        raise DoubtError("not_followed", *scene.find("cue:pace"))
    daily = own if isinstance(own, Summary) or own == "daily_revenue" else average_of(own, Average("mean", ("day",)))
    whole = Arithmetic(operator="*", left=daily, right=float(period.length))
    return replace(ask, figures=(whole, daily), notes=(*ask.notes, scene.context.locale.tr("understand.pace")))


def between_members(ask: Ask, scene: Scene) -> Ask:
    """In 哪些菜A店比B店卖得多, what is more is more than at the other store, and not than before."""
    changing = found(ask.tests, Change) or any(pick.aspect for pick in ask.picks)
    if not (changing and ask.compared and scene.has("cue:comparing") and not ask.baselines):
        return ask
    main = "units" if ask.figures[0] == SOLD and "product" in ask.focus else filled(ask.figures[0], {SOLD: "revenue"})
    if len(sides := _each_side(ask, main)) != 2 or set(ask.focus) & set(ask.compared):
        return ask
    filters = tuple(each for each in ask.filters if each not in ask.kept(*ask.compared))
    return _by_the_gap(replace(ask, filters=filters, compared=(), sides=()), sides[0], sides[1], scene)


def as_ratio(ask: Ask, scene: Scene) -> Ask:
    """外卖是堂食的几倍 and A比B高百分之多少 ask for one figure, which is worked out of the two."""
    if scene.has("cue:both_ends"):
        return ask
    ratio, main = scene.has("cue:ratio"), "revenue" if ask.figures[0] == SOLD else ask.figures[0]
    of_another = len(ask.figures) == 2 and not (ask.compared or ask.baselines or ask.picks or ask.tests)
    ratio = ratio or (of_another and scene.has("fast") and not any(_is_a_rate(each, scene) for each in ask.figures))
    if not (
        ratio or (scene.has("fast") and ask.compared and not (ask.baselines or ask.picks or found(ask.figures, Share)))
    ):
        return ask
    if ask.baselines and not ask.compared:
        return replace(ask, figures=(Arithmetic(operator="/", left=main, right=Baseline(figure=main)), *ask.figures))
    named, operands = ask.kept(*ask.compared), _each_side(ask, main) or ask.figures
    if len(operands) != 2:
        raise DoubtError("not_followed", *scene.find("cue:ratio|fast"))
    if not ratio and is_percent(main, scene):
        return ask  # The gap between two rates shows in their rows.
    left = (
        operands[0]
        if ratio or not scene.has("cue:comparing")
        else Arithmetic(operator="-", left=operands[0], right=operands[1])
    )
    return replace(
        ask,
        figures=(Arithmetic(operator="/", left=left, right=operands[1]), *operands),
        filters=tuple(each for each in ask.filters if each not in named),
        groups=tuple(each for each in ask.groups if each not in ask.compared),
        compared=(),
        sides=(),
    )


def _is_a_rate(figure: Figure, scene: Scene) -> bool:
    return is_percent(figure, scene) or not isinstance(figure, str)


def _each_side(ask: Ask, figure: Figure) -> tuple[Scoped, ...]:
    named = (
        Side(filters=(each.replace(values=(value,)),)) for each in ask.kept(*ask.compared) for value in each.values
    )
    return tuple(Scoped(figure=figure, filters=each.filters, period=each.period) for each in ask.sides or named)


def with_sum(ask: Ask, scene: Scene) -> Ask:
    """推广费加上优惠一共多少"""
    known = [scene.context.catalog.metrics.get(str(each)) for each in ask.figures]
    linked = any("plus" in word.tags or "adding" in word.tags for word in scene.words)
    if len(known) != 2 or ask.continues or not (scene.has("total:sum") or (linked and scene.has("total"))):
        return ask
    if not all(each and each.id in _OUTLAYS for each in known):
        return ask
    return replace(ask, figures=(Arithmetic(operator="+", left=ask.figures[0], right=ask.figures[1]), *ask.figures))


def with_gap(ask: Ask, scene: Scene) -> Ask:
    """差多少 asks for the difference itself: from the target, between two figures, or from the second of two rows."""
    if not (scene.has("cue:gap") or (scene.has("cue:comparing") and scene.has("cue:how_much"))):
        return ask
    main = "revenue" if ask.figures[0] == SOLD else ask.figures[0]
    if ask.topic or ask.intent or ask.baselines or scene.has("cue:ratio|cue:both_ends"):
        return ask
    if scene.has("apart|cue:apart") and not scene.has("cue:gap"):
        return ask
    if scene.has("cue:to_leader") and ask.focus:
        best = Total(figure=Summary(statistic="max", figure=main, over=ask.focus), over=ask.focus)
        return ask.showing(Arithmetic(operator="-", left=best, right=main))
    if main in ("target_attainment", "target"):
        return ask.showing("revenue", "target", Arithmetic(operator="-", left="target", right="revenue"))
    if len(sides := _each_side(ask, main)) == 2 and len(ask.compared) == 1:
        return ask.showing(Arithmetic(operator="-", left=main, right=Total(figure=sides[1], over=ask.compared)))
    if len(ask.figures) == 2 and not ask.compared and SOLD not in ask.figures:
        return replace(ask, figures=(Arithmetic(operator="-", left=main, right=ask.figures[1]), *ask.figures))
    return ask
