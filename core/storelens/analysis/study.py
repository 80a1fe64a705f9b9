"""What every analysis works from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self

from storelens.answers.reading import Reading
from storelens.answers.tables import with_named_sides
from storelens.dates.countries import Country, country_of
from storelens.dates.period import Period
from storelens.facts.schema import Kind
from storelens.jobs import Job
from storelens.metrics.catalog import Catalog
from storelens.metrics.definitions import Metric
from storelens.metrics.descriptions import describe
from storelens.metrics.engine import Engine
from storelens.metrics.errors import UnavailableError
from storelens.metrics.parameters import Parameters
from storelens.metrics.query import Figure, Query
from storelens.metrics.result import Result, Row
from storelens.metrics.wording import figure_label
from storelens.text.locale import Locale
from storelens.workspace.workspace import Workspace


@dataclass(frozen=True)
class Study:
    reading: Reading
    today: date
    locale: Locale
    engine: Engine
    workspace: Workspace
    job: Job

    @property
    def query(self) -> Query:
        assert self.reading.query, "a reading that reaches an analysis has a query"
        return self.reading.query

    @property
    def country(self) -> Country:
        return country_of(self.locale)

    @cached_property
    def catalog(self) -> Catalog:
        return self.engine.catalog()

    def about(self, query: Query) -> Self:
        return replace(self, reading=self.reading.replace(query=query))

    def metric(self, figure: Figure) -> Metric:
        """Any figure as a metric, with a label in the study's language."""
        metric = describe(figure, self.catalog.metrics)
        if isinstance(figure, str):
            return metric
        label = [figure_label(figure, self.locale, self.catalog.metrics)]
        return replace(metric, zh=label, en=label)

    def run(self, query: Query) -> Result:
        self.job.check()
        return with_named_sides(self.engine.run(query, self.today), self.catalog, self.locale)

    def try_run(self, query: Query) -> Result:
        """For supporting figures, whose absence is no reason to fail the answer."""
        try:
            return self.run(query)
        except UnavailableError:
            return Result(query, [], query.period)

    def rows(self, query: Query) -> list[Row]:
        return self.try_run(query).rows

    def row(self, query: Query) -> Row:
        """Of an ungrouped query; empty where there are no figures."""
        return next(iter(self.rows(query)), {})

    def arrange(self, query: Query, rows: Sequence[Row], dimensions: Sequence[str], *carried: str) -> Result:
        """The query's groups, tests and ranking, over rows that the analysis worked out."""
        self.job.check()
        return self.engine.arrange(query, self.today, rows, dimensions, carried)

    def named_stores(self, query: Query) -> Sequence[str] | None:
        """Those that the query's filters on stores, cities and regions leave; None without any."""
        named = self.catalog.stores_under(query.filters)
        return None if named is None else list(named)

    def stores(self, query: Query) -> Sequence[str]:
        return self.named_stores(query) or self.catalog.members("store")

    def span(self, query: Query, kind: Kind = "sales") -> Period | None:
        """Of the data that the query's stores have."""
        return self.catalog.coverage(kind).span(self.named_stores(query))

    def periods(self, query: Query) -> list[Period]:
        """The days with sales of the period, and then of any baseline."""
        return self.engine.periods(query, self.today)

    def rows_sql(
        self, query: Query, columns: Sequence[str], parameters: Parameters, kind: Kind = "sales", summed: bool = False
    ) -> str:
        """`Engine.rows_sql`, in brackets for a FROM clause."""
        return f"({self.engine.rows_sql(query, self.today, columns, parameters, kind, summed=summed)})"

    def fetch(self, sql: str, parameters: Parameters) -> list[Row]:
        """In the order of their columns, so that any later sort settles ties the same way each time."""
        self.job.check()
        cursor = self.catalog.snapshot.execute(f"FROM ({sql}) ORDER BY ALL", parameters.values)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    def require(self, metric: str, query: Query, *dimensions: str) -> None:
        """Raises the engine's own explanation, where the data lacks a metric at the query's level."""
        if gap := self.catalog.obstacle(metric, [*dimensions, *query.dimensions]):
            raise UnavailableError(gap)
