"""Words that point at the last answer: 它, 第二名, 那天."""

from collections.abc import Sequence
from datetime import date

from storelens.metrics import trees
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS
from storelens.metrics.query import PART, Among, Arithmetic, Filter, Query, Rank, Side, Summary, Total
from storelens.metrics.result import Row
from storelens.understand.context import DoubtError, family
from storelens.understand.syntax.phrases import Made, Phrase, Where, fig, where
from storelens.understand.syntax.rules import Result, Rules, Scene
from storelens.understand.times.dates import When

RULES = Rules()
_LISTED = 5
# A longer list is picked again by its own query, and not name by name.
_MOST_NAMED = 25

RULES.idioms("pointers")


@RULES.on("<<when it dimension:time")
def that_period(scene: Scene, pointer: Phrase, label: Phrase) -> Result:
    """双十一那天 names its day, and 上个月开会那天 does not."""
    span = next(each.value.period for each in reversed(scene.find("when")) if each.last < pointer.first)
    loose = pointer.value == "plural" or label.value in ("hour", "weekday")
    return [] if loose or label.value == ("day" if span.length == 1 else span.unit) else None


@RULES.on("it dimension|noun:sized:plain|amount:things?")
def pointed_at(scene: Scene, pointer: Phrase, label: Phrase | None) -> Result:
    context, query = scene.context, scene.context.query
    dimension = "" if not label or label.kind == "amount" else getattr(label.value, "dimension", label.value)
    if not query:
        return [] if dimension == "store" and len(context.members("store")) == 1 else None
    dimensions = tuple(each for each in query.group_by if not dimension or each in family(dimension))
    if not dimensions or PART in dimensions:
        named = not dimension or dimension in CALENDAR_DIMENSIONS or set(family(dimension)) & set(query.filtered)
        return Made("follow", "it") if named else None
    rows, ranking = list(context.rows), query.ranking
    if ranking and (ranking.limit == 1 or ranking.nth) and not ranking.within:
        rows = rows[-1:] if ranking.nth else rows[:1]
    if len(rows) > 1 and pointer.value not in ("plural", "among") and not (label and label.kind != "dimension"):
        names = [str(row[dimensions[0]]) for row in rows[:_LISTED]]
        raise DoubtError("which_one", pointer, rewrites=scene.rewrites(pointer, names))
    if len(rows) != 1 and not query.selects:
        return Made("follow", "it")
    return rows_of(scene, query, rows, dimensions)


@RULES.on("<<!when|metric|loose|verb place|top:1|bottom:1 it? dimension? &!which|what|most")
def row_by_place(scene: Scene, place: Phrase, *_: Phrase | None) -> Result:
    """第二名的毛利 is about a row of the last table."""
    query, rows = scene.context.query, scene.context.rows
    if not (query and query.group_by):
        return None
    if ranks := trees.found(query.metrics, Rank):  # After one store's place, 跟第一名差多少
        own, over = ranks[0].figure, ranks[0].over
        best = Total(figure=Summary(statistic="max", figure=own, over=over), over=over)
        if place.kind == "bottom" or place.value != 1 or not scene.has("cue:gap|compare|than"):
            return None
        return fig(own, best, Arithmetic(operator="-", left=best, right=own))
    number = place.value * (-1 if place.kind == "bottom" else 1)
    if query.ranking and query.ranking.limit and (number < 0 or number > len(rows)):
        return None  # The last table was cut short before it.
    if abs(number) > len(rows) or not number:
        raise DoubtError("no_such_row", place)
    return rows_of(scene, query, [rows[number - (number > 0)]], query.group_by)


def rows_of(scene: Scene, query: Query, rows: Sequence[Row], dimensions: tuple[str, ...]) -> list[Made]:
    found = [Made("follow", "it"), Made("cue", "pointed")]
    if not rows or len(rows) > _MOST_NAMED or "order" in dimensions:
        picked = Among(
            dimensions=dimensions,
            filters=query.filters,
            thresholds=query.thresholds,
            ranking=query.ranking,
            period=query.period,
        )
        return [*found, where(picked)]
    for dimension in dimensions:
        values = tuple(dict.fromkeys(row[dimension] for row in rows if row.get(dimension) is not None))
        if dimension in CALENDAR_DIMENSIONS and len(values) == 1:
            found.append(Made("when", When(scene.context.calendar.unit(dimension, 0, date.fromisoformat(values[0])))))
        elif values:
            sides = (Side(filters=(Filter(dimension=dimension, values=(value,)),)) for value in values)
            found.append(Made("where", Where(tuple(sides))))
    return found
