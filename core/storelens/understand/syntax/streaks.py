"""What holds time after time: 连续三周下滑, above 2,000 every day."""

from dataclasses import replace

from storelens.metrics.query import (
    NumberFilter,
    Statistic,
    Streak,
    Summary,
    Threshold,
    Window,
)
from storelens.understand.syntax.periods import whole_steps
from storelens.understand.syntax.phrases import (
    Made,
    Noun,
    Phrase,
    Tests,
    fig,
    where,
)
from storelens.understand.syntax.rules import Result, Rules, Scene

# These read the bare words, before any idiom has taken them apart.
EARLY = Rules()
RULES = Rules()
# A lower number is a place in a ranking.
_LEAST_COUNT = 100
_STEPS = ("day", "week", "month", "quarter", "year")
_STEP = "|".join(f"dimension:{step}" for step in _STEPS)
_HELD = "unit:money|over|bound|verb:attain|verb:miss|verb:earn|verb:lose|verb:pass|metric:profit|metric:net_profit"


@EARLY.on(
    f"count {_STEP} &streak",
    f"<most {_STEP} >streak",
    f"<streak {_STEP} &most &!number:-1|streak:step",
    f"<streak {_STEP} &most:=longestrunof|most:=longeststreakof",
    "ask:long &streak",
    "streak &most:=longestrun|most:=longeststreak|most:=beststreak|most:=longest &!count|dimension:time|cue:run",
)
def length_of_run(scene: Scene, *words: Phrase) -> Result:
    """连续几天, "the most months in a row": wherever the words stand, it is the length of a run that is asked."""
    unit = words[-1].value if words[-1].kind == "dimension" else _step_implied(scene)
    return [Made("cue", "run"), Made("cue", f"run_of_{unit}")]


@EARLY.on(f"first &which|what &dimension:time:-hour &{_HELD} &!total:running|most|top")
def first_time_that(scene: Scene, word: Phrase) -> Result:
    """上一次达标是哪个月 asks when something held, where 上一次卖是哪天 asks for a sale."""
    if scene.has("name:product") and not scene.has("over|bound|verb:earn|verb:lose"):
        return None  # 哪天开始卖10块 names a price.
    return Made("cue", "earliest" if word.value == "first" else "latest")


@EARLY.on("which|what dimension:time:-hour? &cue:earliest|cue:latest &!cue:stepped")
def step_asked_for(scene: Scene, _: Phrase, __: Phrase | None) -> Result:
    """The "when" of "when did it last hit its monthly target" is a month."""
    named = [each.value for each in scene.find(_STEP)]
    step = Made("noun", Noun(min(named, key=_STEPS.index) if named else _step_implied(scene), "which"))
    return None if scene.has("which:who") or not (__ or scene.english) else [step, Made("cue", "stepped")]


@EARLY.on(f"statistic? each|number:1? unit:things? {_STEP} &cue:run|cue:stepped &!number:-1:things")
def step_again(scene: Scene, *words: Phrase | None) -> Result:
    """The 日 of 日营业额连续几天超过2000, and the "a day" of "above 2,000 a day"."""
    assert words[-1]
    at = scene.phrases.index(words[-1])
    counted = at and scene.phrases[at - 1].kind in ("number", "unit") and not words[1]
    return [] if scene.has(f"cue:run_of_{words[-1].value}|noun:{words[-1].value}") and not counted else None


def _step_implied(scene: Scene) -> str:
    """Targets and expenses are a month's."""
    return "month" if scene.has("verb:attain|verb:miss|verb:earn|verb:lose|metric:net_profit") else "day"


@EARLY.on(
    "verb:sell|verb:take? range? place measure:orders|measure:units|loose:orders? "
    "&which &dimension:time:-hour &!sort|most|dimension:-time"
)
def nth_sale(_: Scene, __: Phrase | None, ___: Phrase | None, place: Phrase, measure: Phrase | None) -> Result:
    """第1万单是哪天 is the day on which the running count reached it."""
    unit = measure.value if measure else "units"
    reached = [Made("total", "running"), Made("over", ">="), Made("number", place.value), Made("unit", unit)]
    return reached if place.value >= _LEAST_COUNT else None


@EARLY.on("priced number unit")
def at_a_price(_: Scene, __: Phrase, price: Phrase, ___: Phrase) -> Result:
    """哪天开始卖10块"""
    return where(NumberFilter(column="unit_price", operator="=", value=price.value))


@RULES.on("fig streak noun:time:plain move:-any:bare")
def figure_that_moves(_: Scene, figure: Phrase, word: Phrase, length: Phrase, way: Phrase) -> Result:
    """营业额连续三个月下滑"""
    return [word, length, Made("move", replace(way.value, shown=figure.value.figures))]


@RULES.on("test|move:-any &cue:run")
def run_asked_for(scene: Scene, said: Phrase) -> Result:
    """连续增长了几个月 is the present run, with the longest beside it. Within a named period, the longest is meant."""
    unit = next(step for step in _STEPS if scene.has(f"cue:run_of_{step}"))
    run = Streak(thresholds=_each_time(scene, said))
    present, longest = (Summary(statistic=each, figure=run, over=(unit,)) for each in ("last", "max"))
    if scene.has("cue:longest|pick"):
        return fig(longest)
    return fig(longest, present) if scene.has("when") else fig(present, longest)


@RULES.on("when:rolling ... @streak:-step >test|move:-any &!noun:time:sized")
def throughout(_: Scene, date: Phrase, word: Phrase) -> Result:
    """最近三个月一直在下降"""
    count = next(iter(date.value.parts.values()))
    return [word, Made("noun", Noun(date.value.step, size=count))]


@RULES.on("streak:step noun:time:plain:-sized >move:-any")
def step_after_step(scene: Scene, word: Phrase, step: Phrase) -> Result:
    """6到8月逐月下降 is two falls. With no period it is three."""
    unit, calendar = step.value.dimension, scene.context.calendar
    dates = [each.value for each in scene.find("when")]
    if dates and dates[0].parts.keys() == {f"back_{unit}s"}:
        return [word, Made("noun", Noun(unit, size=dates[0].parts[f"back_{unit}s"]))]
    period = whole_steps(dates[0].period, unit, scene.context) if dates else None
    count = len({calendar.unit(unit, 0, day).start for day in period.days()}) - 1 if period else 3
    return [word, Made("noun", Noun(unit, size=count))] if count else None


@RULES.on("streak noun:time:sized:plain ... test|move:-any")
@RULES.on_reversed("test|move:-any ... noun:time:sized:plain streak")
def in_a_row(scene: Scene, _: Phrase, length: Phrase, said: Phrase) -> Result:
    """连续三周下滑"""
    unit, count = length.value.dimension, length.value.size
    run = Summary(statistic="last", figure=Streak(thresholds=_each_time(scene, said)), over=(unit,))
    return Made("test", Tests((Threshold(metric=run, operator=">=", value=count),), said.value.shown, (unit, count)))


@RULES.on("test|move:-any ... streak noun:time:sized:plain")
def in_a_row_after(scene: Scene, said: Phrase, word: Phrase, length: Phrase) -> Result:
    return in_a_row(scene, word, length, said)


def _each_time(scene: Scene, said: Phrase) -> tuple[Threshold, ...]:
    if said.kind == "test":
        tests: tuple[Threshold, ...] = said.value.tests
        return tests
    figure = said.value.figure
    before = Window(function="previous", figure=figure)
    return (Threshold(metric=figure, operator=">" if said.value.direction == "up" else "<", value=before),)


@RULES.on("noun:each:time ~filler:all test &noun:-each", "every_step ... @test")
@RULES.on_reversed("test ... every_step")
def every_time(_: Scene, step: Phrase, said: Phrase) -> Result:
    """每天都超过1万 is said of all the days."""
    lowest = all(getattr(each, "operator", "")[:1] == ">" for each in said.value.tests)
    if not lowest and not all(getattr(each, "operator", "")[:1] == "<" for each in said.value.tests):
        return None
    statistic: Statistic = "min" if lowest else "max"
    over = (step.value.dimension,)
    tests = tuple(
        each.replace(metric=Summary(statistic=statistic, figure=each.metric, over=over)) for each in said.value.tests
    )
    return Made("test", Tests(tests, said.value.shown))
