"""The one form in which figures are asked for: a tree of figures, conditions on rows, and tests on groups.

Every figure is evaluated for each group of a scope, which is a period, conditions on rows and a grouping. A node
passes its own scope on to the figures within it, changed as its docstring says.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from storelens.dates.period import Period
from storelens.values import Frozen

Operator = Literal[">", ">=", "<", "<=", "="]
# "first" and "last" go by time.
Statistic = Literal["sum", "mean", "median", "max", "min", "count", "first", "last"]
Dimensions = Annotated[tuple[str, ...], Field(min_length=1)]

# The dimension whose members are a query's `sides`.
PART = "part"


class Filter(Frozen):
    """Keeps rows whose dimension is one of the values. Hours and weekdays are numbers, and days ISO dates."""

    kind: Literal["filter"] = "filter"
    dimension: str
    values: tuple[str | int, ...] = Field(min_length=1)
    exclude: bool = False
    # "contains" matches any part of a name; "present" ignores the values and keeps rows that have any.
    match: Literal["equals", "contains", "present"] = "equals"

    @property
    def dimensions(self) -> tuple[str, ...]:
        return (self.dimension,)


class NumberFilter(Frozen):
    """Keeps rows by a number of their own, such as `discount`, `unit_price` or a file's column."""

    kind: Literal["number"] = "number"
    column: str
    operator: Operator
    value: float = Field(allow_inf_nan=False)

    @property
    def dimensions(self) -> tuple[str, ...]:
        return (self.column,)


class Among(Frozen):
    """Keeps the rows of the orders, members, stores, products or days that another query picks.

    That query takes the period from around it, unless it has its own, and never the filters. It picks the groups
    that have a sale under its filters, or with thresholds or a ranking, those that pass them. In a baseline, orders,
    members and days are picked afresh, while stores and products stay those of the period.
    """

    kind: Literal["among"] = "among"
    dimensions: Dimensions
    filters: "tuple[Condition, ...]" = ()
    thresholds: "tuple[Test, ...]" = ()
    ranking: "Ranking | None" = None
    period: Period | None = None
    exclude: bool = False


class AnyOf(Frozen):
    """Keeps rows that meet all the conditions of at least one option, or with `exclude`, of none."""

    kind: Literal["any"] = "any"
    options: "tuple[tuple[Condition, ...], ...]" = Field(min_length=1)
    exclude: bool = False

    @property
    def dimensions(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for option in self.options for each in option for name in each.dimensions))


class Aggregate(Frozen):
    """A statistic of one column over the rows. A dimension's members can be counted, and `day` has a min and a max."""

    kind: Literal["aggregate"] = "aggregate"
    statistic: Statistic
    column: str


class Arithmetic(Frozen):
    kind: Literal["arithmetic"] = "arithmetic"
    operator: Literal["+", "-", "*", "/"]
    left: "Operand"
    right: "Operand"


class Scoped(Frozen):
    """A figure under further filters, or in another period, whose days line up with the query's from their starts."""

    kind: Literal["scoped"] = "scoped"
    figure: "Figure"
    filters: "tuple[Condition, ...]" = ()
    period: Period | None = None


class Total(Frozen):
    """A figure neither grouped nor filtered by these dimensions. What a grouped one excludes stays excluded."""

    kind: Literal["total"] = "total"
    figure: "Figure"
    over: Dimensions


class Share(Frozen):
    """A figure as a fraction of its `Total`."""

    kind: Literal["share"] = "share"
    figure: "Figure"
    over: Dimensions


class Baseline(Frozen):
    """A figure in the query's baseline."""

    kind: Literal["baseline"] = "baseline"
    figure: "Figure"


class Change(Frozen):
    """A figure less its `Baseline`, or with `rate`, that as a fraction of the baseline."""

    kind: Literal["change"] = "change"
    figure: "Figure"
    rate: bool = False


class Summary(Frozen):
    """A statistic of a finer query's rows: the median order, orders a day, the days above 10,000.

    Where the query is itself grouped by `over`, each group gets the statistic of all: "below the average".
    """

    kind: Literal["summary"] = "summary"
    statistic: Statistic
    figure: "Figure"
    over: Dimensions
    thresholds: "tuple[Test, ...]" = ()


class Window(Frozen):
    """A figure along the grouped day, week, month, quarter or year.

    "moving" is the mean of the last `size` and "previous" the figure `size` earlier; both reach back before the
    period. With no such grouping, "running" adds up the last grouped dimension from the largest down, and "ahead" is
    that sum before the group itself.
    """

    kind: Literal["window"] = "window"
    function: Literal["running", "ahead", "moving", "previous"]
    figure: "Figure"
    size: int = Field(default=1, ge=1, le=1000)


class Rank(Frozen):
    """A group's place among all members of the grouped dimensions `over`, whichever of them the filters pick."""

    kind: Literal["rank"] = "rank"
    figure: "Figure"
    over: Dimensions
    descending: bool = True


class Streak(Frozen):
    """How many days, weeks or months in a row have passed the tests, up to this one. One without data ends it."""

    kind: Literal["streak"] = "streak"
    thresholds: "tuple[Test, ...]" = Field(min_length=1)


class WhatIf(Frozen):
    """A figure had something of some rows been higher, with all else equal. "trade" is the volume with the expenses.

    `by` is a fraction (of the revenue, for the margin), or unless `relative`, money: for each unit sold, for each
    order of a ticket, or for expenses and targets in the whole period. With `to` it is the new level.
    """

    kind: Literal["what_if"] = "what_if"
    figure: "Figure"
    changed: Literal[
        "price", "cost", "volume", "expenses", "ticket", "margin", "discounts", "refunds", "target", "trade"
    ]
    by: float = Field(allow_inf_nan=False)
    relative: bool = True
    to: bool = False
    filters: "tuple[Condition, ...]" = ()


class Threshold(Frozen):
    """Keeps the groups whose figure passes a number or another figure."""

    kind: Literal["threshold"] = "threshold"
    metric: "Figure"
    operator: Operator
    value: "Operand"


class AnyThreshold(Frozen):
    """Keeps groups that pass all the tests of at least one option, or with `exclude`, of none."""

    kind: Literal["any_threshold"] = "any_threshold"
    options: "tuple[tuple[Test, ...], ...]" = Field(min_length=1)
    exclude: bool = False


class Ranking(Frozen):
    metric: "Figure"
    descending: bool = True
    # In a table, a limit of 1 also keeps those tied with the winner. `Among` picks the first of them by name.
    limit: int | None = Field(default=None, ge=1)
    # In place of a limit: the top 20% is 0.2, rounded up to whole groups.
    fraction: float | None = Field(default=None, gt=0, le=1)
    # The limit applies within each member of this grouped dimension: "top 3 in each store".
    within: str | None = None
    # The question is about the last row alone: "the second highest".
    nth: bool = False

    @property
    def cuts(self) -> bool:
        return bool(self.limit or self.fraction)


class Side(Frozen):
    """One member of the dimension `PART`: weekends, orders of 50 to 100, or a holiday. Sides may overlap."""

    filters: "tuple[Condition, ...]" = ()
    period: Period | None = None


def _tag(default: str) -> Discriminator:
    def of(value: Any) -> str:
        return str(value.get("kind", default) if isinstance(value, dict) else getattr(value, "kind", default))

    return Discriminator(of)


Composite = Annotated[
    Aggregate | Arithmetic | Scoped | Total | Share | Baseline | Change | Summary | Window | Rank | Streak | WhatIf,
    Field(discriminator="kind"),
]
# A text is a metric's id.
Figure = str | Composite
Operand = Figure | Annotated[float, Field(allow_inf_nan=False)]
Condition = Annotated[
    Annotated[Filter, Tag("filter")]
    | Annotated[NumberFilter, Tag("number")]
    | Annotated[Among, Tag("among")]
    | Annotated[AnyOf, Tag("any")],
    _tag("filter"),
]
Test = Annotated[
    Annotated[Threshold, Tag("threshold")] | Annotated[AnyThreshold, Tag("any_threshold")], _tag("threshold")
]


class Query(Frozen):
    metrics: tuple[Figure, ...] = Field(min_length=1)
    period: Period
    filters: tuple[Condition, ...] = ()
    group_by: tuple[str, ...] = ()
    # Given whole; the engine shortens it to the elapsed days of an unfinished period.
    baseline: Period | None = None
    thresholds: tuple[Test, ...] = ()
    ranking: Ranking | None = None
    sides: tuple[Side, ...] = ()
    # Only stores that traded throughout both the period and the baseline.
    same_store: bool = False
    # Quantities and purchase prices are given in this unit, for the items that convert. Tests are in the counted unit.
    unit: str | None = None

    @model_validator(mode="after")
    def _sides_are_grouped(self) -> Self:
        if PART in self.group_by and not self.sides:
            raise ValueError(f"grouping by {PART!r} needs sides")
        return self

    @property
    def metric_ids(self) -> tuple[str, ...]:
        """The figures that are plain metrics."""
        return tuple(each for each in self.metrics if isinstance(each, str))

    @property
    def fixed(self) -> set[str]:
        """The dimensions that a filter holds to one member."""
        kept = (each for each in self.plain_filters if each.match == "equals" and not each.exclude)
        return {each.dimension for each in kept if len(each.values) == 1}

    @property
    def plain_filters(self) -> tuple[Filter, ...]:
        return tuple(each for each in self.filters if isinstance(each, Filter))

    @property
    def filtered(self) -> tuple[str, ...]:
        return tuple(name for each in self.filters for name in each.dimensions)

    @property
    def dimensions(self) -> tuple[str, ...]:
        """All that are grouped by or filtered."""
        return (*self.group_by, *self.filtered)

    @property
    def selects(self) -> bool:
        """Whether only some of the groups are kept."""
        return bool(self.thresholds or (self.ranking and self.ranking.cuts))

    def filters_on(self, *dimensions: str) -> tuple[Condition, ...]:
        """The conditions that concern no other dimension."""
        return tuple(each for each in self.filters if {*each.dimensions} <= {*dimensions})

    def filters_but(self, *dimensions: str) -> tuple[Condition, ...]:
        return tuple(each for each in self.filters if not {*each.dimensions} <= {*dimensions})
