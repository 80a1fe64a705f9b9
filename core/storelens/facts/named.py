"""Rows as the user knows them: under present names, and filled in from the store and product lists."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from storelens.facts import lookups
from storelens.facts.lookups import ENTITIES, PRODUCT, Entity
from storelens.facts.rollups import ORDER_KEY, ORDER_VALUE, REFUND, SOLD, Rollup
from storelens.facts.schema import COLUMNS, Kind
from storelens.facts.snapshot import Snapshot
from storelens.facts.sql import identifier


def supplies(snapshot: Snapshot, kind: Kind, column: str) -> bool:
    """Whether the lists, or other kinds of fact, can fill in this column."""
    if column == "cost":
        is_costed = snapshot.batches["purchases"] and "product" in snapshot.columns[kind]
        is_costed = is_costed or supplies(snapshot, kind, "unit_cost")
        return kind == "sales" and "units" in snapshot.columns[kind] and bool(is_costed)
    entity = _owner(column)
    if not entity or entity.name not in snapshot.columns[kind]:
        return False
    if column in snapshot.columns[entity.listed_in]:
        return True
    known = any(column in columns and entity.name in columns for columns in snapshot.columns.values())
    return known and not all(batch.has(column) for batch in snapshot.batches[kind])


class NamedRows:
    """Builds one SELECT, joining only what the wanted columns need."""

    def __init__(self, snapshot: Snapshot, kind: Kind, rollup: Rollup | None = None, *, voided: bool = False) -> None:
        """With `voided`, the lines of the voided orders take the place of those that count."""
        self._snapshot, self._rollup, self._voided = snapshot, rollup, voided
        self._kind: Kind = kind
        self._joins: dict[str, str] = {}

    def select(self, columns: Iterable[str]) -> str:
        values = {column: self._value(column) for column in columns}
        selected = ", ".join(
            sql if sql == _own(name) else f"{sql} AS {identifier(name)}" for name, sql in values.items()
        )
        stored = self._stored(" ".join([selected, *self._joins.values()]))
        return " ".join([f"SELECT {selected} FROM {stored} AS f", *self._joins.values()])

    def relation(self, columns: Sequence[str]) -> str:
        """For a FROM clause: the stored rows themselves, where they are enough."""
        if all(self._value(column) == _own(column) for column in columns):
            return self._stored(" ".join(map(identifier, columns)))
        return f"({self.select(columns)})"

    def _stored(self, sql: str) -> str:
        """A relation with the columns that this SQL mentions."""
        snapshot, sql = self._snapshot, sql.lower()
        if self._voided or self._rollup:
            return snapshot.voided() if self._voided else snapshot.stored(self._kind, self._rollup)
        return snapshot.lines(self._kind, [c for c in snapshot.all_columns(self._kind) if identifier(c).lower() in sql])

    def _value(self, column: str) -> str:
        if entity := next((entity for entity in ENTITIES if entity.name == column), None):
            return self._name(entity)
        if (entity := _owner(column)) and supplies(self._snapshot, self._kind, column):
            return self._attribute(entity, column)
        if entity and column not in COLUMNS[self._kind]:
            return "NULL::DOUBLE"
        if column == "first_day":
            return self._looked_up(lookups.first_purchases(self._snapshot), _own("member"), column)
        if column == "tables":
            seen = self._looked_up(lookups.tables_seen(self._snapshot), self._value("store"), column)
            return f"coalesce({self._value('table_count')}, {seen})"
        return _own(column) if self._rollup or self._kind != "sales" else self._of_line(column)

    def _looked_up(self, table: str, key: str, column: str) -> str:
        self._joins.setdefault(table, f"LEFT JOIN {table} ON {key} = {table}.key")
        return f"{table}.{column}"

    def _of_line(self, column: str) -> str:
        match column:
            case "refund":
                return REFUND
            case "cost" if supplies(self._snapshot, self._kind, "cost"):
                return f"coalesce(f.cost, (f.units::DECIMAL(38,6) * {self._unit_cost()})::DECIMAL(18,6))"
            case "uncosted":
                return f"({self._of_line('cost')} IS NULL AND {SOLD})"
            case "sold":
                return SOLD
            case "order_key":
                return ORDER_KEY
            case "order_value":
                return ORDER_VALUE
            case "unit_price":
                return (
                    "CASE WHEN revenue > 0 AND units > 0 THEN round((revenue + coalesce(discount, 0)) / units, 6) END"
                )
        return _own(column)

    def _unit_cost(self) -> str:
        return self._value("unit_cost")

    def _name(self, entity: Entity) -> str:
        if not (table := lookups.names(self._snapshot, entity)):
            return _own(entity.name)
        return f"coalesce({self._looked_up(table, _own(entity.name), 'name')}, {_own(entity.name)})"

    def _attribute(self, entity: Entity, column: str) -> str:
        """The row's own value, else the one known for its code, else for its name."""
        keys = {f"{entity.name}_by_name": f"key = {self._name(entity)} AND NOT {entity.name}_by_name.is_code"}
        if entity is PRODUCT and entity.code in self._snapshot.columns[self._kind]:
            keys = {"product_by_code": "key = f.product_code AND product_by_code.is_code", **keys}
        table = lookups.lookup(self._snapshot, entity)
        for alias, condition in keys.items():
            self._joins.setdefault(alias, f"LEFT JOIN {table} AS {alias} ON {alias}.{condition}")
        own = [_own(column)] if column in COLUMNS[self._kind] else []
        return f"coalesce({', '.join([*own, *(f'{alias}.{column}' for alias in keys)])})"


def view(snapshot: Snapshot, kind: Kind, rows: Callable[[Kind], NamedRows] | None = None) -> str:
    """The view named after the kind, with every column. `rows` may fill in more than the lists do."""
    if entity := next((entity for entity in ENTITIES if entity.listed_in == kind), None):
        return snapshot.define("VIEW", kind, lambda: _one_row_each(snapshot, entity))
    more = ["order_key", "unit_cost", "price"] if kind == "sales" else []
    named = rows or partial(NamedRows, snapshot)
    return snapshot.define("VIEW", kind, lambda: named(kind).select([*snapshot.all_columns(kind), *more]))


def _one_row_each(snapshot: Snapshot, entity: Entity) -> str:
    table = lookups.lookup(snapshot, entity)
    codes = f"SELECT name, min(key) AS {entity.code} FROM {table} WHERE is_code GROUP BY name"
    return f"""SELECT key AS {entity.name}, {entity.code}, {", ".join(entity.attributes)}
               FROM {table} LEFT JOIN ({codes}) USING (name) WHERE NOT is_code"""


def _owner(column: str) -> Entity | None:
    return next((entity for entity in ENTITIES if column in entity.attributes), None)


def _own(column: str) -> str:
    return f"f.{identifier(column)}"
