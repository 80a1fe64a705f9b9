"""Periods that lean on an earlier one: by spelling it out, by giving its length, or by leaving its month unsaid."""

from dataclasses import replace
from datetime import date, timedelta

from storelens.dates.baselines import shifted, year_earlier
from storelens.dates.period import Period
from storelens.metrics.query import Filter, Query
from storelens.understand.context import Context
from storelens.understand.lexing.names import promotion_columns
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.times.calendar import NARROWERS, Calendar
from storelens.understand.times.dates import When, when_of
from storelens.understand.times.parts import WEEKDAY_PARTS, chain_of, completed, inheriting, is_anchored

_BREAK = "comma|stop|gap"
_DAYS = [("unit", "things"), ("dimension", "day")]
_LINKS = "and|than|compare|comma|period"
_SILENT = "filler|gloss|follow:particle|only"
# No promotion that is named together with its dates runs for longer.
_LONGEST_OFFER = 21


def with_dates_settled(tokens: Tokens, context: Context) -> Tokens:
    said = [token.value for token in tokens if token.kind == "period"]
    if len(said) < 2 and not (holds(tokens, "number") or any(each.until for each in said) or holds(tokens, "than")):
        return tokens
    tokens = _with_offers_dated([replace(token) for token in tokens], context)
    tokens = _without_occasion(tokens, context)
    dates = [each for each in tokens if each.kind == "period" and each.value.period and not each.value.weekdays]
    for at, later in enumerate(dates):
        if (stepped := _stepped_back(later, dates[:at], tokens, context.calendar)).period:
            later.value = stepped
        for earlier in (each for each in dates[:at] if each in tokens):
            if exact := _spelled_out(earlier, later, tokens, context.calendar):
                earlier.value, tokens = exact, _without(later, tokens)
                break
        else:
            hosts = [each.value for each in dates[:at] if each in tokens]
            before = [each for each in tokens[: tokens.index(later)] if each.kind != "filler"][-1:]
            ranked = "counted" in later.value.tags and not holds(before, _LINKS)  # 营业额前三天
            later.value = _within(later.value, hosts[-1], context.calendar) if hosts and not ranked else later.value
    return _without_lengths(tokens, context)


def _stepped_back(date: Token, earlier: Tokens, tokens: Tokens, calendar: Calendar) -> When:
    """In 双11比上一个周三, the Wednesday is the one before that day. "On last December so far" is that month whole."""
    when: When = date.value
    if not holds([each for each in tokens[: tokens.index(date)] if each.kind != "filler"][-1:], "than|compare|and"):
        return when
    if not earlier:
        return when_of(calendar, when.parts) if date.text.lower().endswith(" so far") else when
    day = {name: value for name, value in when.parts.items() if name in WEEKDAY_PARTS}
    if not (day and date.text.lower().startswith(("上一个", "前一个", "the previous"))):
        return when
    return When(calendar.resolve(day, before=earlier[-1].value.period.start - timedelta(1)), when.parts)


def _without_occasion(tokens: Tokens, context: Context) -> Tokens:
    """In "Did sales dip after Double 11? Nov 12-15 vs Nov 5-8", the last two periods say all there is to it."""
    words = [token for token in tokens if token.kind != "filler"]
    links = (at for at in range(1, len(words) - 1) if matches(words[at], "than|compare"))
    if not (at := next((at for at in links if words[at - 1].kind == words[at + 1].kind == "period"), 0)):
        return tokens
    end = max((each.start for each in words[:at] if matches(each, _BREAK)), default=0)
    offers = promotion_columns(context.catalog)
    for at, word in enumerate(each for each in words if each.start < end):
        beside = [each for each in words[max(at - 1, 0) : at + 2] if matches(each, "after|afterwards")]
        if (word.kind == "name" and word.value[0].dimension in offers) or (word.kind == "period" and beside):
            return [token for token in tokens if token is not word and token not in beside]
    return tokens


def _spelled_out(wide: Token, narrow: Token, tokens: Tokens, calendar: Calendar) -> When | None:
    """11月上旬，即1日到10日; "this summer (June to August)"; 夏天卖了多少，5月到9月."""
    words = [token for token in tokens if not matches(token, _SILENT)]
    first, last = words.index(wide), words.index(narrow)
    beside = all(matches(token, f"{_BREAK}|number|unit|dimension:day") for token in words[first + 1 : last])
    alone = matches(words[last - 1], "comma") and all(matches(each, _BREAK) for each in words[last + 1 : last + 2])
    listed = (holds(tokens, "apart|follow:correct") or last == first + 1) and not narrow.value.until
    if not (beside or alone) or listed or holds(words[first - 1 : first], "exclude|widen") or not narrow.value.parts:
        return None
    whole, when = wide.value.period, narrow.value
    if not is_anchored(when.parts):
        when = _within(when, wide.value, calendar)
        again = (
            when_of(calendar, when.parts, when.until, after=day) for day in (whole.start, whole.start - timedelta(92))
        )
        when = next((each for each in again if each.period and _shared_days(whole, each.period)), when)
    elif not when.until and when.period != whole:
        return None  # 今年，上个月，本周
    own, shared = when.period, _shared_days(whole, when.period)
    if (own.start, own.end) == (whole.start, whole.end):
        return wide.value  # type: ignore[no-any-return]
    if 2 * shared >= max(own.length, whole.length) and when.until:
        return when  # type: ignore[no-any-return]
    part = holds(tokens, "share|than|compare|which") and 4 * shared < whole.length and not when.until
    return when if shared == own.length and not (part or (holds(tokens, "share") and whole.unit)) else None


def _shared_days(one: Period, other: Period) -> int:
    return max((min(one.end, other.end) - max(one.start, other.start)).days + 1, 0)


def _within(when: When, host: When, calendar: Calendar) -> When:
    """After 10月1到7号, 8号到月底 is in October too."""
    assert host.period
    assert when.period
    if when.period == host.period and "past" in when.parts:  # October, and then last October
        return When(year_earlier(when.period), {"year": when.period.start.year - 1} | when.parts)
    if is_anchored(when.parts) and not when.parts.keys() & {"first", "last"}:
        return when
    if when.parts == {"back_days": host.period.length, "first": 1}:  # 15到21号比前7天
        return When(shifted(host.period, -host.period.length))
    parts = dict(when.parts)
    if end := next((each for each in ("first", "last") if each in parts), None):
        parts = {f"{end}_days": parts["back_days"]} if "back_days" in parts else {}
    start = host.period.start
    if not parts or NARROWERS[chain_of(parts)[0]][0] != "month" or host.period.end not in Period.of_month(start):
        return when
    if not host.parts.keys() & {"month", "months"} or (when.until and when.until.keys() & {"month", "months"}):
        return when
    found = when_of(
        calendar, completed(inheriting(parts, {"year": start.year, "month": start.month})) or parts, when.until
    )
    return found if found.period else when


def _without(date: Token, tokens: Tokens) -> Tokens:
    """It takes along the comma and the "that is" before it."""
    at = tokens.index(date)
    start = at
    while start and matches(tokens[start - 1], f"{_BREAK}|gloss|only|filler:"):
        start -= 1
    return [*tokens[:start], *tokens[at + 1 :]]


def _without_lengths(tokens: Tokens, context: Context) -> Tokens:
    """The 三天 of 比前一周同样三天 and of 18到20号那三天 only says again how long the period is."""
    dates = [each.value.period for each in tokens if each.kind == "period" and each.value.period]
    words = [token for token in tokens if not matches(token, f"{_SILENT}|follow|it|comma")]
    for at, before in enumerate(words):
        length = words[at + 1 : at + 4]
        restates = before.kind == "earlier" or (before.kind == "period" and not holds(tokens, "apart|each|which|most"))
        if restates and _days_in(length) in (each.length for each in dates):
            return [each for each in tokens if not before.end <= each.start < length[-1].end]
    return tokens


def _days_in(words: Tokens) -> int | None:
    return int(words[0].value) if [(each.kind, each.value) for each in words[1:]] == _DAYS else None


def _with_offers_dated(tokens: Tokens, context: Context) -> Tokens:
    """周年庆那三天 and 周年庆8月18到20号 mean all that was sold on those days, and not only what was on offer."""
    columns = promotion_columns(context.catalog)
    words = [token for token in tokens if not matches(token, f"{_SILENT}|it|comma")]
    for at, name in enumerate(words):
        if name.kind != "name" or name.value[0].dimension not in columns:
            continue
        beside = [each.value for each in words[max(at - 1, 0) : at + 2] if each.kind == "period" and each.value.period]
        if any(each.until and each.period.length <= _LONGEST_OFFER for each in beside):
            return [token for token in tokens if token is not name]
        if size := _days_in(words[at + 1 : at + 4]):
            rows = Filter(dimension=name.value[0].dimension, values=name.value[0].members)
            span = beside[0].period if beside else context.all_time()
            found = context.run(Query(metrics=("revenue",), period=span, filters=(rows,), group_by=("day",)))
            days = sorted(date.fromisoformat(str(row["day"])) for row in found)[-size - 1 :]
            run = [day for day in days if (days[-1] - day).days <= size]
            if len(run) == size and (run[-1] - run[0]).days < size:
                when = When(
                    Period(start=run[0], end=run[-1]), {"month": run[0].month, "day": run[0].day}, {"day": run[-1].day}
                )
                return [replace(each, kind="period", value=when) if each is name else each for each in tokens]
    return tokens
