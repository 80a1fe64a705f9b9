"""Where a period ends up at the pace so far, or at that of another period."""

from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.metrics.descriptions import describe
from storelens.metrics.query import Figure
from storelens.understand.lexing.tokens import Token, Tokens, holds
from storelens.understand.supposing.outcomes import minus, outcome_in, over, times
from storelens.understand.supposing.plain import Plain, is_a_date, length_in
from storelens.understand.supposing.words import ASKING, find, like, refuse, take, take_run, without
from storelens.understand.times.dates import When

_TARGET = "metric:target|verb:attain|verb:miss|metric:target_attainment|metric:target_gap|metric:target_excess"


def is_about_pace(words: Tokens, plain: Plain) -> bool:
    """Whether the target will be met is for the forecast to say."""
    daily = find(words, "basis period|recent* every:day|metric:daily_revenue") and holds(words, "modal")
    said = holds(words, "cue:pace|annual") or daily or find(words, "basis period|recent|it* pace")
    if find(words, "modal|yes_no to money|bare") and not holds(words, "if|ask|what|which|count"):
        return True  # 这个月能不能做到30万
    foreseen = holds(words, _TARGET) and not (holds(words, "ask|what|fast|cue:gap") or holds(plain.ordinary, "if"))
    return bool(said and holds(words, f"{ASKING}|annual|metric|loose") and not foreseen)


def at_that_pace(words: Tokens, plain: Plain) -> Reading:
    calendar = plain.context.calendar
    steps = find(words, "basis period? recent? cue:pace|pace|every:day|metric:daily_revenue") or [[], []]
    without(words, steps[0], *steps[2:])
    yearly = bool(take(words, "annual|every:year"))
    if yearly:
        without(words, *(find(words, "times bare") or ()))
    without(words, [each for each in words if each.text.lower() == "where"])
    take(words, "cue:pace|pace|recent|until|every:day|statistic|streak:always|first:last")
    hoped = take(words, "money|bare")  # 能不能做到30万
    dates = without(words, list(filter(is_a_date, words)))
    whole_unit = next((each.value for each in take_run(words, "all dimension:month|dimension:year")[1:]), "month")
    periods = list(dict.fromkeys(_whole(each, plain) for each in dates if each not in steps[1]))
    base = _whole(steps[1][0], plain) if steps[1] else None
    if yearly and not base:
        base = periods.pop(0) if periods else calendar.unit("month", -1)
    whole = periods[0] if periods else calendar.unit("year" if yearly else whole_unit, 0)
    aimed, as_gap = take(words, _TARGET), bool(take(words, "cue:gap|compare|over"))
    if (
        len(periods) > 1
        or whole.length < 7
        or not (base or calendar.today in whole)
        or (aimed and base not in (None, whole))
    ):
        raise refuse(dates)
    take(words, "share|fast" if aimed else "-")
    if outcome_in(words).way and not aimed:
        raise refuse([plain.anchor])
    implied = () if holds(words, "metric|loose|measure") else ("metric:revenue",)
    reading, query = plain.read([like(plain.anchor, "period", When(base or whole)), *words], *implied)
    own = query.metrics[0]
    known = describe(own, plain.context.catalog.metrics)
    if query.thresholds or not known.adds_up_over("day") or (aimed and own != "revenue"):
        raise refuse([plain.anchor])
    daily: Figure = "daily_revenue" if own == "revenue" else over(own, plain.times("day", query.period))
    figures: list[Figure] = [times(daily, float(whole.length)), daily]
    months = plain.times("month", query.period)
    if base and not months % 1 and whole.length > base.length:
        figures = [times(own, round(length_in("month", whole) / months, 9)), *([own] if yearly else figures)]
    else:
        plain.notes.append(plain.context.locale.tr("understand.pace"))
    if aimed:
        against = [over(figures[0], "target"), minus("target", figures[0])]
        figures = [*(against[::-1] if as_gap else against), figures[0], "target"]
    figures += (minus(figures[0], float(each.value)) for each in hoped)
    ranking = query.ranking and query.ranking.replace(metric=figures[0])
    return reading.replace(query=query.replace(metrics=tuple(figures), ranking=ranking))


def _whole(date: Token, plain: Plain) -> Period:
    """月底 and 年底 stand for the whole month or year that is running."""
    parts, calendar = date.value.parts, plain.context.calendar
    if parts.get("third", parts.get("edge")) == 3 and parts.get("month", calendar.today.month) == calendar.today.month:
        return calendar.unit("year" if parts.get("whole") == "year" or "years" in parts else "month", 0)
    if not date.value.period:
        raise refuse([date])
    period: Period = date.value.period
    return period
