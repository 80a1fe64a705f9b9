"""What kind of number a figure is: its unit, which way is good, and whether it adds up."""

from collections.abc import Mapping
from dataclasses import replace

from storelens.facts.schema import DATED, Kind
from storelens.metrics.definitions import DECLARED, Metric
from storelens.metrics.dimensions import BUILT_IN_DIMENSIONS, FAMILIES
from storelens.metrics.query import (
    Aggregate,
    Arithmetic,
    Baseline,
    Change,
    Operand,
    Rank,
    Scoped,
    Share,
    Streak,
    Summary,
    Total,
    WhatIf,
    Window,
)
from storelens.metrics.trees import first_metric, found
from storelens.text.locale import Unit

Metrics = Mapping[str, Metric]

_MONEY_COLUMNS = ("revenue", "cost", "discount", "unit_price")
_OF_ONE = ("avg_ticket", "avg_price", "spend_per_guest")


class _Ratio(Metric):
    is_ratio = True


def describe(figure: Operand, metrics: Metrics) -> Metric:
    """A metric as it is declared, and any other figure as a metric without names."""
    match figure:
        case str():
            return metrics.get(figure) or DECLARED.get(figure) or Metric(figure, zh=[figure], en=[figure])
        case Scoped() | Baseline() | WhatIf():
            return _like(describe(figure.figure, metrics))
        case Total() | Window():
            return _like(describe(figure.figure, metrics), adds=False)
        case Change(rate=False):
            return _like(describe(figure.figure, metrics))
        case Change() | Share():
            return _Ratio(
                "", "percent", good=describe(figure.figure, metrics).good if figure.kind == "change" else None
            )
        case Rank() | Streak():
            return Metric("", "count", good="down" if figure.kind == "rank" else None)
        case Summary():
            return _summary(figure, describe(figure.figure, metrics))
        case Aggregate():
            return _aggregate(figure)
        case Arithmetic():
            return _arithmetic(figure, describe(figure.left, metrics), describe(figure.right, metrics))
    return Metric("")


def kinds_in(tree: object, metrics: Metrics) -> list[Kind]:
    """The kinds of table that its metrics read. Anything else is about the sales."""
    used = {kind for name in found(tree, str) for kind in describe(name, metrics).kinds}
    return [kind for kind in DATED if kind in used or (kind == "sales" and found(tree, Aggregate))]


def accumulates(figure: Operand, dimension: str, metrics: Metrics) -> bool:
    """Whether it has a running total along the dimension: it adds up, or is made of parts that do."""
    metric = describe(figure, metrics)
    tree = metric.tree if isinstance(figure, str) and metric.formula else figure
    match tree:
        case Arithmetic():
            return accumulates(tree.left, dimension, metrics) and accumulates(tree.right, dimension, metrics)
        case Scoped() | Baseline() | WhatIf() | Change() | Share():
            return accumulates(tree.figure, dimension, metrics)
    return isinstance(figure, float) or metric.adds_up_over(dimension)


def _like(metric: Metric, adds: bool = True) -> Metric:
    alike = (_Ratio if metric.is_ratio else Metric)("", metric.unit, good=metric.good, numeric=metric.numeric)
    return replace(alike, additive=metric.additive, adds_over=metric.adds_over) if adds else alike


def _summary(figure: Summary, metric: Metric) -> Metric:
    if figure.statistic == "count":
        # An order lies in one store and one day, where a member or a product is met in many.
        of_orders = "order" in figure.over
        return Metric("", "count", additive=of_orders, adds_over=["stores", "time"] if of_orders else _days(figure))
    if figure.statistic == "sum":
        return replace(_like(metric), adds_over=None if not figure.thresholds else _days(figure))
    unit = "number" if metric.unit == "count" and figure.statistic == "mean" else metric.unit
    return (_Ratio if metric.is_ratio else Metric)("", unit, good=metric.good, numeric=metric.numeric)


def _days(figure: Summary) -> list[str]:
    """Days, and orders, can be counted month by month."""
    return list(FAMILIES["time"]) if {"day", "order"} & {*figure.over} else []


def _aggregate(figure: Aggregate) -> Metric:
    if figure.statistic == "count":
        return Metric("", "count", adds_over=["time"] if figure.column in ("day", "order") else None)
    whole: Unit = "count" if figure.column in ("units", "guests") and figure.statistic != "mean" else "number"
    unit: Unit = "money" if figure.column in _MONEY_COLUMNS else whole
    return Metric("", unit, additive=figure.statistic == "sum", numeric=figure.column not in BUILT_IN_DIMENSIONS)


def _arithmetic(figure: Arithmetic, left: Metric, right: Metric) -> Metric:
    constant = [isinstance(each, float) for each in (figure.left, figure.right)]
    lead, is_ratio = right if constant[0] else left, left.is_ratio or right.is_ratio
    if figure.operator in "+-":
        adds = not any(constant) and left.additive and right.additive and not (left.adds_over or right.adds_over)
        return (_Ratio if is_ratio else Metric)(
            "", lead.unit, good=lead.good if not constant[0] else None, additive=adds
        )
    if constant[1] or (constant[0] and figure.operator == "*"):
        return replace(_like(lead), unit="number" if lead.unit == "count" else lead.unit)
    units = (left.unit, right.unit)
    if figure.operator == "*":
        return (_Ratio if is_ratio else Metric)("", "money" if "money" in units else "number")
    if first_metric(figure.right) in _OF_ONE and {*found(figure.left, str)}.isdisjoint(
        (*_OF_ONE, "orders", "units", "guests")
    ):
        return _Ratio("", "number")  # How many orders, guests or units an amount takes.
    of_one_thing = units == ("money", "money") or (
        units == ("count", "count") and _counted(figure.left) == _counted(figure.right)
    )
    return _Ratio("", "percent" if of_one_thing else "money" if left.unit == "money" or constant[0] else "number")


def _counted(figure: Operand) -> str:
    """What a count counts, so that a part of it is a percentage."""
    match figure:
        case Summary(statistic="count"):
            return figure.over[-1]
        case Aggregate():
            return figure.column
        case Scoped() | Total() | Baseline() | Summary() | Window():
            return _counted(figure.figure)
        case str():
            return DECLARED[figure].counts or figure if figure in DECLARED else figure
    return ""
