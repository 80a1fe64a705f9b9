"""The parts of a query in words, for labels, chips and sentences."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date

from storelens.dates.period import Period
from storelens.dates.wording import day_text, period_text, time_label
from storelens.metrics.columns import actual_of, difference_made
from storelens.metrics.definitions import METRICS, Metric
from storelens.metrics.descriptions import Metrics, describe
from storelens.metrics.dimensions import MEMBER_STATUSES, PRODUCT_DIMENSIONS, STORE_DIMENSIONS, dimension_label
from storelens.metrics.query import (
    Aggregate,
    Among,
    AnyOf,
    AnyThreshold,
    Arithmetic,
    Change,
    Condition,
    Figure,
    Filter,
    NumberFilter,
    Operand,
    Rank,
    Ranking,
    Scoped,
    Side,
    Streak,
    Summary,
    Test,
    Threshold,
    Total,
    WhatIf,
    Window,
)
from storelens.text.locale import Locale
from storelens.text.masking import masked
from storelens_resources import read_toml

_NAMES_SHOWN = 4
_OPERATORS = {">": "above", ">=": "at_least", "<": "below", "<=": "at_most", "=": "equal"}
_GAPS = {
    ("target", "revenue"): "short_of_target", ("revenue", "target"): "above_target",
    ("break_even", "revenue"): "short_of_break_even", ("revenue", "break_even"): "above_break_even",
}  # fmt: skip
_TAKES = {"avg_ticket": "in_orders", "avg_price": "in_units", "spend_per_guest": "in_guests"}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


def figure_label(figure: Figure, locale: Locale, metrics: Metrics = METRICS) -> str:
    """To head a column."""
    return capitalised(figure_text(figure, locale, metrics))


def figure_text(figure: Figure, locale: Locale, metrics: Metrics = METRICS) -> str:
    """To stand within a sentence."""
    match figure:
        case str():
            return within_sentence(describe(figure, metrics).label(locale))
        case Aggregate():
            return _aggregate_text(figure, locale)
        case Arithmetic():
            return _arithmetic_text(figure, locale, metrics)
        case Summary():
            return _summary_text(figure, locale, metrics)
        case Streak():
            return locale.tr("phrases.streak", tests=thresholds_text(figure.thresholds, locale, metrics))
    inner = figure_text(figure.figure, locale, metrics)
    match figure:
        case Scoped():
            scope = side_text(Side(filters=figure.filters, period=figure.period), locale, metrics, alone=False)
            return locale.tr("phrases.scoped", figure=inner, scope=scope) if scope else inner
        case Total():
            picks = isinstance(figure.figure, Scoped) and any(
                c.dimensions == figure.over for c in figure.figure.filters
            )
            # Neither the days nor the dishes sold belong to an ingredient.
            picks = picks or (figure.figure in ("trading_days", "units") and "ingredient" in figure.over)
            return inner if picks else locale.tr("phrases.total", figure=inner, groups=groups_text(figure.over, locale))
        case WhatIf():
            return locale.tr("phrases.what_if", figure=inner, change=change_text(figure, locale, metrics))
        case Window():
            key: str = "previous_one" if (figure.function, figure.size) == ("previous", 1) else figure.function
            return locale.tr(f"phrases.{key}", figure=inner, size=figure.size)
    is_rate, from_last = isinstance(figure, Change) and figure.rate, isinstance(figure, Rank) and not figure.descending
    key = "change_rate" if is_rate else "rank_from_last" if from_last else figure.kind
    return locale.tr(f"phrases.{key}", figure=inner)


def change_text(change: WhatIf, locale: Locale, metrics: Metrics = METRICS) -> str:
    """What a what-if supposes."""
    by = locale.prose(abs(change.by), "percent" if change.relative else "money").replace(".0%", "%")
    what = locale.tr(f"phrases.{change.changed}")
    if scope := scope_text(change.filters, locale, metrics):
        what = locale.tr("phrases.scoped", figure=what, scope=scope)
    if change.relative and change.by == -1:
        return locale.tr("phrases.dropped", what=scope if scope and change.changed in ("volume", "trade") else what)
    each = locale.tr("phrases.a_unit") if not change.relative and change.changed in ("price", "cost") else ""
    way = "set_to" if change.to else "raised" if change.by >= 0 else "lowered"
    return locale.tr(f"phrases.{way}", what=what, by=by, each=each)


def value_text(value: float | str | None, metric: Metric, locale: Locale) -> str:
    """A figure's value, which may be a date or a name, for a sentence."""
    if not isinstance(value, str):
        return locale.prose(value, metric.unit)
    try:
        return day_text(date.fromisoformat(value), locale) if len(value) == len("2026-01-01") else value
    except ValueError:
        return value


def thresholds_text(tests: Iterable[Test], locale: Locale, metrics: Metrics = METRICS) -> str:
    return locale.tr("phrases.and").join(threshold_text(each, locale, metrics) for each in tests)


def threshold_text(test: Test, locale: Locale, metrics: Metrics = METRICS) -> str:
    if isinstance(test, AnyThreshold):
        options = locale.tr("phrases.or").join(thresholds_text(option, locale, metrics) for option in test.options)
        if len(test.options) > 1:
            options = locale.tr("phrases.bracketed", figure=options)
        return locale.tr("phrases.not", tests=options) if test.exclude else options
    if moved := _mover(test):
        key = "phrases.rose" if test.operator == ">" else "phrases.fell"
        return locale.tr(key, figure=figure_text(moved, locale, metrics))
    if isinstance(test.value, float):
        value = locale.prose(test.value, describe(test.metric, metrics).unit).replace(".0%", "%").removesuffix(".00")
    elif is_average(test):
        value = locale.tr("phrases.the_average")
    else:
        value = figure_text(test.value, locale, metrics)
    return locale.tr(
        f"phrases.{_OPERATORS[test.operator]}", figure=figure_text(test.metric, locale, metrics), value=value
    )


def is_average(test: Threshold) -> bool:
    """Whether it sets a figure against its own mean."""
    value = test.value
    return isinstance(value, Summary) and (value.statistic, value.figure, value.thresholds) == ("mean", test.metric, ())


def ranking_text(ranking: Ranking, locale: Locale, metrics: Metrics = METRICS) -> str:
    """What the groups that a ranking keeps have, to follow "with"."""
    end = "top" if ranking.descending else "bottom"
    count = locale.exact(ranking.fraction, "percent").replace(".0%", "%") if ranking.fraction else ranking.limit
    key = end if count == 1 else f"{end}_nth" if ranking.nth else f"{end}_few"
    text = locale.tr(f"phrases.{key}", figure=figure_text(ranking.metric, locale, metrics), count=count)
    return (
        locale.tr("phrases.within", tests=text, dimension=dimension_name(ranking.within, locale))
        if ranking.within
        else text
    )


def scope_text(filters: Collection[Condition], locale: Locale, metrics: Metrics = METRICS) -> str:
    """To stand before a metric. All that is left out is said at once, and last."""
    kept = sorted(
        (each for each in filters if not _is_exclusion(each)),
        key=lambda c: c.dimensions[0] not in STORE_DIMENSIONS if c.dimensions else True,
    )
    texts = [condition_text(each, locale, metrics) + _joint(each, locale) for each in kept]
    if left_out := [
        condition_text(each.replace(exclude=False), locale, metrics) for each in filters if _is_exclusion(each)
    ]:
        texts.append(locale.tr("phrases.without", names=locale.join(left_out)))
    return locale.tr("phrases.scope_gap").join(texts)


def scope_name(filters: Collection[Condition], locale: Locale, metrics: Metrics = METRICS) -> str:
    """To stand alone."""
    return scope_text(filters, locale, metrics).removesuffix("的")


def side_text(side: Side, locale: Locale, metrics: Metrics = METRICS, *, alone: bool = True) -> str:
    scope = (scope_name if alone else scope_text)(side.filters, locale, metrics)
    texts = [period_text(side.period, locale) if side.period else "", scope]
    return locale.tr("phrases.scope_gap").join(filter(None, texts)) or (
        locale.tr("phrases.everything") if alone else ""
    )


def condition_text(condition: Condition, locale: Locale, metrics: Metrics = METRICS) -> str:
    """The rows that it keeps; of an excluding filter, those that it names."""
    match condition:
        case NumberFilter():
            unit = describe(Aggregate(statistic="max", column=condition.column), metrics).unit
            value = locale.prose(condition.value, unit).removesuffix(".00")
            name = dimension_name(condition.column, locale)
            test = locale.tr(f"phrases.{_OPERATORS[condition.operator]}", figure=name, value=value)
            return locale.tr("phrases.lines_with", tests=test)
        case Among():
            return among_text(condition, locale, metrics)
        case AnyOf():
            return locale.tr("phrases.or").join(scope_name(each, locale, metrics) for each in condition.options)
    return _filter_text(condition, locale)


def among_text(among: Among, locale: Locale, metrics: Metrics = METRICS) -> str:
    ranking = among.ranking if among.ranking and among.ranking.cuts else None
    within = ranking.within if ranking else None
    groups = groups_text([name for name in among.dimensions if name != within] or among.dimensions, locale)
    if ranking and (ranking.limit == 1 or ranking.nth) and len(among.dimensions) == 1 and not among.exclude:
        groups = locale.tr("phrases.the_one", name=dimension_name(among.dimensions[0], locale))
    scope = side_text(Side(filters=among.filters, period=among.period), locale, metrics, alone=False)
    tests = [threshold_text(each, locale, metrics) for each in among.thresholds]
    tests += [ranking_text(ranking, locale, metrics)] if ranking else []
    if tests:
        key, said = "others_than" if among.exclude else "groups_with", locale.tr("phrases.and").join(tests)
    else:
        key, no = ("groups_without", "no_") if among.exclude else ("groups_with", "")
        of_goods = among.filters and all(_is_about_goods(each) for each in among.filters)
        if "order" in among.dimensions and of_goods and not among.period:
            said, scope = locale.tr(f"phrases.{no}holding", scope=scope_name(among.filters, locale, metrics)), ""
        else:
            said = locale.tr(f"phrases.{no}{'purchase' if 'member' in among.dimensions else 'sales'}")
    said = locale.tr("phrases.in_scope", tests=said, scope=scope.removesuffix("的")) if scope else said
    return locale.tr(f"phrases.{key}", groups=groups, tests=said)


def groups_text(dimensions: Sequence[str], locale: Locale) -> str:
    """The plural."""
    if len(dimensions) > 1:
        return locale.tr("phrases.combinations", names="–".join(dimension_name(each, locale) for each in dimensions))
    key = f"groups_{dimensions[0]}" if _has_text(f"groups_{dimensions[0]}") else "groups"
    return locale.tr(f"phrases.{key}", name=dimension_name(dimensions[0], locale))


def dimension_name(dimension: str, locale: Locale) -> str:
    return within_sentence(dimension_label(dimension, locale))


def member_name(dimension: str, member: object, locale: Locale) -> str:
    if member is None:
        return locale.tr("phrases.blank")
    if dimension == "member_status" and member in MEMBER_STATUSES:
        return locale.tr(f"phrases.{member}")
    return masked(dimension, time_label("month" if dimension == "cohort" else dimension, member, locale))


def names_text(names: Iterable[str], locale: Locale, shown: int = _NAMES_SHOWN) -> str:
    listed = list(names)
    text, more = locale.join(listed[:shown]), len(listed) - shown
    return locale.tr("phrases.and_more", names=text, count=len(listed), more=more) if more > 0 else text


def runs(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    listed = sorted(numbers)
    return list(
        zip((n for n in listed if n - 1 not in listed), (n for n in listed if n + 1 not in listed), strict=True)
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def within_sentence(label: str) -> str:
    return label if label[:2].isupper() else label[:1].lower() + label[1:]


def _aggregate_text(figure: Aggregate, locale: Locale) -> str:
    if figure.statistic == "count":
        return locale.tr("phrases.count", groups=groups_text([figure.column], locale))
    if figure.column == "day":
        return locale.tr("phrases.first_day" if figure.statistic in ("min", "first") else "phrases.last_day")
    return locale.tr(f"phrases.{figure.statistic}", figure=dimension_name(figure.column, locale))


def _arithmetic_text(figure: Arithmetic, locale: Locale, metrics: Metrics) -> str:
    def operand(each: Operand) -> str:
        if isinstance(each, float):
            return f"{each:,.6f}".rstrip("0").rstrip(".")
        text = figure_text(each, locale, metrics)
        named = isinstance(each, Arithmetic) and each.operator == "-" and (each.left, each.right) in _GAPS
        return locale.tr("phrases.bracketed", figure=text) if isinstance(each, Arithmetic) and not named else text

    if isinstance(figure.left, WhatIf) and figure == difference_made(figure.left):
        return locale.tr("phrases.difference_made", figure=figure_text(actual_of(figure.left), locale, metrics))
    if isinstance(figure.right, WhatIf) and (figure.operator, figure.left) == ("-", actual_of(figure.right)):
        return locale.tr("phrases.reduction", figure=figure_text(actual_of(figure.right), locale, metrics))
    bare = operand(figure.left) if isinstance(figure.left, float) else figure_text(figure.left, locale, metrics)
    match figure:
        case Arithmetic(operator="-", left=str(left), right=str(right)) if (left, right) in _GAPS:
            return locale.tr(f"phrases.{_GAPS[left, right]}")
        case Arithmetic(operator="/", right=str(each)) if describe(figure, metrics).unit == "number" and each in _TAKES:
            return locale.tr(f"phrases.{_TAKES[each]}", figure=bare)
        case Arithmetic(operator="/", right="trading_days"):
            return locale.tr("phrases.a_day", figure=bare)
        case Arithmetic(operator="*", left=str() | Scoped(), right=float(rate)) if (
            0 < rate < 1 and describe(figure, metrics).unit == "money"
        ):
            return f"{operand(figure.left)} × {rate * 100:g}%"
    left, right = operand(figure.left), operand(figure.right)
    if figure.operator == "/" and describe(figure, metrics).unit == "percent" and not isinstance(figure.right, float):
        return locale.tr("phrases.fraction", left=left, right=right)
    return f"{left} {_SIGNS[figure.operator]} {right}"


def _summary_text(figure: Summary, locale: Locale, metrics: Metrics) -> str:
    groups = groups_text(figure.over, locale)
    if isinstance(figure.figure, Streak) and figure.statistic in ("max", "last") and not figure.thresholds:
        key = "phrases.longest_streak" if figure.statistic == "max" else "phrases.current_streak"
        return locale.tr(key, groups=groups, tests=thresholds_text(figure.figure.thresholds, locale, metrics))
    if figure.thresholds:
        groups = locale.tr(
            "phrases.groups_with", groups=groups, tests=thresholds_text(figure.thresholds, locale, metrics)
        )
    if figure.statistic == "count":
        return locale.tr("phrases.count", groups=groups)
    inner, over = (
        figure_text(figure.figure, locale, metrics),
        locale.tr("phrases.scope_gap").join(_one(each, locale) for each in figure.over),
    )
    if figure.figure == "order_value" and figure.over == ("order",) and figure.statistic != "sum":
        text = locale.tr(f"phrases.{figure.statistic}", figure=inner)
    else:
        text = locale.tr(f"phrases.per_{figure.statistic}", figure=inner, over=over, groups=groups)
    return (
        locale.tr("phrases.only_for", figure=text, groups=groups)
        if figure.thresholds and figure.statistic != "sum"
        else text
    )


def _mover(test: Threshold) -> Figure | None:
    """The figure of a test that only asks whether it rose or fell."""
    if test.operator not in "<>":
        return None
    if isinstance(test.metric, Change) and test.value == 0:
        return test.metric.figure
    return test.metric if test.value == Window(function="previous", figure=test.metric) else None


def _one(dimension: str, locale: Locale) -> str:
    return locale.tr(f"phrases.one_{dimension}") if _has_text(f"one_{dimension}") else dimension_name(dimension, locale)


def _has_text(key: str) -> bool:
    return key in read_toml("translations/phrases.toml")


def _joint(condition: Condition, locale: Locale) -> str:
    """In Chinese, a phrase longer than a name needs 的 before the metric."""
    return "的" if locale.language == "zh" and not isinstance(condition, Filter) else ""


def _is_about_goods(condition: Condition) -> bool:
    return isinstance(condition, NumberFilter) or {*condition.dimensions} <= {*PRODUCT_DIMENSIONS}


def _is_exclusion(kept: Condition) -> bool:
    return (isinstance(kept, Filter) and kept.exclude and kept.match != "present") or (
        isinstance(kept, AnyOf) and kept.exclude
    )


def _filter_text(kept: Filter, locale: Locale) -> str:
    dimension = dimension_name(kept.dimension, locale)
    if kept.match == "present":
        keys = ("members", "non_members") if kept.dimension == "member" else ("having", "lacking")
        return locale.tr(f"phrases.{keys[kept.exclude]}", dimension=dimension)
    if kept.match == "contains":
        return locale.tr("phrases.containing", names=names_text(map(str, kept.values), locale), dimension=dimension)
    if kept.dimension == "hour":
        return locale.join([f"{first}:00–{last}:59" for first, last in runs(set(map(int, kept.values)))])
    if kept.dimension == "weekday":
        return _weekdays_text(set(map(int, kept.values)), locale)
    if kept.dimension == "day" and len(
        days := runs(date.fromisoformat(str(each)).toordinal() for each in {*kept.values})
    ) < len(kept.values):
        spans = (Period(start=date.fromordinal(first), end=date.fromordinal(last)) for first, last in days)
        return names_text((period_text(each, locale) for each in spans), locale)
    text = names_text((member_name(kept.dimension, value, locale) for value in kept.values), locale)
    return locale.tr("phrases.cohort", names=text) if kept.dimension == "cohort" else text


def _weekdays_text(weekdays: set[int], locale: Locale) -> str:
    (first, last), *others = runs(weekdays)
    names = [time_label("weekday", day, locale) for day in sorted(weekdays)]
    key = {(1, 5): "weekdays", (6, 7): "weekends"}.get((first, last), "from_to" if len(names) > 2 else "")
    return locale.tr(f"phrases.{key}", first=names[0], last=names[-1]) if key and not others else locale.join(names)
