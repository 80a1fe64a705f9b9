"""What the imported data can answer: its metrics, dimensions, names and dates."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

from storelens.dates.period import Period
from storelens.facts import lookups
from storelens.facts.named import supplies
from storelens.facts.records import StoredBatch
from storelens.facts.rollups import DAYS, Rollup
from storelens.facts.schema import COLUMNS, DATED, EXTRA, GOODS, NUMBER, Grain, Kind, amount_of
from storelens.facts.snapshot import Snapshot
from storelens.goods.goods import Goods
from storelens.goods.rows import GoodsRows
from storelens.goods.tables import GoodsTables
from storelens.metrics.coverage import Coverage, Stores
from storelens.metrics.definitions import METRICS, Measure, Metric
from storelens.metrics.dimensions import (
    BUILT_IN_DIMENSIONS,
    CALENDAR_DIMENSIONS,
    COMPUTED_DIMENSIONS,
    DIMENSIONS,
    ENTRY_DIMENSIONS,
    MEMBER_STATUSES,
    NUMBERS,
    PRODUCT_DIMENSIONS,
    STORE_DIMENSIONS,
    TIME_DIMENSIONS,
    column_of,
)
from storelens.metrics.platforms import is_delivery, namesakes
from storelens.metrics.query import PART, Condition, Filter
from storelens.metrics.result import Gap

F = TypeVar("F", bound=Callable[..., Any])

_GRAINS: tuple[Grain, ...] = ("line", "day", "week", "month")
_OF_THE_STOREROOM = (*STORE_DIMENSIONS, *PRODUCT_DIMENSIONS, *CALENDAR_DIMENSIONS, "ingredient")


def _remembered(method: F) -> F:
    """Unlike `functools.cache`, this lets an outdated catalog and its database go."""

    @wraps(method)
    def remembering(self: "Catalog", *arguments: object) -> Any:
        key = (method.__name__, *arguments)
        if key not in self._memory:
            self._memory[key] = method(self, *arguments)
        return self._memory[key]

    return cast("F", remembering)


class Catalog:
    def __init__(self, snapshot: Snapshot, custom: Iterable[Metric] = (), chain: GoodsTables | None = None) -> None:
        self.snapshot = snapshot
        self.version = snapshot.version
        self.groups = snapshot.groups
        self.metrics = METRICS | {metric.id: metric for metric in custom}
        self.goods = Goods(snapshot)
        self.tables = GoodsTables(self.goods, chain)
        self._memory: dict[tuple[object, ...], Any] = {}

    def rows(self, kind: Kind, rollup: Rollup | None = None, *, voided: bool = False) -> GoodsRows:
        return GoodsRows(self.tables, kind, rollup, voided=voided)

    @cached_property
    def dimensions(self) -> tuple[str, ...]:
        """Those that have names in the data."""
        named = (name for name in DIMENSIONS if any(self.has(kind, column_of(name)) for kind in DATED))
        return (*named, *self._headers(EXTRA))

    @cached_property
    def number_columns(self) -> tuple[str, ...]:
        """The headers of the files' own columns of numbers."""
        return tuple(header for header in self._headers(NUMBER) if header not in self._headers(EXTRA))

    def is_number(self, name: str) -> bool:
        return name in NUMBERS or name in self.number_columns

    def column(self, name: str) -> str:
        """The stored column that a dimension or a number is read from."""
        return name if name in NUMBERS else NUMBER + name if name in self.number_columns else column_of(name)

    def stores_under(self, filters: Iterable[Condition]) -> Stores:
        """The stores that may have rows under these filters."""
        stores: Stores = None
        for each in filters:
            if not isinstance(each, Filter) or each.dimension not in STORE_DIMENSIONS:
                continue
            if each.dimension == "store" and each.match == "equals" and not each.exclude and stores is None:
                stores = list(dict.fromkeys(map(str, each.values)))
            else:
                stores = [s for s in (self.members("store") if stores is None else stores) if self._may_pass(s, each)]
        return stores

    @property
    def grain(self) -> Grain:
        """The finest grain among the sales."""
        return min((batch.grain for batch in self.snapshot.batches["sales"]), key=_GRAINS.index, default="line")

    @property
    def has_time(self) -> bool:
        return self.has("sales", "time")

    @_remembered
    def members(self, dimension: str) -> tuple[str, ...]:
        """Sorted, and under their present names."""
        if dimension == "member_status":
            return MEMBER_STATUSES
        if dimension == "ingredient":
            return tuple(sorted(self.goods.ingredients))
        if dimension in (*TIME_DIMENSIONS, *COMPUTED_DIMENSIONS, *ENTRY_DIMENSIONS):
            return ()
        names = lookups.members(self.snapshot, column_of(dimension))
        if dimension == "product" and self.goods.ingredients:
            return tuple(name for name in names if name not in self.goods.ingredients)
        return names

    @_remembered
    def codes(self, dimension: str) -> dict[str, str]:
        """The stores' or products' codes, and their former names, each with the present name."""
        entity = next((entity for entity in lookups.ENTITIES if entity.name == dimension), None)
        if not entity:
            return {}
        codes = {}
        if any(entity.code in columns for columns in self.snapshot.columns.values()):
            table = lookups.lookup(self.snapshot, entity)
            codes = dict(self.snapshot.fetch(f"SELECT key, name FROM {table} WHERE is_code AND key <> name"))
        return self.snapshot.renames[dimension] | codes

    def attribute(self, store: str, name: str) -> Any:
        """A store's city, region, area or staff_count; None where it is unknown."""
        return self._attributes(name).get(store)

    def span(self, kind: Kind = "sales", stores: Sequence[str] = ()) -> Period | None:
        return self.coverage(kind).span(stores or None)

    @_remembered
    def coverage(self, kind: Kind, batch_ids: tuple[int, ...] | None = None) -> Coverage:
        """Of all the kind's imports, or of those given."""
        batches = [batch for batch in self.snapshot.batches[kind] if batch_ids is None or batch.id in batch_ids]
        return Coverage(self.snapshot, kind, batches)

    def coverage_of(self, metric: str) -> Coverage:
        return self.coverage("traffic" if metric == "visitors" else "sales")

    def available(self, metric: str, dimensions: Iterable[str] = ()) -> bool:
        return not self.obstacle(metric, dimensions)

    def obstacle(self, metric: str, dimensions: Iterable[str] = ()) -> Gap | None:
        """Why the metric has no value when grouped or filtered by these, in any period."""
        if metric not in self.metrics:
            return Gap("unknown_metric", metric)
        levels = [name for name in (*dimensions, *self.metrics[metric].dimensions) if name != PART]
        measures = self.at_level(self.metrics[metric], levels).measures
        gaps = (self.obstacle_to(measure, metric, each) for each in ((), levels) for measure in measures)
        return next(filter(None, gaps), None)

    def at_level(self, metric: Metric, dimensions: Iterable[str]) -> Metric:
        """The metric itself, or its `finer` one where its own table cannot be split by these."""
        is_too_fine = (not self._splits(each, name) for each in metric.measures for name in dimensions if name != PART)
        return self.metrics[metric.finer] if metric.finer and any(is_too_fine) else metric

    def obstacle_to(self, measure: Measure, subject: str, dimensions: Sequence[str]) -> Gap | None:
        if not self.snapshot.batches[measure.kind]:
            return Gap("not_imported", subject, needs=measure.kind)
        if measure.needs and not self.has(measure.kind, measure.needs):
            return Gap("not_imported", subject, needs=measure.lacks)
        levels = [*measure.per, *dimensions]
        for other in measure.requires:
            if gap := self.obstacle(other, levels):
                return replace(gap, subject=subject)
        lacking = next((name for name in levels if not self._splits(measure, name)), None)
        return Gap("no_level", subject, level=lacking) if lacking else None

    def has(self, kind: Kind, column: str) -> bool:
        """Whether any import of the kind has the column, or a list supplies it."""
        return len(self.lacking(kind, column)) < len(self.snapshot.batches[kind])

    @_remembered
    def lacking(self, kind: Kind, column: str) -> list[StoredBatch]:
        """The imports that say nothing of this column."""
        batches = self.snapshot.batches[kind]
        if (kind, column) == ("sales", "order_value"):
            return self.lacking(kind, "revenue")
        if column == "ingredient":
            return self.lacking(kind, "product") if kind in GOODS and self.goods.is_kept else batches
        if column == "counted":
            return self.lacking(kind, "quantity")
        if column == "worth":
            return [batch for batch in self.lacking(kind, "quantity") if not batch.has(amount_of(kind))]
        if (kind, column) == ("stock", "unit_cost") and self.has("purchases", "purchases"):
            return [batch for batch in self.lacking(kind, "product") if not batch.has(column)]
        if column == "stock_value":
            return [batch for batch in self.lacking(kind, "unit_cost") if not batch.has(column)]
        if column == "channel_fees":
            return self.lacking(kind, "revenue") if self.has("bills", "platform_fees") else batches
        if column == "order_count":
            return [batch for batch in batches if not (batch.has("order_no") or batch.has("order_count"))]
        if (kind, column) == ("sales", "unit_price"):
            return [batch for batch in batches if not (batch.has("revenue") and batch.has("units"))]
        if column == "refund":
            # A file of single lines would show its refunds; a file of totals hides them.
            showing = {batch.layout for batch in batches if batch.has_refunds}
            return [b for b in batches if not showing or (b.grain != "line" and b.layout not in showing)]
        lacking = [batch for batch in batches if not batch.has(column)]
        if lacking and supplies(self.snapshot, kind, column):
            key = "store" if column in lookups.STORE.attributes else "product"
            return [batch for batch in lacking if not batch.has(key)]
        return lacking

    @_remembered
    def coarse(self, kind: Kind) -> list[StoredBatch]:
        """The imports of weekly or monthly totals. Expenses and targets are spread over their days instead."""
        batches = self.snapshot.batches[kind] if kind in ("sales", "traffic") else []
        return [batch for batch in batches if batch.grain in ("week", "month")]

    @cached_property
    def has_uncosted_lines(self) -> bool:
        """As imported, before a product list fills in any cost."""
        [(found,)] = self.snapshot.fetch(f"SELECT bool_or(uncosted) FROM {self.snapshot.stored('sales', DAYS)}")
        return bool(found)

    @cached_property
    def has_unpriced_products(self) -> bool:
        """Some files give only the total of each order, and no amount for its products."""
        rows = self.snapshot.smallest("sales", "product", "revenue")
        return bool(self.snapshot.fetch(f"SELECT 1 FROM {rows} WHERE revenue IS NULL AND product IS NOT NULL LIMIT 1"))

    @_remembered
    def channels_in(self, kind: Kind) -> list[str]:
        rows = self.snapshot.smallest(kind, "channel")
        return [name for (name,) in self.snapshot.fetch(f"SELECT DISTINCT channel FROM {rows} ORDER BY 1") if name]

    @cached_property
    def delivery_channels(self) -> tuple[str, ...]:
        """With the till's own name for a platform whose bill calls it delivery."""
        named = [name for name in self.members("channel") if is_delivery(name, self.snapshot)]
        return tuple(
            dict.fromkeys(namesakes(named, self.channels_in("sales")) if self.snapshot.batches["bills"] else named)
        )

    def _splits(self, measure: Measure, dimension: str) -> bool:
        if measure.of_stores and dimension not in (*STORE_DIMENSIONS, *TIME_DIMENSIONS):
            return False
        if measure.source == "recipes" and dimension == "ingredient":
            return True
        if measure.source in ("counts", "variances") and dimension not in _OF_THE_STOREROOM:
            return False
        if measure.kind == "stock" and dimension == "weekday":
            return False
        if measure.kind != ENTRY_DIMENSIONS.get(
            dimension, "sales" if dimension in COMPUTED_DIMENSIONS else measure.kind
        ):
            return False
        return self.has(measure.kind, self.column(dimension))

    def _headers(self, prefix: str) -> list[str]:
        columns = sorted({column for kind in DATED for column in self.snapshot.columns[kind]})
        headers = (column.removeprefix(prefix) for column in columns if column.startswith(prefix))
        return [header for header in headers if header not in (*BUILT_IN_DIMENSIONS, *NUMBERS, *self.metrics)]

    def _may_pass(self, store: str, wanted: Filter) -> bool:
        value = store if wanted.dimension == "store" else self.attribute(store, wanted.dimension)
        if value is None:
            return True
        if wanted.match == "contains":
            return any(str(part).lower() in value.lower() for part in wanted.values) != wanted.exclude
        return (wanted.match == "present" or value in map(str, wanted.values)) != wanted.exclude

    @_remembered
    def _attributes(self, name: str) -> dict[str, Any]:
        if not any(name in self.snapshot.columns[kind] for kind in COLUMNS):
            return {}
        value = name if name in STORE_DIMENSIONS else f"{name}::DOUBLE"
        table = lookups.lookup(self.snapshot, lookups.STORE)
        return dict(self.snapshot.fetch(f"SELECT key, {value} FROM {table} WHERE NOT is_code"))
