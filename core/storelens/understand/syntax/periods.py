"""When: the period, what it is compared with, and the days and hours that are kept within it."""

from datetime import timedelta

from storelens.dates.period import Period
from storelens.metrics.query import Filter, Side
from storelens.understand.context import Context, DoubtError
from storelens.understand.lexing.phrases import listed
from storelens.understand.syntax.phrases import Deed, Made, Noun, Phrase, Where, where
from storelens.understand.syntax.rules import Result, Rules, Scene
from storelens.understand.times.calendar import NARROWERS
from storelens.understand.times.dates import When, when_of
from storelens.understand.times.parts import chain_of

RULES = Rules()
# How far back a table of these reaches, when no period is named.
UNITS_SHOWN = {"week": 12, "month": 12, "quarter": 8, "year": 5}
_DAYS_IN = {"day": 1, "week": 7, "month": 30.4, "quarter": 91.3}
_TESTING = "limit|verb:miss|verb:lose|verb:attain"
_COMPARING = "than|compare|more|change|which|why|most|poor"


def whole_steps(period: Period, unit: str, context: Context) -> Period:
    """Without the weeks or months at its ends that it, or the data, holds only a part of."""
    calendar, ever = context.calendar, context.all_time()
    start, end = max(period.start, ever.start), min(period.end, ever.end)
    start = calendar.unit(unit, 1, start - timedelta(1)).start
    end = calendar.unit(unit, -1, end + timedelta(1)).end
    return Period(start=start, end=end) if start <= end and (start, end) != (period.start, period.end) else period


@RULES.on("when noun:time:sized:plain")
def restated_length(scene: Scene, date: Phrase, length: Phrase) -> Result:
    """上周七天 only says how long the period is, and 去年四个季度分别 what it is split into."""
    unit = length.value.dimension
    if unit not in _DAYS_IN or length.value.size != round(date.value.period.length / _DAYS_IN[unit]):
        return None
    split = scene.has("apart|each|which|most") or (unit == "quarter" and not scene.has("total"))
    return [date, Made("noun", Noun(unit))] if split else [date]


@RULES.on("ever")
def all_time(scene: Scene, _: Phrase) -> Result:
    return [] if scene.has("when:-weekdays") else Made("when", When(scene.context.all_time()))


@RULES.on("exclude when &when|noun:month|dimension:month", "when exclude &when|noun:month|dimension:month")
def without_this_month(scene: Scene, *words: Phrase) -> Result:
    """哪个月最差，不算这个月"""
    span = next(each.value.period for each in words if each.kind == "when")
    unfinished = span.unit == "month" and scene.context.calendar.today in span
    return Made("cue", "whole_steps") if unfinished and scene.has("noun:month|dimension:month") else None


@RULES.on("when &yes_no &most &!when|dimension|noun|where|name|which|what|than|compare|change")
def best_of_its_year(scene: Scene, date: Phrase) -> Result:
    """2月是不是最差的 is answered by the year's worst month."""
    span, named = date.value.period, any(word.kind in ("name", "dimension") for word in scene.words)
    year = When(scene.context.calendar.unit("year", 0, span.start))
    return [Made("when", year), Made("noun", Noun("month", "which"))] if span.unit == "month" and not named else None


@RULES.on("until when between?", "range when between")
def until(_: Scene, __: Phrase, date: Phrase, ___: Phrase | None) -> Result:
    return Made("ending", date.value)


@RULES.on("<!each all dimension:year")
def this_whole_year(scene: Scene, _: Phrase, __: Phrase) -> Result:
    """全年 is this one, unless the question has named another."""
    if scene.has("share"):
        return [] if scene.has("when:-weekdays") else None
    return None if scene.has("when") else Made("when", when_of(scene.context.calendar, {"years": 0}))


@RULES.on("hours dimension:hour?")
def hours(scene: Scene, span: Phrase, _: Phrase | None) -> Result:
    if not (values := span.value.hours(scene.context.trading_hours)):
        raise DoubtError("whole_hours", span)
    return where(Filter(dimension="hour", values=values))


@RULES.on("each dimension:month|dimension:year when")
def recurring(scene: Scene, _: Phrase, step: Phrase, date: Phrase) -> Result:
    """每个月1号 and 每年双十一 pick those days from each month or year."""
    unit, when, calendar = step.value, date.value, scene.context.calendar
    if not when.parts or NARROWERS.get(chain_of(when.parts)[0], ("",))[0] != unit:
        return None
    hosts = [each.value.period for each in scene.find("when") if each is not date]
    usual = Period(start=calendar.unit(unit, 1 - UNITS_SHOWN[unit]).start, end=calendar.today)
    months = sorted({(day.year, day.month if unit == "month" else 0) for day in [*hosts, usual][0].days()})
    wholes = ({"year": year, "month": month} if month else {"year": year} for year, month in months)
    spans = (when_of(calendar, when.parts | whole, when.until).period for whole in wholes)
    if not (kept := tuple(day.isoformat() for span in spans if span for day in span.days())):
        raise DoubtError("no_such_date", date)
    found = [Made("noun", Noun(unit, "each")), where(Filter(dimension="day", values=kept))]
    return found if hosts else [*found, Made("when", When(usual))]


@RULES.on("each|all|which when:weekdays")
def every_weekday(scene: Scene, mark: Phrase, date: Phrase) -> Result:
    days = date.value.weekdays
    asked = [Made("noun", Noun("week" if len(days) > 1 else "day", "which"))] if mark.kind == "which" else []
    plain = scene.has("when:-weekdays") and not scene.has("statistic|total|most|top|dimension|noun|than|compare|share")
    if plain and len(days) == 1 and mark.tags & {"=每个", "=每一个", "=各个", "=each"}:
        asked = [Made("noun", Noun("day", "each"))]  # 11月每个周五卖多少
    return [where(Filter(dimension="weekday", values=days)), *asked]


@RULES.on("when:weekdays")
def weekdays(scene: Scene, date: Phrase) -> Result:
    """周末 is the last one, unless a longer period or a habit is meant."""
    if len(date.value.weekdays) == 7 and scene.has("when:-weekdays|statistic"):
        return Made("weekly_cycle") if scene.has("noun:day:which|which") else Made("noun", Noun("weekday", "each"))
    query = scene.context.query
    hosted = scene.has("when:-weekdays|ending") or bool(query and query.period.length > 7)
    habitual = scene.has("statistic|recent|share|exclude|when:workweek|where:weekday|earlier:usual")
    if hosted or habitual or (scene.english and scene.text(date).endswith("s")):
        return where(Filter(dimension="weekday", values=date.value.weekdays))
    return None


@RULES.on("exclude:-after @when &when", "when >exclude:after &when", "<and when &where:without &when &!than|compare")
def days_left_out(scene: Scene, *phrases: Phrase) -> Result:
    *word, date = phrases
    span = date.value.period
    hosts = [each.value.period for each in scene.find("when") if each is not date]
    if len(hosts) == 1 and date.value.parts:  # 10月去掉1到7号
        span = when_of(scene.context.calendar, date.value.parts, date.value.until, after=hosts[0].start).period or span
    if len(hosts) == 1 and (span.end < hosts[0].start or span.start > hosts[0].end or span.length >= hosts[0].length):
        return None
    excluding = not word and scene.has("where:without")
    return [*word, where(Filter(dimension="day", values=tuple(map(str, span.days())), exclude=excluding))]


@RULES.on("when:-weekdays &when:-weekdays &share &!than|compare|and")
def days_as_a_part(scene: Scene, date: Phrase) -> Result:
    """国庆七天占10月营业额的多少"""
    span = date.value.period
    hosts = [each.value.period for each in scene.find("when:-weekdays") if each is not date]
    inside = len(hosts) == 1 and span.start in hosts[0] and span.end in hosts[0] and span.length < hosts[0].length
    return where(Filter(dimension="day", values=tuple(map(str, span.days())))) if inside else None


@RULES.on("when ... than|and|compare when? other dimension:day|time?")
def against_the_other_days(scene: Scene, date: Phrase, _: Phrase, host: Phrase | None, *rest: Phrase | None) -> Result:
    """国庆比10月其他日子"""
    span = date.value.period
    hosts = [each.value.period for each in scene.find("when") if each is not date]
    if not rest[-1] or len(hosts) > 1 or (hosts and not host) or span.length > 20 or scene.has("where:weekday"):
        return None
    whole = hosts[0] if hosts else Period.of_month(span.start)
    days = Filter(dimension="day", values=tuple(map(str, span.days())), exclude=True)
    sides = (Side(period=span), Side(period=whole, filters=(days,)))
    return [Made("where", Where(sides)), Made("cue", "comparing")]


@RULES.on("when:range &change|compare &!when|trend|dimension:day|dimension:week|streak|against|earlier|cue:run")
def opposed_ends(scene: Scene, date: Phrase) -> Result:
    """从9月到10月涨了多少 sets the two ends of its range against each other."""
    when, unit = date.value, chain_of(date.value.parts)[-1].removesuffix("s")
    if unit not in ("month", "quarter", "year") or not chain_of(when.until)[-1].startswith(unit):
        return None
    first, last = (scene.context.calendar.unit(unit, 0, day) for day in (when.period.start, when.period.end))
    adjacent = last.start - first.end == timedelta(1)
    # Over a longer range, a change with no direction is a trend.
    moved = scene.has("change" if adjacent or scene.has("fast") else "change:up|change:down")
    spelled_out = adjacent or scene.english or scene.text(date)[0] not in "0123456789"
    if scene.has("metric:target|metric:attainment|fig:target|fig:target_attainment") and not scene.has("change"):
        return None  # What is compared is the target.
    if first != last and spelled_out and (moved or (scene.has("compare") and not scene.has("where|dimension|noun"))):
        return [Made("when", When(last)), Made("against", When(first))]
    return None


@RULES.on("zh when and when ~filler:all verb:sell where:goods:kept:-listed &dimension:-time &!each")
def bought_in_both(_: Scene, first: Phrase, __: Phrase, second: Phrase, ___: Phrase, rows: Phrase) -> Result:
    """去年和今年都订过蛋糕的会员"""
    return [Made("deed", Deed(rows.value.conditions, each.value)) for each in (first, second)]


@RULES.on("en verb:sell where:goods:kept:-listed ~filler:both when and when &dimension:-time &!each")
def bought_both_times(scene: Scene, verb: Phrase, rows: Phrase, first: Phrase, link: Phrase, second: Phrase) -> Result:
    return bought_in_both(scene, first, link, second, verb, rows)


@RULES.on(
    "zh when and when ~filler:all >verb:sell|verb:come|loose:revenue &dimension:-time &!each",
    "en <verb:sell|verb:come ~filler:both when and when &dimension:-time|loose:customers &!each",
)
def in_both_periods(_: Scene, first: Phrase, __: Phrase, second: Phrase) -> Result:
    """7月和8月都来过的会员"""
    return [Made("deed", Deed(when=first.value)), Made("deed", Deed(when=second.value))]


RULES.idioms("comparing")


@RULES.on(
    "than @when|earlier",
    "zh over @when|earlier",
    "en over @earlier",
    "en over @when:-rolling &change|more|when",
    "each? when base",
)
def against(scene: Scene, *phrases: Phrase | None) -> Result:
    date = next(each for each in phrases if each and each.kind in ("when", "earlier"))
    way = phrases[0].value if phrases[0] and phrases[0].kind == "over" and not scene.has("change") else ""
    return [*([Made("change", "up" if way[0] == ">" else "down")] if way else []), Made("against", date.value)]


@RULES.on("against and:-or when|earlier", "against:previous|against:year and? earlier")
def further_baseline(_: Scene, first: Phrase, link: Phrase | None, date: Phrase) -> Result:
    return [first, Made("against", date.value)] if link else Made("against", date.value)


@RULES.on("against:year|against:previous when:last_unit &when")
def repeated_baseline(_: Scene, first: Phrase, date: Phrase) -> Result:
    """同比去年 and 环比上月 say the same thing twice."""
    return Made("against", date.value) if first.end == date.start else None


@RULES.on("<!and when and|compare|comma? when and|comma? when? and|comma? when? noun:sized?")
def listed_periods(scene: Scene, *phrases: Phrase | None) -> Result:
    """Two periods are compared, the later with the earlier, and any number are listed or added up."""
    dates = [each for each in phrases if each and each.kind == "when"]
    if phrases[-1] and phrases[-1].value.size != len(dates):
        return None
    spans: list[Period] = [each.value.period for each in dates]
    units = {"day" if span.length == 1 else span.unit for span in spans}
    alike = len(units) == 1 and None not in units
    summed = scene.has("total") or bool(phrases[-1]) or scene.text(dates[-1]).endswith(listed("clauses", "both_months"))
    link = [each for each in phrases[3:6:2] if each and each.last > dates[-1].last]
    if len(set(spans)) == 1:
        # This October against last October, or the last 30 days against the previous 30
        step = "previous" if "rolling" in dates[-1].tags else "year"
        return [dates[0], *([Made("against", step)] if phrases[1] and phrases[1].kind == "compare" else []), *link]
    if phrases[1] and phrases[1].kind == "comma" and not (alike or summed or scene.has("than|compare|apart")):
        raise DoubtError("which_period", *dates)  # The second may only spell out the first.
    if not (phrases[1] or len(dates) > 2 or (alike and not any("months" in each.value.parts for each in dates))):
        return None
    throughout = alike and scene.has("filler:both|filler:all") and scene.has(_TESTING) and scene.has("which|count")
    columns = scene.has("each") and scene.has("dimension:-time") and not summed
    opposed = (scene.has(_COMPARING) or columns or not (alike or summed)) and not scene.has("streak|share")
    if len(dates) == 2 and opposed and not throughout:
        base, main = sorted(dates, key=lambda each: each.value.period.start)
        return [Made("when", main.value), Made("against", base.value), Made("cue", "either_period"), *link]
    whole = Period(start=min(span.start for span in spans), end=max(span.end for span in spans))
    unit = (units.pop() if alike else None) or "day"
    found = [Made("when", When(whole))]
    apart = not scene.has("streak|everywhere") and (not summed or scene.has("apart|cue:apart|each"))
    if apart and not alike:
        return [Made("where", Where(tuple(Side(period=span) for span in spans))), *link]
    if len({day for span in spans for day in span.days()}) < whole.length:
        keys = [span.start for span in spans] if alike else [day for span in spans for day in span.days()]
        found.append(where(Filter(dimension=unit, values=tuple(key.isoformat() for key in keys))))
    grouped = apart and not scene.has("dimension:day|dimension:week|trend")
    rows = Made("every_step" if throughout else "noun", Noun(unit, "each"))
    return [*found, *([rows] if grouped or throughout else []), *link]


RULES.idioms("baselines")
