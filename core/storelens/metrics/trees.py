"""Walking and rewriting the tree of a query."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from storelens.dates.period import Period
from storelens.metrics.query import Baseline, Change
from storelens.values import Frozen

T = TypeVar("T")

# The fields that hold figures, conditions or tests. A text in one of them is a metric's id.
_BRANCHES = (
    "metrics", "figure", "left", "right", "metric", "value", "filters", "thresholds", "options", "ranking", "sides",
)  # fmt: skip


def nodes(tree: object) -> list[object]:
    """Every node and metric id in a tree or a tuple of trees, parents first."""
    met, waiting = list[object](), [tree]
    while waiting:
        if isinstance(node := waiting.pop(), tuple):
            waiting += reversed(node)
        elif isinstance(node, str):
            met.append(node)
        elif node is not None and isinstance(node, Frozen):
            met.append(node)
            waiting += [getattr(node, name) for name in reversed(_branches(type(node)))]
    return met


def found(tree: object, kind: type[T]) -> list[T]:
    """The distinct nodes of one class; with `str`, the metric ids."""
    return list(dict.fromkeys([node for node in nodes(tree) if isinstance(node, kind)]))


def first_metric(tree: object) -> str:
    """The id of the first metric in it, or nothing."""
    return next((node for node in nodes(tree) if isinstance(node, str)), "")


def outermost(tree: object, kind: type[T]) -> list[T]:
    """The nodes of one class that lie within no other of it."""
    if isinstance(tree, kind):
        return [tree]
    children = [getattr(tree, name) for name in _branches(type(tree))] if isinstance(tree, Frozen) else []
    return [node for child in (tree if isinstance(tree, tuple) else children) for node in outermost(child, kind)]


def holds(tree: object, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in nodes(tree))


def compares(tree: object) -> bool:
    """Whether anything in it needs a baseline."""
    return holds(tree, Baseline, Change)


def periods_in(tree: object) -> list[Period]:
    return list(dict.fromkeys(period for node in nodes(tree) if (period := getattr(node, "period", None))))


def dimensions_in(tree: object) -> set[str]:
    """All that anything in it is grouped or filtered by."""
    return {name for node in nodes(tree) for field in ("dimensions", "over") for name in getattr(node, field, ())}


def rewritten(tree: T, change: Callable[[Any], Any]) -> T:
    """The tree with `change` applied to each node and metric id, leaves first. None drops a node from its tuple."""
    result: Any = tree
    if isinstance(tree, tuple):
        result = tuple(each for each in (rewritten(each, change) for each in tree) if each is not None)
    elif isinstance(tree, Frozen):
        result = change(tree.replace(**{n: rewritten(getattr(tree, n), change) for n in _branches(type(tree))}))
    elif isinstance(tree, str):
        result = change(tree)
    typed: T = result
    return typed


def substituted(tree: T, old: object, new: object) -> T:
    return rewritten(tree, lambda node: new if node == old else node)


def filled(tree: T, figures: Mapping[str, Any]) -> T:
    """The tree with these figures in the place of the metrics or stand-ins that they are listed under."""
    return rewritten(tree, lambda node: figures.get(node, node) if isinstance(node, str) else node)


def with_periods(tree: T, move: Callable[[Period], Period]) -> T:
    """The tree with every period and baseline in it moved."""

    def moved(node: Any) -> Any:
        periods = {name: move(period) for name in ("period", "baseline") if (period := getattr(node, name, None))}
        return node.replace(**periods) if periods else node

    return rewritten(tree, moved)


@cache
def _branches(kind: type[Frozen]) -> tuple[str, ...]:
    return tuple(name for name in _BRANCHES if name in kind.model_fields)
