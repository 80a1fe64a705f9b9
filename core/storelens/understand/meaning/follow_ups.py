"""A follow-up is merged into the query before it, and changes only what it names. A whole question starts clean."""

from dataclasses import replace

from storelens.answers.reading import Reading
from storelens.dates import baselines
from storelens.dates.period import Period, add_months
from storelens.dates.wording import period_text
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import (
    PART,
    Aggregate,
    Change,
    Condition,
    Filter,
    Query,
    Ranking,
    Scoped,
    Share,
    Side,
    Summary,
    Threshold,
)
from storelens.metrics.trees import filled, found, nodes, rewritten
from storelens.understand.context import DoubtError, family
from storelens.understand.lexing.topics import Topic
from storelens.understand.meaning.ask import ANALYSES, Ask
from storelens.understand.meaning.counted import those_who_also, uncounted
from storelens.understand.meaning.figures import base_of
from storelens.understand.meaning.periods import is_a_date
from storelens.understand.syntax.conditions import union
from storelens.understand.syntax.figures import counted_in
from storelens.understand.syntax.phrases import BASE, MAIN, MONEY, ROWS, SOLD, Pick
from storelens.understand.syntax.rules import Scene
from storelens.understand.times.calendar import Calendar
from storelens.understand.times.dates import When, when_of
from storelens.understand.times.parts import WEEKDAY_PARTS, chain_of, completed

_HALF_YEAR = 185
_OF_A_MONTH = ("third", "half_month", "week")


def followed(ask: Ask, scene: Scene) -> Ask:
    before = scene.context.previous
    if before and before.query and (again := those_who_also(ask, scene, before.query)):
        return again
    if not (before and (query := before.query) and _leans(ask, scene)):
        return ask
    query = uncounted(query, ask, figured=_names_a_figure(ask), pointed=scene.has("follow:it"))
    # 广州店客单价多少 keeps the time and the place, but not the shape of the last table.
    # A later clause of one sentence, which has no rows before it, only repeats the names of the first.
    repeated = () if scene.context.rows else query.filters
    narrowed = any(not (getattr(each, "exclude", False) or each in repeated) for each in ask.filters)
    reshaped = bool(_names_a_figure(ask) and (narrowed or ask.groups)) and not scene.has("follow|cue:only")
    reshaped = reshaped and (scene.has("cue:asks") or not scene.has("cue:costs"))
    ask = _with_winner(replace(ask, continues=True), scene, query)
    ask = _with_filters(_with_period(ask, scene, query), scene, query)
    if not reshaped:
        ask = _with_kind(_with_baseline(ask, query), scene, before, query)
        if ask.intent not in ANALYSES and (before.topic or not ask.topic or query.metrics == ("stock",)):
            ask = _with_shape(ask, scene, query)
    if before.intent == "forecast" != ask.intent and not ask.when and query.period.start > scene.context.calendar.today:
        ask = replace(ask, period=None)  # Only a forecast has figures for the coming days.
    return _with_figures(ask, scene, before, query, reshaped=reshaped)


def _names_a_figure(ask: Ask) -> bool:
    return any(BASE not in nodes(each) for each in ask.figures) or ask.counted


def _leans(ask: Ask, scene: Scene) -> bool:
    if scene.has("afresh"):
        return False
    if not (ask.period or ask.ending or any(side.period for side in ask.sides)):
        return not (any(map(is_a_date, ask.figures)) and (ask.filters or ask.groups)) or scene.has("follow")
    if not (ask.figures or ask.topic or ask.counted):
        return scene.has("follow:-again|filler:=又是|filler:=又") or (
            not (ask.filters and scene.has("cue:how|intent")) and not ((ask.picks or ask.tests) and scene.has("noun"))
        )
    # 那 or 呢 alone is a manner of speaking, in a question that says when, what and whose.
    whole = ask.kept(*STORE_DIMENSIONS) or "store" in ask.lifted
    return scene.has("follow:-again:-particle") or (scene.has("follow:particle") and not whole)


def _with_winner(ask: Ask, scene: Scene, query: Query) -> Ask:
    """After 哪家店最高, 客单价多少 is of that store, where 客单价呢 asks for the next winner."""
    rows = scene.context.rows
    won = query.ranking and query.ranking.limit == 1 and not query.ranking.within and len(rows) == 1
    won = won and "member" not in query.fixed  # After what a member buys most, the talk is still of that member.
    narrowed = any(each not in query.filters for each in ask.filters)
    own = ask.groups or ask.picks or narrowed or ask.period or ask.lifted or scene.has("total|cue:all")
    if not (
        won and ask.figures and scene.has("cue:asks") and not own and set(query.group_by).isdisjoint((PART, "order"))
    ):
        return ask
    named = (Filter(dimension=each, values=(rows[0][each],)) for each in query.group_by)
    return replace(ask.narrowed(*named), lifted=ask.lifted | {"groups"})


def _with_period(ask: Ask, scene: Scene, query: Query) -> Ask:
    calendar, last = scene.context.calendar, query.period
    if not (ask.when and ask.when.parts):
        stale = (ask.intent == "forecast" and last.end < calendar.today) or any(map(is_a_date, ask.figures))
        return ask if ask.period or stale or ask.run else replace(ask, period=last)
    _refuse_either_year(ask, scene, last)
    return replace(
        ask, period=_within(ask.when, last, calendar) or _stepped(ask, ask.when, last, calendar) or ask.period
    )


def _refuse_either_year(ask: Ask, scene: Scene, last: Period) -> None:
    """After 10月, 去年呢 may be last October or all of last year."""
    if not (ask.when and ask.period and ask.when.parts.keys() == {"years"} and len(scene.phrases) == 1):
        return
    years, locale = last.start.year - ask.period.start.year, scene.context.locale
    if years and last.unit != "year" and last.length < _HALF_YEAR:
        same = baselines.year_earlier(last) if years == 1 else baselines.months_earlier(last, 12 * years)
        words = [period_text(each.replace(holiday=None), locale) for each in (same, ask.period)]
        both = [words[0], locale.tr("understand.whole_year", year=words[1])]
        raise DoubtError("which_year", scene.phrases[0], rewrites=scene.rewrites(scene.phrases[0], both))


def _stepped(ask: Ask, when: When, last: Period, calendar: Calendar) -> Period | None:
    """After 9月, 下个月呢 is October; after 上周, 上一周呢 goes back one more."""
    if not last.unit or last.end >= calendar.today or ask.intent:
        return None
    repeated = when.period == last and not (ask.figures or ask.filters or ask.groups or ask.baselines)
    step = when.parts.get(f"{last.unit}s") if len(when.parts) == 1 else None
    return calendar.unit(last.unit, step, last.start) if step == 1 or (step == -1 and repeated) else None


def _within(when: When, last: Period, calendar: Calendar) -> Period | None:
    """After 去年10月, 9月呢 is still in that year; after 10月1日, 2号呢 in that month."""
    first = chain_of(when.parts)[0]
    in_a_month = last.end in Period.of_month(last.start)
    if first in ("month", "quarter", "half", "holiday") and last.end < add_months(calendar.today, -12):
        larger = {"year": last.start.year}
    elif (first == "day" or (first in _OF_A_MONTH and last.unit == "month")) and in_a_month:
        larger = {"year": last.start.year, "month": last.start.month}
    elif first in WEEKDAY_PARTS and last.end in (week := calendar.unit("week", 0, last.start)):
        larger = {"weeks": (week.start - calendar.unit("week").start).days // 7}
    else:
        return None
    parts = completed(larger | when.parts)
    period = when_of(calendar, parts, when.until).period if parts else None
    return period if period and period.start <= calendar.today else None


def _with_baseline(ask: Ask, query: Query) -> Ask:
    """10月环比, then 9月呢: the baseline moves with the period."""
    dropped = "baseline" in ask.lifted or ("groups" in ask.lifted and ask.figures)
    if not query.baseline or ask.baselines or ask.shift or dropped:
        return ask
    ways = {baselines.year_earlier(query.period): "year", baselines.previous(query.period): "previous"}
    if query.baseline in ways or ask.period != query.baseline:
        ask = replace(ask, baselines=(ways.get(query.baseline) or When(query.baseline),))
    return replace(ask, same_store=ask.same_store or query.same_store)


def _with_filters(ask: Ask, scene: Scene, query: Query) -> Ask:
    adding = scene.has("cue:adding") or (scene.has("total") and scene.has("cue:and"))
    joining = (adding or scene.has("cue:comparing")) and not (ask.compared or scene.has("when|against"))
    lifted = _lifted(ask, scene, query)
    # After a count of some members, 是哪些人 lists those.
    same = (scene.has("follow:it") and ask.counted) or (scene.has("noun:which") and counted_in(query) in ask.groups)
    for old in query.filters:
        own = next(iter(ask.kept(*family(old.dimensions[0]))), None)
        if own and joining and isinstance(old, Filter):
            ask = _joined(ask, old, own, scene, compared=not adding)
        elif lifted.isdisjoint(old.dimensions) and ((same and old.kind == "among") or not _is_undone(old, ask)):
            ask = ask.narrowed(old)
    return ask


def _lifted(ask: Ask, scene: Scene, query: Query) -> set[str]:
    named = (name for own in ask.filters if isinstance(own, Filter) and not own.exclude for name in own.dimensions)
    lifted = {related for name in (*named, *ask.lifted) for related in family(name)}
    lifted |= {name for side in ask.sides for each in side.filters for name in each.dimensions}
    if scene.has("follow:it") and not scene.has("cue:pointed"):  # 其中外卖 is a part of what was asked before.
        lifted -= {old.dimension for old in query.plain_filters if not ask.kept(old.dimension)}
    shared = any(isinstance(each, Share) for each in ask.figures)
    if scene.has("cue:all") and not (scene.has("noun|where|lift") or query.ranking or shared):
        lifted.update(query.filtered)
    if scene.has("total:whole") and not (query.group_by or shared):
        lifted.update(STORE_DIMENSIONS)
    if scene.has("follow:instead"):
        lifted.update(name for own in ask.filters if getattr(own, "exclude", False) for name in own.dimensions)
    if scene.has("cue:whole_store") and set(query.filtered) & set(PRODUCT_DIMENSIONS):
        return set(PRODUCT_DIMENSIONS)  # The whole store, as against part of its goods.
    lifted.update(["brand", "ingredient"] if ask.kept("product") else ["product"] if ask.kept("ingredient") else [])
    return lifted | set(CALENDAR_DIMENSIONS if ask.period != query.period else ())


def _is_undone(old: Condition, ask: Ask) -> bool:
    """After one store, 其他店呢 and 各店呢 are no longer about it; after a city, 各店呢 stays in that city."""
    if not isinstance(old, Filter):
        return "groups" not in ask.lifted and old.kind == "among" and bool(set(old.dimensions) & set(ask.groups))
    if old.replace(exclude=not old.exclude) in ask.filters:
        return True
    if old.exclude or old.match != "equals" or len(old.values) > 1 or "groups" in ask.lifted:
        return False
    related = family(old.dimension)
    ranked = any(getattr(each, "kind", "") == "rank" for each in ask.figures)
    return not ranked and any(each in ask.groups for each in related[related.index(old.dimension) :])


def _joined(ask: Ask, old: Filter, own: Filter, scene: Scene, *, compared: bool) -> Ask:
    """跟西湖店比呢 sets it beside the last store, and 算上外卖 takes back leaving delivery out."""
    ask = replace(ask, filters=tuple(each for each in ask.filters if each != own))
    if old.exclude:
        still_out = tuple(value for value in old.values if value not in own.values)
        return ask.narrowed(old.replace(values=still_out)) if still_out else ask
    if old.dimension != own.dimension and old.dimension in STORE_DIMENSIONS:
        stores_of = scene.context.stores_of
        old, own = (Filter(dimension="store", values=stores_of(each.dimension, each.values)) for each in (old, own))
    sides = (Side(filters=(old,)), Side(filters=(own,)))
    if compared and (old.dimension != own.dimension or len(old.values) + len(own.values) > 2):
        return replace(ask, sides=sides, compared=(PART,))
    return replace(ask.narrowed(*union(sides)), compared=(own.dimension,) if compared else ask.compared)


def _with_kind(ask: Ask, scene: Scene, before: Reading, query: Query) -> Ask:
    """After a diagnosis or a named analysis, 那广州呢 asks for the same of another store."""
    shared = any(isinstance(each, Share) for each in ask.figures)
    if ask.intent or ask.topic or ask.groups or ask.picks or ask.tests or shared or scene.has("cue:asks"):
        return ask
    if before.topic and (not ask.figures or before.intent == "forecast"):
        options = {name: value for name, value in before.options.items() if name != "default_period"}
        ask = replace(ask, topic=Topic(before.topic, (), before.intent, query.metric_ids), options=options)
    return replace(ask, intent=before.intent) if ask.topic or before.intent in (*ANALYSES, "forecast") else ask


def _with_shape(ask: Ask, scene: Scene, query: Query) -> Ask:
    fresh = (*ask.groups, *ask.compared)
    summed = scene.has("total") and not (fresh or found(ask.figures, Share))
    if "groups" in ask.lifted or scene.has("cue:pointed") or summed:
        return ask
    if any(each.over in ((ROWS,), query.group_by) for each in found(ask.figures, Summary)):
        return ask  # After a table of stores, 平均多少 is their mean.
    if fresh and set(fresh) != set(query.group_by):
        return _regrouped(ask, scene, query, fresh)
    # After a table of stores, 西湖店呢 is that store's figure alone.
    pinned = {each.dimension for each in ask.kept(*query.group_by) if len(each.values) == 1}
    ranked = any(getattr(each, "kind", "") == "rank" for each in query.metrics)
    groups = tuple(each for each in query.group_by if ranked or each not in pinned)
    ask = replace(ask, groups=groups, sides=ask.sides or query.sides)
    if pinned and not groups:
        return ask
    if query.ranking:
        ask = _with_ranking(ask, scene, query, query.ranking)
    if ask.tests:
        own = next((each.metric for each in query.thresholds if isinstance(each, Threshold)), MAIN)
        return ask if ask.figures else replace(ask, tests=filled(ask.tests, {MAIN: own, MONEY: own}))
    listing = scene.has("noun:which") and query != scene.context.query
    return ask if ask.figures or (fresh and not (ask.picks or listing)) else replace(ask, tests=query.thresholds)


def _regrouped(ask: Ask, scene: Scene, query: Query, fresh: tuple[str, ...]) -> Ask:
    """再按品类 splits the last table further, where 按品类呢 replaces its split."""
    over_time = scene.has("apart") and not query.ranking and fresh[0] in CALENDAR_DIMENSIONS
    if scene.has("follow:again") or not ask.groups or over_time or (query.sides and not ask.sides):
        kept = (each for each in query.group_by if set(family(each)).isdisjoint(fresh))
        return replace(ask, groups=(*kept, *ask.groups), sides=ask.sides or query.sides)
    if query.ranking and not (ask.picks or ask.tests or scene.has("noun:each")):
        return replace(ask, focus=ask.groups[:1], picks=(_pick_of(query.ranking, own=False),))
    return ask


def _with_ranking(ask: Ask, scene: Scene, query: Query, ranking: Ranking) -> Ask:
    focus = tuple(each for each in ask.groups if each != ranking.within)
    if not ask.picks:
        if ask.tests or scene.has("cue:all|noun:each"):
            return ask
        same_rows = bool(ask.figures and ranking.limit and scene.has("apart|cue:apart"))  # 各卖了多少钱
        figures = (ranking.metric, *ask.figures) if same_rows else ask.figures
        own = same_rows or not ask.figures or base_of(ranking.metric) != base_of(query.metrics[0])
        return replace(ask, figures=figures, focus=focus, picks=(_pick_of(ranking, own=own),))
    pick, old = ask.picks[0], _pick_of(ranking, own=True)
    if not (ask.figures or pick.aspect):
        pick = replace(pick, shown=old.shown, aspect=old.aspect)
    # After the top five, 最差的呢 wants five too; after the worst five, 只看前三 wants the worst three.
    if ranking.limit and pick.whole and not scene.has("noun:which|cue:which"):
        pick = replace(pick, limit=ranking.limit)
    if not ranking.descending and scene.has("cue:reversed"):
        pick = replace(pick, direction="high")
    elif not (ranking.descending or pick.whole) and scene.has("cue:only|cue:resized") and pick.direction == "high":
        pick = replace(pick, direction="low")
    return replace(ask, focus=focus, picks=(pick, *ask.picks[1:]))


def _pick_of(ranking: Ranking, *, own: bool) -> Pick:
    figure = ranking.metric
    return Pick(
        "high" if ranking.descending else "low",
        ((figure.figure if isinstance(figure, Change) else figure),) if own else (),
        ("rate" if figure.rate else "change") if isinstance(figure, Change) else "",
        ranking.limit,
        ranking.fraction,
        ranking.nth,
    )


def _with_figures(ask: Ask, scene: Scene, before: Reading, query: Query, *, reshaped: bool) -> Ask:
    """利润 stays 利润, so that splitting it by category gives gross profit rather than nothing."""
    tr = scene.context.locale.tr
    loose = {
        f"{kind}_profit": "profit"
        for kind in ("net", "gross")
        if tr(f"understand.profit_is_{kind}") in before.assumptions
    }
    earlier = filled(query.metrics, loose)
    if query.sides and ask.figures:  # The sides may be of unlike length.
        earlier = filled(earlier, {"daily_revenue": Summary(statistic="mean", figure="revenue", over=("day",))})
    if (ask.topic and ask.topic.words) or (ask.counted and ask.focus != query.group_by):
        return ask
    named = [
        each for each in found(earlier, Scoped) if each.filters[:1] and each.filters[0].dimensions == ("expense_type",)
    ]
    if ask.figures == ("expenses",) and ask.kept("expense_type") and len(named) == 1 and not scene.has("cue:asks"):
        return replace(ask, figures=rewritten(earlier, lambda node: "expenses" if node == named[0] else node))  # 人工呢
    if not ask.figures:
        regrouped = set(ask.groups) != set(query.group_by)
        plain = tuple(
            each for each in earlier if not (regrouped and set(getattr(each, "over", ())) & set(query.group_by))
        )
        if ask.picks and regrouped:  # After a share, 哪个店最高 is the store where that share is highest.
            plain = tuple(sorted(plain, key=lambda each: not isinstance(each, Share)))
        return replace(ask, figures=plain or (base_of(earlier[0]),))
    if ask.figures == (SOLD,) and ask.picks and earlier == ("units",):
        return replace(
            ask, figures=("units", "revenue"), picks=tuple(replace(each, shown=("units",)) for each in ask.picks)
        )
    if not _names_a_figure(ask):
        days = any(each.statistic == "count" and each.column == "day" for each in found(earlier[0], Aggregate))
        return ask if days else replace(ask, base=base_of(earlier[0]))  # No mean is taken of a count of days.
    if scene.has("cue:adding") or (scene.has("filler:also") and not scene.has("where|when")):
        return replace(ask, figures=tuple(dict.fromkeys((*earlier, *ask.figures))))
    old, new = base_of(earlier[0]), ask.figures[0]
    wrapped = all(base_of(each) == old for each in earlier) and not any(
        each.kind in ("arithmetic", "what_if") for each in earlier if not isinstance(each, str)
    )
    same_form = wrapped and isinstance(new, str) and len(ask.figures) == 1 and ask.groups == query.group_by
    # 周末一天平均多少单，工作日多少单
    swapped = any(ask.kept(each.dimension) and each not in ask.filters for each in query.plain_filters)
    parallel = swapped and new == old and not (scene.context.rows or scene.has("total"))
    if same_form and (parallel or not (reshaped or scene.has("cue:asks"))) and new != SOLD:
        return replace(ask, figures=filled(earlier, {str(old): new}))
    return ask
