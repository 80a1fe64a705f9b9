"""Named analyses, and questions about the coming days."""

import re

from storelens.dates.period import Period
from storelens.understand.context import DoubtError
from storelens.understand.discourse.remarks import patterns
from storelens.understand.lexing.topics import Topic
from storelens.understand.syntax.phrases import Limit, Made, Phrase, fig
from storelens.understand.syntax.rules import Result, Rules, Scene
from storelens.understand.times.dates import When, when_of
from storelens.understand.times.parts import is_anchored

RULES = Rules()
# Analyses of these have figures of their own, where a forecast or a heat map takes any metric.
_OWN_FIGURES = ("customers", "stock", "stock_value")


@RULES.on(
    "topic:template &each|which|most|top|bottom|sort|trend|limit|share|against"
    "|why|than|compare|anomaly|metric|improve|change"
)
def figures_of_template(scene: Scene, topic: Phrase) -> Result:
    """各店生意怎么样 wants the figures of the overview, store by store."""
    return [] if scene.has("metric") else fig(*topic.value.metrics)


@RULES.on("when ~modal|filler:roughly &ask &!than|compare|when", "when &cue:pace &!than|compare|when")
def by_the_end_of_the_month(scene: Scene, date: Phrase) -> Result:
    """月底能做到多少 is about the whole of this month."""
    today, parts = scene.context.calendar.today, date.value.parts
    if parts.get("third", parts.get("edge")) != 3 or parts.get("month", today.month) != today.month:
        return None
    if parts.keys() & {"year", "years"} or parts.get("months") or parts.get("whole") == "year":
        return None
    return [Made("when", When(Period.of_month(today))), Made("cue", "pace")]


@RULES.on(
    "zh when ~modal:=能|modal:=会 >verb:take|verb:sell|verb:earn &ask "
    "&!cue:pace|topic|statistic|per|each|if|change|than|compare|number|metric:target|verb:attain|metric:break_even|when"
)
def by_its_end(scene: Scene, date: Phrase) -> Result:
    """这个月能做多少 asks for the whole month, and not for its days so far."""
    period = date.value.period
    return [date, Made("cue", "pace")] if period.unit == "month" and scene.context.calendar.today in period else None


@RULES.on("topic:forecast|topic:month_end &cue:pace &!metric:target|verb:attain")
def at_this_pace(scene: Scene, _: Phrase) -> Result:
    """照这个势头，本月能做多少 asks for plain arithmetic, unless it is about the target or a coming period."""
    today = scene.context.calendar.today
    running = all(each.value.period.start <= today for each in scene.find("when"))
    return [] if running and not re.search(patterns()["goal"], scene.question.lower()) else None


@RULES.on("metric:target_attainment|metric:target? schedule")
def against_the_clock(scene: Scene, _: Phrase | None, schedule: Phrase) -> Result:
    """落后于时间进度: less of the target is met than of the period has passed."""
    last = scene.context.all_time().end
    period = next((each.value.period for each in scene.find("when")), Period.of_month(last))
    passed = round(period.until(last).length / period.length, 4)
    tested = [Made("limit", Limit(((schedule.value, passed),), "percent"))] if scene.has("which|count") else []
    return [Made("metric", "attainment"), *tested]


@RULES.on("limit:day|noun:day:sized:plain &topic")
def days_option(scene: Scene, length: Phrase) -> Result:
    """到货要5天"""
    name = scene.find("topic")[-1].value.days_option
    days = length.value.size if length.kind == "noun" else length.value.bounds[0][1]
    return Made("option", (name, days)) if name else None


@RULES.on("topic ... metric")
@RULES.on_reversed("metric ... topic")
def foreign_metric(_: Scene, topic: Phrase, metric: Phrase) -> Result:
    """缺货商品的销售额 is not the list of what is sold out."""
    own = topic.value.metrics
    if own[0] in _OWN_FIGURES and metric.value not in (*own, "stock"):
        raise DoubtError("one_at_a_time", topic, metric)
    return None


@RULES.on("when:holiday|when:weekdays &topic:reorder|topic:prep|topic:rota|topic:short_staffed")
def for_the_holiday(scene: Scene, date: Phrase) -> Result:
    """情人节该备什么货 and 周六谁上班 are about the coming one."""
    calendar = scene.context.calendar
    if is_anchored(date.value.parts) or date.value.period.end >= calendar.today:
        return None
    return Made("when", when_of(calendar, date.value.parts, date.value.until, after=calendar.today))


@RULES.on("when &topic:heat_map")
def planned_from_the_past(scene: Scene, date: Phrase) -> Result:
    """Tomorrow's busy hours rest on the last weeks."""
    return [] if date.value.period.start > scene.context.calendar.today else None


@RULES.on("when &modal|count|measure:units|filler:roughly &!topic|intent|if|metric:target")
def foreseen(scene: Scene, date: Phrase) -> Result:
    """明天能卖多少 asks for a forecast without the word."""
    return [date, Made("intent", "forecast")] if date.value.period.start > scene.context.calendar.today else None


@RULES.on("<edge when >edge|stop &filler:report")
def report(_: Scene, date: Phrase) -> Result:
    """上周报表"""
    return [date, Made("topic", Topic("report", ("report",)))]
