"""The metrics of resources/metrics.toml, whose header explains each field."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from storelens.facts.schema import DATED, KINDS, SPREAD, Kind
from storelens.goods.tables import complete_sum
from storelens.metrics.dimensions import FAMILIES
from storelens.metrics.formulas import parsed
from storelens.metrics.query import Arithmetic, Operand, Scoped, Summary
from storelens.metrics.trees import found
from storelens.text.locale import Locale, Unit
from storelens_resources import read_toml


@dataclass(frozen=True)
class Measure:
    """An aggregate over one kind of table, so that no join can multiply its rows."""

    name: str
    kind: Kind
    needs: str = ""
    sql: str = ""
    columns: tuple[str, ...] = ()
    total: str = ""
    in_one_unit: bool = False
    source: str = ""
    requires: tuple[str, ...] = ()
    per: tuple[str, ...] = ()
    unknown_if: str = ""
    beside: Kind | None = None
    counts: bool = False
    of_stores: bool = False
    by_day: bool = False
    by_line: bool = False
    walk_in: bool = False
    numeric: bool = True

    @property
    def aggregate(self) -> str:
        total = f"sum({self.needs}){{only}}"
        # A day's part of a month's amount is a fraction, and the parts must add up to that amount again.
        if self.total:
            return self._whole_total()
        return self.sql or (f"round({total}, 6)" if self.kind in SPREAD else total)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.columns or ((self.needs,) if self.needs else ())

    @property
    def lacks(self) -> str:
        """The column that the user is told to supply."""
        return {"stock_value": "unit_cost", "order_value": "revenue", "unit_price": "units"}.get(self.needs, self.needs)

    @property
    def can_be_zero(self) -> bool:
        """Whether having no rows makes it 0, where the table has others for the same stores and days."""
        return KINDS[self.kind].time == "event" and (self.counts or not (self.sql or self.source))

    def _whole_total(self) -> str:
        total = f"round({complete_sum(self.total)}, 6)"
        return f"if(count(DISTINCT counted_unit) < 2, {total}, NULL)" if self.in_one_unit else total


@dataclass(frozen=True, eq=False)
class Metric:
    id: str
    unit: Unit = "number"
    zh: list[str] = field(default_factory=list)
    en: list[str] = field(default_factory=list)
    means: dict[str, str] = field(default_factory=dict)
    formula: str = ""
    good: Literal["up", "down"] | None = None
    additive: bool = False
    adds_over: list[str] | None = None
    counts: str = ""
    in_unit: str = ""
    measure: Measure | None = None
    figure: dict[str, Any] | None = None
    finer: str = ""
    # False for a date or a name.
    numeric: bool = True

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.zh, *self.en]))

    def label(self, locale: Locale) -> str:
        return (self.zh if locale.language == "zh" else self.en)[0]

    def definition(self, locale: Locale) -> str:
        return self.means[locale.language]

    @cached_property
    def tree(self) -> Operand | None:
        """What it is made of, unless it is a measure."""
        if self.figure:
            return Scoped.model_validate({"figure": self.figure}).figure
        return parsed(self.formula) if self.formula else None

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        parts = (each for name in found(self.tree, str) for each in DECLARED[name].measures)
        return (self.measure,) if self.measure else tuple(dict.fromkeys(parts))

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(kind for kind in DATED if any(measure.kind == kind for measure in self.measures))

    @cached_property
    def dimensions(self) -> tuple[str, ...]:
        """Those that its own definition groups or filters by."""
        filtered = (name for each in found(self.tree, Scoped) for kept in each.filters for name in kept.dimensions)
        grouped = (name for each in found(self.tree, Summary) for name in each.over)
        inner = (name for each in found(self.tree, str) for name in DECLARED[each].dimensions)
        return tuple(dict.fromkeys([*filtered, *grouped, *inner]))

    @cached_property
    def is_ratio(self) -> bool:
        divides = (each.operator == "/" and bool(found(each.right, str)) for each in found(self.tree, Arithmetic))
        return any(divides) or any(DECLARED[name].is_ratio for name in found(self.tree, str))

    @property
    def runs_between_counts(self) -> bool:
        return any(measure.source in ("counts", "variances") for measure in self.measures)

    def adds_up_over(self, dimension: str) -> bool:
        """Whether the groups sum to the total. One order may hold several products, and stock has no sum over time."""
        if self.adds_over is None:
            return self.additive
        return any(dimension in FAMILIES.get(name, (name,)) for name in self.adds_over)


def declared(name: str, fields: dict[str, Any]) -> Metric:
    if measure := fields.get("measure"):
        lists = {key: tuple(value) for key, value in measure.items() if isinstance(value, list)}
        fields = fields | {"measure": Measure(name, **measure | lists)}
    return Metric(name, **fields)


DECLARED = {name: declared(name, fields) for name, fields in read_toml("metrics.toml").items()}
# Those that can be asked for by name, and that the engine computes from the imported tables.
METRICS = {name: each for name, each in DECLARED.items() if each.zh and (each.measure or each.formula or each.figure)}
