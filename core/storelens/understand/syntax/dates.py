"""Dates that complete or repeat each other, and numbers that only look like dates."""

import re
from datetime import timedelta

from storelens.dates.period import Period
from storelens.understand.context import DoubtError
from storelens.understand.lexing.phrases import listed
from storelens.understand.syntax.phrases import Made, Noun, Phrase
from storelens.understand.syntax.rules import Result, Rules, Scene
from storelens.understand.times.dates import When, when_of
from storelens.understand.times.hours import Clock, Hours
from storelens.understand.times.parts import chain_of, completed, inheriting

# Before any idiom has taken a number for a date.
NUMBERS = Rules()


RULES = Rules()


@NUMBERS.on(
    "<over|between|range|verb:miss|verb:attain period", "period >bound|range|unit", "<metric period >edge &period"
)
def no_year(scene: Scene, date: Phrase) -> Result:
    """The 2000 of 超过2000 is an amount."""
    digits = scene.text(date).replace(",", "")
    if re.fullmatch(r"\d+\.\d+", digits):
        return Made("number", float(digits))
    near = scene.context.calendar.today.year - 6 <= date.value.parts.get("year", 0) <= scene.context.calendar.today.year
    return Made("number", int(digits)) if digits.isdigit() and (not near or "," in scene.text(date)) else None


@NUMBERS.on("period &period")
def no_year_of_the_data(scene: Scene, date: Phrase) -> Result:
    """Beside a real period, the 2000 of 这个月有几天没做到2000 is an amount."""
    year, ever = date.value.parts.get("year", 0), scene.context.all_time()
    return no_year(scene, date) if date.value.parts.keys() == {"year"} and year < ever.start.year else None


@NUMBERS.on("en period ~filler:=on period")
def same_a_year_before(scene: Scene, first: Phrase, second: Phrase) -> Result:
    """November on November, or October on September"""
    if first.value.parts.keys() != second.value.parts.keys() and not scene.has("change"):
        return None
    return [first, Made("than"), Made("earlier", "year") if first.value.period == second.value.period else second]


@NUMBERS.on("en period:-range &period <<change|more &!than|compare")
def changed_from(scene: Scene, date: Phrase) -> Result:
    """How much did October's margin drop from September?"""
    return [Made("than"), date] if scene.text(date).lower().startswith("from ") else None


@RULES.on("number number? period")
def months_by_number(scene: Scene, first: Phrase, second: Phrase | None, last: Phrase) -> Result:
    """8 9 10三个月"""
    numbers, parts = [each.value for each in (first, second) if each], last.value.parts
    if parts.keys() != {"month"} or numbers != list(range(parts["month"] - len(numbers), parts["month"])):
        return None
    return Made("when", when_of(scene.context.calendar, {"month": numbers[0]}, parts))


@RULES.on("when and? number >!unit:money|unit:units|unit:orders|unit:percent|bound|range|dimension")
def further_day(scene: Scene, date: Phrase, link: Phrase | None, day: Phrase) -> Result:
    """12月24、25两天"""
    when, parts = date.value, date.value.parts | {"day": day.value}
    if when.until or not 0 < when.parts.get("day", 0) < day.value <= 31 or not scene.text(day).isdigit():
        return None
    further = when_of(scene.context.calendar, parts, after=when.period.start)
    return [date, link or Made("and"), Made("when", further)] if further.period else None


@RULES.on("period")
def real_date(scene: Scene, date: Phrase) -> Result:
    """In English, 5/11 is in May to some and in November to others."""
    if date.value.period is None:
        raise DoubtError("no_such_date", date)
    found = scene.english and re.fullmatch(r"(\d\d?)/(\d\d?)", scene.text(date))
    if found and (month := int(found[1])) != (day := int(found[2])) and day <= 12:
        names = scene.context.locale.tr("dates.months").split()
        both = [f"{names[month - 1]} {day}", f"{month} {names[day - 1]}"]
        raise DoubtError("which_date", date, rewrites=scene.rewrites(date, both))
    when, calendar = date.value, scene.context.calendar
    if "last" in when.parts and scene.text(date)[0] == "后":  # With no month for it to end, 后三天 are the worst three.
        return [Made("bottom", when.parts["back_days"]), Made("dimension", "day")]
    gone = calendar.today.month - 1
    opening = "first" in when.parts and len(when.parts) == 2 and "first" in scene.text(date).lower()
    if when.parts == {"back_months": gone, "first": 1} and gone > 3:  # In November, 前10个月 are this year's.
        when = when_of(calendar, {"years": 0, "first_months": gone})
    elif opening and "back_months" in when.parts:
        when = when_of(calendar, {"years": 0, "first_months": when.parts["back_months"]})
    elif opening and not scene.has("most|sort"):
        raise DoubtError("not_followed", date)  # The first days of what?
    elif when.parts and scene.has("topic:forecast") and not scene.has("than|compare"):
        when = when_of(calendar, when.parts, when.until, after=calendar.today)
    return Made("when", when)


@RULES.on("<most|sort when:counted")
def counted_days(_: Scene, date: Phrase) -> Result:
    """In 营收最高的前三天, 前三天 is the length of a list."""
    unit, count = next(iter(date.value.parts.items()))
    return Made("noun", Noun(unit.removeprefix("back_").removesuffix("s"), size=count))


@RULES.on("en <dimension:=month ~filler:of when when")
def whole_or_part(_: Scene, whole: Phrase, part: Phrase) -> Result:
    """In "the month of May, 16th", the words ask for the month and the number for a day."""
    raise DoubtError("which_period", whole, part)


@RULES.on("when:-weekdays when:-weekdays &!than|compare|share|most|which|streak")
def part_of_period(scene: Scene, wide: Phrase, narrow: Phrase) -> Result:
    """In 今年夏天6到8月 and 这半个月就是1号到15号, the second period says the first more exactly."""
    whole, when = wide.value.period, narrow.value
    vague = scene.text(narrow).startswith(listed("clauses", "these_few"))
    vague = vague or (scene.text(narrow)[0] == "这" and wide.value.until and abs(when.period.length - whole.length) < 7)
    if vague or when.period == whole or (when.parts.keys() == {"back_days"} and when.period.length == whole.length):
        return Made("when", wide.value)
    exact = when_of(scene.context.calendar, when.parts, when.until, after=whole.start) if when.parts else when
    if exact.period and (exact.period.start, exact.period.end) == (whole.start, whole.end):
        return Made("when", wide.value)
    if exact.period and exact.period.start in whole and exact.period.end in whole:
        return Made("when", exact)
    return Made("when", when) if when.until and (when.period.start in whole or when.period.end in whole) else None


@RULES.on("when:-weekdays >!than|compare|and|range &when &!negation")
def said_twice(scene: Scene, first: Phrase) -> Result:
    """香蕉3月涨了一块，3月和2月比一下"""
    later = [each for each in scene.find("when") if each.first > first.last]
    days = [(each.value.period.start, each.value.period.end) for each in (first, *later)]
    compared = any(each.first == date.first - 1 for each in scene.find("than") for date in later[:1])
    return [] if days[0] in days[1:] and not compared else None


@RULES.on("when:-weekdays ... when:rolling")
def that_period_again(scene: Scene, first: Phrase, second: Phrase) -> Result:
    """In 上半年哪些月低于这六个月的平均, the six months are the same."""
    alike = abs(first.value.period.length - second.value.period.length) < min(7, first.value.period.length / 4)
    return first if alike and scene.text(second)[0] == "这" else None


@RULES.on("when and when ... than when and when")
def two_against_two(
    _: Scene, a: Phrase, __: Phrase, b: Phrase, ___: Phrase, c: Phrase, ____: Phrase, d: Phrase
) -> Result:
    """7月和8月比5月和6月"""
    pairs = [(first.value.period, second.value.period) for first, second in ((a, b), (c, d))]
    if any(second.start - first.end != timedelta(1) for first, second in pairs):
        raise DoubtError("which_period", a, b, c, d)
    now, then = (When(Period(start=first.start, end=second.end)) for first, second in pairs)
    return [Made("when", now), Made("against", then)]


@RULES.on("when than|compare when and when")
def against_two_months(_: Scene, own: Phrase, link: Phrase, first: Phrase, __: Phrase, second: Phrase) -> Result:
    """Against September to November, July and August make one span."""
    one, other = first.value.period, second.value.period
    joined = other.start - one.end == timedelta(1) and own.value.period.length > one.length + 14
    return [own, link, Made("when", When(Period(start=one.start, end=other.end)))] if joined else None


@RULES.on("when ... comma when ~filler:de >edge|stop")
def dated_afterwards(scene: Scene, date: Phrase, _: Phrase, whole: Phrase) -> Result:
    """春节的营业额，去年的"""
    parts = inheriting(date.value.parts, whole.value.parts)
    return Made("when", when_of(scene.context.calendar, parts, date.value.until)) if parts != date.value.parts else None


@RULES.on("when and|than|compare|comma|exclude? when")
def shared_parts(scene: Scene, first: Phrase, link: Phrase | None, second: Phrase) -> Result:
    """Dates that are listed or compared share what only one of them says: 去年9月和10月, 今年和去年10月."""
    one, other, calendar = first.value, second.value, scene.context.calendar
    if not (one.parts and other.parts and (link or chain_of(one.parts)[-1] == chain_of(other.parts)[-1])):
        return None
    if other.until and other.until.keys() - other.parts.keys():
        return None  # 1-17 October has its own month.
    left, right = one.parts, inheriting(other.parts, one.parts)
    shared = inheriting(one.parts, other.parts)
    if "year" in other.parts and scene.english and shared.keys() == other.parts.keys() and shared != other.parts:
        left = shared  # "H1 vs H2 2025", but not "October vs October 2025".
    if not scene.has("exclude"):
        left, right = _within_year(one, right) or left, _within_year(other, left) or right
    if (left, right) == (one.parts, other.parts):
        return None
    ends = when_of(calendar, left, one.until), when_of(calendar, right, other.until)
    if not all(each.period for each in ends):
        return None
    return [Made("when", ends[0]), *([link] if link else []), Made("when", ends[1])]


def _within_year(year: When, dated: dict[str, object]) -> dict[str, object] | None:
    own, chain = chain_of(year.parts), chain_of(dated)
    if own not in (["year"], ["years"]) or len(chain) < 2 or chain[0] not in ("year", "years"):
        return None
    if year.until or "whole" in year.parts:
        return None
    return completed({name: value for name, value in dated.items() if name != chain[0]} | {own[0]: year.parts[own[0]]})


@NUMBERS.on("hours number range number >!unit|measure")
def stated_hours(_: Scene, part: Phrase, first: Phrase, __: Phrase, last: Phrase) -> Result:
    """Lunch (11 to 2)"""
    if not (part.value.daypart and {first.value, last.value} <= {*range(25)}):
        return None
    return Made("hours", Hours(start=Clock(first.value, part.value.daypart), end=Clock(last.value)))


@NUMBERS.on("hours hours")
def restated_hours(_: Scene, part: Phrase, exact: Phrase) -> Result:
    """晚市（17点以后）"""
    return exact if part.value.daypart and not exact.value.daypart and exact.start - part.end == 1 else None
