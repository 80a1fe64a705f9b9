"""The typed phrases that rules build.

| kind | value | as in |
| --- | --- | --- |
| amount | `Amount` | 100元, 20% |
| limit | `Limit` | 超过100元, below the average |
| when, until | `When` | 上个月, 截止到4月30日 |
| against | `When`, or the name of a step back | 比9月, year on year |
| where | `Where` | 徐汇店, 不算外卖, weekends vs weekdays |
| fig | `Fig` | 毛利率, rent as a share of profit |
| average | `Average` | 平均每天, per order |
| test | `Tests` | 营业额超过2万 |
| move | `Move` | 客流下降 |
| pick | `Pick` | 销量前五 |
| deed | `Deed` | 点了酸菜鱼, did not come in October |
| noun | `Noun` | 各门店, the three best dishes, 哪些订单超过500元 |
"""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS, TIME_DIMENSIONS
from storelens.metrics.query import Condition, Figure, Operand, Operator, Side, Statistic, Test
from storelens.understand.lexing.names import is_a_promotion
from storelens.understand.times.dates import When

T = TypeVar("T")

# Stand-ins for a metric, which depend on the rest of the question: its first figure, the metric that it is about,
# an amount of money, and revenue with units.
MAIN, BASE, MONEY, SOLD = "?main", "?base", "?money", "sold"
# A stand-in for the dimension whose members are compared or shared out.
ROWS = "?rows"


def dimension_tags(dimension: str) -> set[str]:
    kinds = {"place": STORE_DIMENSIONS, "goods": PRODUCT_DIMENSIONS, "time": TIME_DIMENSIONS}
    promoted = ["promotion"] if is_a_promotion(dimension) else []
    return {dimension, *promoted, *(name for name, members in kinds.items() if dimension in members)}


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str = ""

    @property
    def tags(self) -> set[str]:
        return {self.unit or "bare", *(["one"] if self.value == 1 else [])}


@dataclass(frozen=True)
class Limit:
    """Each bound is a number, or a figure in which `MAIN` stands for the one that is tested."""

    bounds: tuple[tuple[Operator, Operand], ...]
    unit: str = ""

    @property
    def tags(self) -> set[str]:
        return {self.unit or "bare"}


@dataclass(frozen=True)
class Where:
    """Some rows, or several sets of them that were listed."""

    options: tuple[Side, ...]
    # The options are added up, and not set side by side.
    joined: bool = False
    # What a share is taken of, as in 果切的销售额里.
    whole: bool = False

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(each for option in self.options for each in option.filters)

    @property
    def dimension(self) -> str:
        return next((name for each in self.conditions for name in each.dimensions), "")

    @property
    def tags(self) -> set[str]:
        denied = any(getattr(each, "exclude", False) for each in self.conditions)
        return dimension_tags(self.dimension) | {
            "whole" if self.whole else "without" if denied else "kept",
            "listed" * (len(self.options) > 1),
        }


@dataclass(frozen=True)
class Fig:
    """A figure, and those that are shown beside it."""

    figures: tuple[Figure, ...]

    @property
    def figure(self) -> Figure:
        return self.figures[0]

    @property
    def tags(self) -> set[str]:
        return {self.figure if isinstance(self.figure, str) else self.figure.kind}


@dataclass(frozen=True)
class Average:
    statistic: Statistic = "mean"
    over: tuple[str, ...] = ()

    @property
    def tags(self) -> set[str]:
        return {self.statistic, *(self.over or ["bare"])}


@dataclass(frozen=True)
class Tests:
    tests: tuple[Test, ...]
    shown: tuple[Figure, ...] = ()
    # For a run of rises or falls: its unit of time, and its length.
    run: tuple[str, int] | None = None

    @property
    def tags(self) -> set[str]:
        return {"bound" if self.shown else "bare"}


@dataclass(frozen=True)
class Move:
    direction: Literal["up", "down", "any"]
    shown: tuple[Figure, ...] = ()
    rate: bool = False
    denied: bool = False

    @property
    def figure(self) -> Figure:
        return self.shown[0] if self.shown else MAIN

    @property
    def tags(self) -> set[str]:
        return {self.direction, "bound" if self.shown else "bare"}


@dataclass(frozen=True)
class Pick:
    """A ranking. "best" and "worst" depend on which way the figure is good."""

    direction: str
    shown: tuple[Figure, ...] = ()
    # What is ranked, where that is not the figure itself.
    aspect: Literal["", "change", "rate", "climb"] = ""
    limit: int | None = None
    fraction: float | None = None
    nth: bool = False
    # The whole list in order, with no cut.
    whole: bool = False
    # The figure is not the question's own: 最好的店的客单价.
    usual: bool = False

    @property
    def tags(self) -> set[str]:
        cut = "cut" if self.limit or self.fraction else "whole" if self.whole else "open"
        loose = not self.shown or self.shown[0] == SOLD
        return {cut, self.direction, "bound" if self.shown else "bare", "loose" * loose, self.aspect or "value"}


@dataclass(frozen=True)
class Deed:
    """Having a sale, or none, under some conditions."""

    filters: tuple[Condition, ...] = ()
    when: When | None = None
    denied: bool = False

    @property
    def tags(self) -> set[str]:
        return {"denied" if self.denied else "done", "dated" if self.when else "undated"}


Role = Literal["bare", "each", "which", "count", "filter"]


@dataclass(frozen=True)
class Noun:
    """The members of a dimension, and what picks some of them. The dimension is empty where no word names it."""

    dimension: str
    role: Role = "bare"
    tests: tuple[Tests, ...] = ()
    moves: tuple[Move, ...] = ()
    picks: tuple[Pick, ...] = ()
    deeds: tuple[Deed, ...] = ()
    size: int | None = None
    plural: bool = False
    # The tests apply to those that the ranking kept: 销量前十但毛利率不到60%.
    ranked_first: bool = False

    @property
    def shown(self) -> tuple[Figure, ...]:
        """The figures that it is ranked or tested by."""
        said: tuple[Pick | Tests | Move, ...] = (*self.picks, *self.tests, *self.moves)
        return tuple(each for part in said for each in part.shown)

    @property
    def restricted(self) -> bool:
        return bool(self.tests or self.moves or self.picks or self.deeds)

    @property
    def tags(self) -> set[str]:
        marks = {
            "picked" if self.restricted else "plain": True,
            "ranked": self.picks,
            "sized": self.size,
            "one": self.size == 1,
            "plural": self.plural,
            "asked": self.role in ("which", "count"),
        }
        return dimension_tags(self.dimension or "unnamed") | {self.role, *(tag for tag, on in marks.items() if on)}


class Made(NamedTuple):
    """What a rule gives; the parser adds the words that it covers."""

    kind: str
    value: Any = ""


class Either(NamedTuple):
    """Rival results of a rule. Each is parsed to the end."""

    options: tuple[list["Made | Phrase"], ...]


@dataclass(frozen=True, eq=False)
class Phrase:
    kind: str
    value: Any
    tags: frozenset[str]
    # The first and last of the tokens that it covers, and their characters.
    first: int
    last: int
    start: int
    end: int
    rule: str = ""
    parts: tuple["Phrase", ...] = field(default=(), repr=False)


def where(*conditions: Condition) -> Made:
    return Made("where", Where((Side(filters=conditions),)))


def fig(*figures: Figure) -> Made:
    return Made("fig", Fig(figures))
