"""Runs queries: plan, compile, fetch."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from storelens.dates.period import Period
from storelens.facts.named import view
from storelens.facts.schema import COLUMNS, DATED, KINDS, Kind, header_of
from storelens.facts.snapshot import Snapshot
from storelens.facts.sql import identifier, quoted
from storelens.facts.store import FactStore
from storelens.goods.tables import GoodsTables
from storelens.metrics.catalog import Catalog
from storelens.metrics.columns import keys_of
from storelens.metrics.compiler import Compiler
from storelens.metrics.custom import list_metrics
from storelens.metrics.descriptions import describe, kinds_in
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS
from storelens.metrics.errors import UnavailableError
from storelens.metrics.given import Given
from storelens.metrics.parameters import Parameters
from storelens.metrics.plan import QueryPlan, checked, plan_of, root_scope
from storelens.metrics.quantities import in_asked_unit, refuse_mixed_units
from storelens.metrics.query import Query
from storelens.metrics.remarks import coverage_gaps, missing_days
from storelens.metrics.result import MOST_ROWS, Gap, Result, Row, plain_value
from storelens.metrics.selection import Selection
from storelens.metrics.statement import Statement
from storelens.metrics.trees import found
from storelens.workspace.workspace import Workspace

_REASONS_FOR_NO_FIGURE = ("withheld", "unlabelled", "left_out")
_NOT_SHOWN = (
    "store_code", "product_code", "city", "region", "price", "till", "tracking", "carrier", "delivery_status", "pickup",
    "phone",
)  # fmt: skip


class Engine:
    def __init__(
        self, workspace: Workspace, facts: FactStore, snapshot: Snapshot | None = None, chain: GoodsTables | None = None
    ) -> None:
        self.workspace, self.facts = workspace, facts
        self._fixed, self._chain = snapshot, chain
        self._catalog: Catalog | None = None

    @property
    def snapshot(self) -> Snapshot:
        return self._fixed or self.facts.snapshot()

    def catalog(self) -> Catalog:
        snapshot, catalog = self.snapshot, self._catalog
        if not catalog or catalog.snapshot is not snapshot:
            catalog = self._catalog = Catalog(snapshot, list_metrics(self.workspace), self._chain)
        return catalog

    def scoped(self, stores: Sequence[str] | None) -> "Engine":
        """An engine on a database of its own, whose every view holds only these stores, as they are now."""
        names, chain = None, None
        if stores is not None:
            chain = self.catalog().tables
            names = [*stores, *(key for key, name in self.catalog().codes("store").items() if name in stores)]
        return Engine(self.workspace, self.facts, Snapshot(self.workspace, self.facts.files, names), chain)

    def warm(self) -> None:
        catalog = self.catalog()
        if catalog.span():
            catalog.snapshot.load_rollups()
            catalog.snapshot.stored("sales")  # The lines pass their checksum before they are first read.

    def run(self, query: Query, today: date) -> Result:
        """Raises `UnavailableError` where no asked figure has a value at the asked level."""
        catalog = self.catalog()
        plan = plan_of(checked(query), today, catalog)
        refuse_mixed_units(plan.query, catalog, lambda probe: _fetched(plan_of(probe, today, catalog)))
        main, *baselines = plan.timeframes
        missing = missing_days(plan, today)
        result = Result(plan.query, [], main.period, baselines[0].period if baselines else None, missing)
        if not _has_data(plan):
            return replace(
                result, figure_gaps=tuple(gap for gap in plan.gaps if gap.reason not in _REASONS_FOR_NO_FIGURE)
            )
        rows = in_asked_unit(plan.query, _with_pace(plan, _fetched(plan)), catalog)
        lacks = [gap for reason in _REASONS_FOR_NO_FIGURE for gap in plan.gaps if gap.reason == reason]
        if lacks and any(all(row[name] is None for row in rows) for name in plan.query.group_by):
            rows = []  # Only the group without a name is left.
        none_passed = not rows and self._has_groups(query, today)
        if lacks and not (rows or none_passed):
            raise UnavailableError(lacks[0])
        return replace(
            result,
            rows=rows,
            sql=plan.sql,
            parameters=plan.parameters,
            figure_gaps=tuple(plan.gaps),
            find_coverage_gaps=partial(coverage_gaps, plan, missing),
            none_passed=none_passed,
        )

    def arrange(
        self, query: Query, today: date, rows: Sequence[Row], dimensions: Sequence[str], carried: Sequence[str] = ()
    ) -> Result:
        """Group, test and rank rows that an analysis worked out for the query's period and filters.

        `dimensions` tell the rows apart. Where the query keeps them all, a row keeps its `carried` keys too.
        """
        catalog, asked = self.catalog(), found(query, str)
        keys = [name + suffix for name in asked for suffix in ("", "_baseline")]
        figures = [key for key in keys if not rows or key in rows[0]]
        plan = plan_of(query, today, catalog, Given(rows, dimensions, figures, catalog.metrics))
        arranged = _fetched(plan)
        if carried and {*dimensions} <= {*query.group_by}:
            whole = {tuple(row[name] for name in dimensions): row for row in rows}
            own = (whole[tuple(row[name] for name in dimensions)] for row in arranged)
            arranged = [
                row | {k: more[k] for k in carried if k in more} for row, more in zip(arranged, own, strict=True)
            ]
        none_passed = bool(rows and not arranged)
        return Result(
            query, arranged, query.period, query.baseline, figure_gaps=tuple(plan.gaps), none_passed=none_passed
        )

    def check(self, query: Query, today: date) -> None:
        """Raises `UnavailableError` where the query cannot be planned. It runs nothing."""
        plan_of(checked(query), today, self.catalog())

    def periods(self, query: Query, today: date, *kinds: Kind) -> list[Period]:
        """The days over which these tables, or the sales, are summed: the period's, then any baseline's."""
        timeframes, scope, _ = root_scope(query.replace(same_store=False), today, self.catalog(), [*kinds] or ["sales"])
        baseline = [timeframes.baseline(scope.timeframe, query.baseline, ())] if query.baseline else []
        return [each.period for each in (scope.timeframe, *baseline)]

    def rows_sql(
        self,
        query: Query,
        today: date,
        columns: Sequence[str],
        parameters: Parameters,
        kind: Kind = "sales",
        *,
        summed: bool = False,
    ) -> str:
        """A SELECT of the rows of a query's period and filters, for SQL of an analysis's own.

        It has these columns, and each grouped dimension as `by NAME`. With `summed`, the rows may be a rollup's.
        """
        statement = Statement(parameters)
        rows = self._selection(query, today, kind, statement)
        keys = [f"{rows.key(name)} AS {quoted(f'by {name}')}" for name in rows.group_by]
        source = rows.source(columns, parameters, rows.rollup(columns) if summed else None)
        return statement.sql(f"SELECT {', '.join([*keys, *map(identifier, dict.fromkeys(columns))])} {source}")

    def lines(self, query: Query, today: date, limit: int = 200) -> list[Row]:
        """The latest of the imported rows behind a query."""
        catalog, parameters = self.catalog(), Parameters()
        kind, snapshot = (kinds_in(query.metrics, catalog.metrics) or DATED)[0], catalog.snapshot
        columns = [c for c in snapshot.all_columns(kind) if c not in _NOT_SHOWN and c in snapshot.columns[kind]]
        shown = ["stock_date" if kind == "stock" and column == "day" else column for column in columns]
        rows = self.rows_sql(query.replace(group_by=()), today, shown, parameters, kind)
        order = ", ".join(f"{name} DESC" for name in ("day", "stock_date", "time") if name in shown)
        latest = snapshot.fetch(f"FROM ({rows}) ORDER BY {order} LIMIT {int(limit)}", parameters.values)
        return [dict(zip(map(header_of, shown), map(plain_value, row), strict=True)) for row in latest]

    def select(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """Run trusted SQL over the views that are named after the kinds of table."""
        snapshot = self.snapshot
        for kind in COLUMNS.keys() & set(re.findall(r"[a-z_]+", sql)):
            view(snapshot, kind, self.catalog().rows)
        return snapshot.fetch(sql, parameters)

    def _selection(self, query: Query, today: date, kind: Kind, statement: Statement) -> Selection:
        timeframes, scope, _ = root_scope(checked(query), today, self.catalog(), [kind])
        return Compiler(timeframes, statement, scope).selection(kind, scope)

    def _has_groups(self, query: Query, today: date) -> bool:
        """Whether there would be rows, but for its tests and its conditions beyond plain filters."""
        sides = tuple(side.replace(filters=()) for side in query.sides)
        wider = query.replace(filters=query.plain_filters, thresholds=(), sides=sides)
        if "idle_days" in query.metrics:
            wider = wider.replace(group_by=(), ranking=None)
        if query.thresholds:  # Their figures may be the only ones that have a value.
            wider = wider.replace(metrics=tuple(keys_of(query)), ranking=None)
        return wider != query and bool(self.run(wider, today).rows)


def _has_data(plan: QueryPlan) -> bool:
    """Expenses and targets alone make no answer to a question that also asks about sales."""
    period, kinds = plan.timeframes[0].period, plan.kinds
    if period.start > plan.today:
        return kinds == ["targets"]
    events = [kind for kind in kinds if KINDS[kind].time == "event"]
    periods = [period, *(side.period for side in plan.query.sides if side.period)]
    covered = (plan.catalog.coverage(kind).any_in(each, plan.stores) for kind in events for each in periods)
    return "stock" in kinds or not events or any(covered)


def _fetched(plan: QueryPlan) -> list[Row]:
    fetched = plan.catalog.snapshot.fetch(plan.sql, plan.parameters)
    if len(fetched) > MOST_ROWS:
        raise UnavailableError(Gap("too_many_rows", ""))
    metrics = {key: describe(figure, plan.catalog.metrics) for figure, key in keys_of(plan.query).items()}
    whole = [key for key, metric in metrics.items() if metric.unit == "count" or not metric.numeric]
    numbers = [name for name in plan.query.group_by if plan.catalog.is_number(name)]
    keys = [key + suffix for key in whole for suffix in ("", "_baseline", "_change")]
    converted = {*keys, *numbers, *CALENDAR_DIMENSIONS, "cohort", "stock_date"}
    rows: list[Row] = [{} for _ in fetched]
    # A column at a time takes half as long as a row at a time.
    for place, key in enumerate(plan.keys):
        values = [row[place] for row in fetched]
        if key in converted:
            plain = {value: plain_value(value) for value in set(values)}
            values = [plain[value] for value in values]
        for row, value in zip(rows, values, strict=True):
            row[key] = value
    suffixes = ("", "_baseline") if plan.query.baseline else ("",)
    absent = dict.fromkeys(key + suffix for key in metrics if key not in plan.keys for suffix in suffixes)
    return [row | absent for row in rows] if absent else rows


def _with_pace(plan: QueryPlan, rows: list[Row]) -> list[Row]:
    """A store whose targets stop before the others' has no pace, since the time left is not its own."""
    if "target_shortfall" not in plan.keys:
        return rows
    main, targets = plan.timeframes[0], plan.catalog.coverage("targets")
    days, left = main.of("targets"), (main.of("targets").end - main.period.end).days
    lasting = targets.stores_in(Period.of_day(days.end), plan.stores)
    for row in rows:
        lacking = row.pop("target_shortfall")
        is_early = "store" in row and plan.query.period.unit != "month" and row["store"] not in lasting
        row["time_elapsed"] = None if is_early else (days.length - left) / days.length
        row["daily_needed"] = None if is_early or lacking is None else max(lacking, 0) / left
    return rows
