"""Binds a figure to its scope as a term, adding to the statement whatever stages that term reads."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, singledispatchmethod

from storelens.dates.period import Period
from storelens.facts.schema import Kind
from storelens.metrics import steps, what_ifs
from storelens.metrics.aggregates import measure_of, presence_in
from storelens.metrics.availability import require
from storelens.metrics.catalog import Catalog
from storelens.metrics.definitions import DECLARED, Measure
from storelens.metrics.descriptions import accumulates, describe, kinds_in
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, ordered_dimension
from storelens.metrics.errors import UnavailableError
from storelens.metrics.given import Given
from storelens.metrics.idle_groups import with_idle_groups
from storelens.metrics.query import (
    PART,
    Aggregate,
    Among,
    AnyThreshold,
    Arithmetic,
    Baseline,
    Change,
    Figure,
    Operand,
    Rank,
    Ranking,
    Scoped,
    Share,
    Side,
    Streak,
    Summary,
    Test,
    Total,
    WhatIf,
    Window,
)
from storelens.metrics.result import Gap
from storelens.metrics.scope import Scope
from storelens.metrics.selection import Pick, Selection
from storelens.metrics.statement import Statement
from storelens.metrics.terms import NULL, Formula, Lookup, Sum, Term, divided, pooled
from storelens.metrics.timeframes import Timeframes
from storelens.metrics.trees import compares, first_metric, outermost, periods_in


class Compiler:
    """Each method raises `UnavailableError` for what the data cannot give."""

    def __init__(
        self,
        timeframes: Timeframes,
        statement: Statement,
        root: Scope,
        sides: Sequence[Side] = (),
        given: Given | None = None,
    ) -> None:
        self.statement, self._timeframes = statement, timeframes
        self._root, self._sides, self._given = root, sides, given
        self._catalog: Catalog = timeframes.catalog
        self._picked: Callable[[Among, Scope], Pick] = cache(self._pick)

    @singledispatchmethod
    def term(self, figure: Operand, scope: Scope) -> Term:
        return Formula(f"({figure!r})")

    def test(self, tests: Sequence[Test], scope: Scope) -> Term:
        """Whether a group passes them all. It is NULL where that hangs on an unknown figure."""
        return _joined("AND", [self._test(each, scope) for each in tests])

    def selection(self, kind: Kind, scope: Scope) -> Selection:
        if any(isinstance(each, Among) and each.exclude and each.dimensions == ("order",) for each in scope.filters):
            # A refund alone is no order, so it is not one of those without a drink.
            scope = replace(scope, filters=(*scope.filters, Among(dimensions=("order",))))
        picks = tuple(
            (each, self._picked(each, self._scope_of(each, scope))) for each in outermost(scope.filters, Among)
        )
        labelled = tuple(name for name in scope.labelled if self._catalog.lacking(kind, self._catalog.column(name)))
        return Selection(self._catalog, kind, scope.timeframe, scope.filters, scope.group_by, picks, 0, labelled)

    def with_idle_groups(self, scope: Scope, tests: Sequence[Test], ranking: Ranking | None) -> Scope:
        if self._given:
            return scope
        baseline = self._baseline_scope(scope) if scope.baseline else None
        return with_idle_groups(scope, tests, ranking, self._catalog, baseline)

    def sort_key(self, figure: Figure, column: str) -> str:
        """Rounded, so that equal ratios tie. Sums are exact already."""
        metric = describe(figure, self._catalog.metrics)
        return f"round({column}, {steps.DIGITS})" if metric.numeric and not metric.measure else column

    @term.register
    def _metric(self, figure: str, scope: Scope) -> Term:
        if self._given:
            return self._given.term(figure, scope, self._root, self.statement)
        metric = self._catalog.metrics.get(figure) or DECLARED.get(figure)
        if not metric or not metric.measures:
            raise UnavailableError(Gap("unknown_metric", figure))
        scope = scope if scope.subject else replace(scope, subject=figure)
        metric = self._catalog.at_level(metric, scope.dimensions)
        if metric.measure:
            return self._sum(metric.measure, scope)
        term = self.term(metric.tree, scope)
        return term if metric.is_ratio or not metric.formula else Formula("round({0}, 6)", (term,))

    @term.register
    def _aggregate(self, figure: Aggregate, scope: Scope) -> Term:
        if self._given:
            raise UnavailableError(Gap("not_here", figure.column))
        measure = measure_of(figure, self._catalog, scope.dimensions)
        return self._sum(measure, replace(scope, subject=scope.subject or figure.column))

    @term.register
    def _arithmetic(self, figure: Arithmetic, scope: Scope) -> Term:
        self._require_numbers(figure.left, figure.right)
        if not periods_in(figure):
            kinds = (*scope.partners, *kinds_in(figure, self._catalog.metrics))
            scope = replace(scope, partners=tuple(dict.fromkeys(kinds)))
        operands = self.term(figure.left, scope), self.term(figure.right, scope)
        if figure.operator == "/":
            return divided(*operands)
        sql = f"({{0}} {figure.operator} {{1}})"
        return Formula(sql if scope.subject else f"round({sql}, 8)", operands)

    @term.register
    def _scoped(self, figure: Scoped, scope: Scope) -> Term:
        if figure.period:
            # A period of its own has no baseline.
            if scope.is_baseline:
                return NULL
            scope = self._in_period(scope, figure.period)
        return self.term(figure.figure, scope.narrowed(figure.filters))

    @term.register
    def _total(self, figure: Total, scope: Scope) -> Term:
        whole = scope.lifted(figure.over).grouped([name for name in scope.group_by if name not in figure.over])
        term = self.term(figure.figure, whole)
        if whole.group_by == scope.group_by:
            return term
        rows = self.statement.stage(whole.group_by, {"value": term})
        select = f"SELECT {steps.listed(whole.group_by, 'value')} FROM {rows}"
        return Lookup(self.statement.step("totals", select), whole.group_by)

    @term.register
    def _share(self, figure: Share, scope: Scope) -> Term:
        metric = describe(figure.figure, self._catalog.metrics)
        if metric.is_ratio or not metric.numeric:
            raise UnavailableError(Gap("no_share", first_metric(figure)))
        # The total is summed afresh, since the orders of several categories add up to more than all orders.
        share = divided(
            self.term(figure.figure, scope), self.term(Total(figure=figure.figure, over=figure.over), scope)
        )
        return Formula("round({0}, 12)", (share,))

    @term.register
    def _baseline(self, figure: Baseline, scope: Scope) -> Term:
        if scope.is_baseline:
            return NULL
        if not scope.baseline:
            raise UnavailableError(Gap("no_baseline", first_metric(figure)))
        return self.term(figure.figure, self._baseline_scope(scope))

    @term.register
    def _change(self, figure: Change, scope: Scope) -> Term:
        self._require_numbers(figure.figure)
        now, before = self.term(figure.figure, scope), self.term(Baseline(figure=figure.figure), scope)
        if not (figure.rate or self._given or scope.is_baseline) and scope.can_be_new:
            # What is new rose by all of its figure, though it has no baseline and no rate.
            before = self.term(figure.figure, self._baseline_scope(scope).zero_with(scope))
        if not figure.rate:
            return Formula("round({0} - {1}, 8)", (now, before))
        rate = divided(Formula("({0} - {1})", (now, before)), Formula("abs({0})", (before,)))
        return Formula("round({0}, 12)", (rate,))

    @term.register
    def _summary(self, figure: Summary, scope: Scope) -> Term:
        # Within a metric's definition it is of the group itself, whatever the query is grouped by.
        keys = tuple(name for name in scope.group_by if scope.subject or name not in figure.over)
        finer = self.with_idle_groups(scope.grouped([*scope.group_by, *figure.over]), figure.thresholds, None)
        columns, counted = {"value": self.term(figure.figure, finer)}, "true"
        if figure.statistic in ("sum", "mean", "median"):
            self._require_numbers(figure.figure)
        if figure.thresholds:
            columns["passes"], counted = self.test(figure.thresholds, finer), "passes"
        if figure.statistic == "mean":
            value, parts = pooled(columns["value"], steps.mean_of(f"FILTER ({counted} AND value IS NOT NULL)"))
            columns |= parts
        else:
            value = steps.statistic_of(figure.statistic, counted)
        rows = self.statement.stage(finer.group_by, columns)
        if figure.statistic in ("first", "last"):
            rows = steps.with_ends(rows, self._along(figure.over))
        rows = steps.of_named(rows, figure.over)
        if figure.statistic == "median":
            rows = steps.tallied(rows, keys, counted)
        step = self.statement.step("summary", steps.summary(rows, keys, value))
        term = Lookup(step, keys, makes_groups=keys == scope.group_by)
        if figure.statistic == "count" and term.makes_groups and scope.zero_in:
            return Formula("coalesce({0}, if({1}, 0, NULL))", (term, self._has_rows_around("sales", scope)))
        return term

    @term.register
    def _window(self, figure: Window, scope: Scope) -> Term:
        self._require_numbers(figure.figure)
        rows, adds = scope.grouped(scope.group_by), figure.function in ("running", "ahead")
        along = ordered_dimension(scope.group_by) if adds and scope.group_by else self._along(scope.group_by)
        if adds and not accumulates(figure.figure, along or scope.group_by[-1], self._catalog.metrics):
            raise UnavailableError(Gap("no_running_total", first_metric(figure)))
        if not adds and along in CALENDAR_DIMENSIONS:
            week_start = self._catalog.snapshot.business.week_start
            earlier = scope.timeframe.reaching_back(along, figure.size, week_start)
            rows = replace(rows, timeframe=earlier, picking=scope.picking or scope.timeframe)
        columns, frame = {"value": self.term(figure.figure, rows)}, steps.frame(figure, scope.group_by, along)
        if figure.function == "previous":
            value = f"max(value) {frame}"
        else:
            aggregate = steps.sum_of(frame) if adds else steps.mean_of(f"FILTER (value IS NOT NULL) {frame}")
            value, parts = pooled(columns["value"], aggregate)
            columns |= parts
        if figure.function == "ahead":
            value = f"if(count(*) {frame} = 0, 0, {value})"
        stage = self.statement.stage(scope.group_by, columns)
        select = f"SELECT {steps.listed(scope.group_by, f'{value} AS value')} FROM {stage}"
        return self._beside(figure.figure, scope, self.statement.step(f"{figure.function}_figures", select))

    @term.register
    def _rank(self, figure: Rank, scope: Scope) -> Term:
        if ungrouped := [name for name in figure.over if name not in scope.group_by]:
            raise UnavailableError(Gap("not_grouped", "", level=ungrouped[0]))
        rows = self.statement.stage(scope.group_by, {"value": self.term(figure.figure, scope.lifted(figure.over))})
        select = steps.places(
            rows, scope.group_by, figure.over, self.sort_key(figure.figure, "value"), figure.descending
        )
        return self._beside(figure.figure, scope, self.statement.step("places", select))

    @term.register
    def _streak(self, figure: Streak, scope: Scope) -> Term:
        along, passes = self._along(scope.group_by), self.test(figure.thresholds, scope.grouped(scope.group_by))
        rows = self.statement.stage(scope.group_by, {"passes": Formula("({0} IS TRUE)", (passes,))})
        step = self.statement.step("streaks", steps.streak(rows, scope.group_by, along))
        return Lookup(step, scope.group_by, makes_groups=True)

    @term.register
    def _what_if(self, figure: WhatIf, scope: Scope) -> Term:
        if self._given:
            raise UnavailableError(Gap("no_what_if", first_metric(figure)))
        what_ifs.check(figure, scope)
        return self.term(figure.figure, replace(scope, what_ifs=(*scope.what_ifs, figure)))

    def _sum(self, measure: Measure, scope: Scope) -> Term:
        if scope.what_ifs:
            return self._adjusted(measure, scope)
        partners = tuple(kind for kind in scope.partners if kind not in (measure.kind, "stock"))
        term = Sum(measure, self._rows(measure, scope), scope.subject, partners)
        if measure.source == "voids":
            return Formula("coalesce({0}, if({1}, 0, NULL))", (term, self._has_rows("sales", scope)))
        if not (measure.can_be_zero and scope.zero_in):
            return term
        here, around = self._has_rows(measure.kind, scope), self._has_rows_around(measure.kind, scope)
        return Formula("CASE WHEN {1} THEN {0} WHEN {2} THEN 0 END", (term, here, around))

    def _adjusted(self, measure: Measure, scope: Scope) -> Term:
        """The sum, plus what the outermost what-if adds to it in the rows that it is about."""
        change, *others = scope.what_ifs
        before = replace(scope, what_ifs=tuple(others))
        total = self._sum(measure, before)
        part = replace(before, filters=(*scope.filters, *change.filters), zero_in=())
        for by, base in what_ifs.additions(change, measure, scope.subject):
            if not base:
                total = Formula(f"({{0}} + ({by!r}))", (total,))
                continue
            present = replace(presence_in(base.kind), source=base.source)
            operands = total, self._sum(base, part), Sum(present, self._rows(present, part))
            total = Formula(f"round({{0}} + if({{2}}, {{1}} * ({by!r}), 0), 6)", operands)
        return total

    def _rows(self, measure: Measure, scope: Scope) -> tuple[Selection, ...]:
        scopes = [scope]
        if PART in scope.group_by:
            timed = (self._in_period(scope, side.period) if side.period else scope for side in self._sides)
            scopes = [
                replace(each, filters=(*each.filters, *side.filters))
                for each, side in zip(timed, self._sides, strict=True)
            ]
            if scope.is_baseline and any(side.period for side in self._sides):
                raise UnavailableError(Gap("two_comparisons", scope.subject))
        rows = []
        for side, each in enumerate(scopes):
            require(measure, each, self._catalog)
            rows.append(replace(self.selection(measure.kind, each), side=side))
        return tuple(rows)

    def _has_rows(self, kind: Kind, scope: Scope) -> Term:
        measure = presence_in(kind)
        return Sum(measure, self._rows(measure, scope))

    def _has_rows_around(self, kind: Kind, scope: Scope) -> Term:
        around = []
        for other, own in scope.zero_in:
            if not own or kind == "sales":
                there = self._has_rows(own or kind, other)
                elsewhen = not own and other.timeframe != scope.timeframe
                around.append(_joined("AND", [there, self._traded(kind, scope)]) if elsewhen else there)
        return _joined("OR", around) if around else Formula("false")

    def _traded(self, kind: Kind, scope: Scope) -> Term:
        """Whether the group's stores have data in the period. Where they have none, nothing is known to be 0."""
        stores = scope.of_stores()
        rows = self.statement.stage(stores.group_by, {"value": self._has_rows(kind, stores)})
        select = f"SELECT {steps.listed(stores.group_by, 'value')} FROM {rows}"
        return Lookup(self.statement.step("traded", select), stores.group_by)

    def _test(self, test: Test, scope: Scope) -> Term:
        if isinstance(test, AnyThreshold):
            any_of = _joined("OR", [self.test(option, scope) for option in test.options])
            return Formula("(NOT {0})", (any_of,)) if test.exclude else any_of
        left, right = self.term(test.metric, scope), self.term(test.value, scope)
        if not any(describe(each, self._catalog.metrics).numeric for each in (test.metric, test.value)):
            return Formula(f"({{0}}::VARCHAR {test.operator} {{1}}::VARCHAR)", (left, right))
        self._require_numbers(test.metric, test.value)
        if isinstance(left, Sum) and isinstance(test.value, float):
            return Formula(f"({{0}} {test.operator} {{1}}::DOUBLE)", (left, right))
        return Formula(f"(round({{0}} - {{1}}, {steps.DIGITS}) {test.operator} 0)", (left, right))

    def _scope_of(self, among: Among, around: Scope) -> Scope:
        """The scope in which it picks."""
        timeframe, baseline = around.timeframe, around.baseline
        if among.period:
            timeframe = self._timeframes.of(among.period)
            baseline = self._root.baseline if among.period == self._root.timeframe.asked else None
        elif not baseline and compares(among):
            timeframe, baseline = self._root.timeframe, self._root.baseline
        elif around.against and {*among.dimensions}.isdisjoint(("order", "member", *CALENDAR_DIMENSIONS)):
            timeframe = around.against  # The best store is compared with its own past.
        elif around.picking and {*among.dimensions}.isdisjoint(("order", *CALENDAR_DIMENSIONS)):
            timeframe = around.picking
        return Scope(timeframe, among.filters, among.dimensions, baseline)

    def _pick(self, among: Among, scope: Scope) -> Pick:
        if among.period and not self._catalog.coverage("sales").any_in(scope.timeframe.period):
            raise UnavailableError(Gap("no_such_period", "", days=(among.period.start, among.period.end)))
        ranking = among.ranking if among.ranking and among.ranking.cuts else None
        scope = self.with_idle_groups(scope, among.thresholds, ranking)
        columns = {"value": self.term(ranking.metric, scope)} if ranking else {}
        conditions = [*steps.named(among.dimensions), *(["value IS NOT NULL"] if ranking else [])]
        if among.thresholds or not ranking:
            columns["passes"] = self.test(among.thresholds, scope) if among.thresholds else self.term("has_sold", scope)
            conditions.append("passes")

        def step() -> str:
            rows = f"FROM {self.statement.stage(among.dimensions, columns)} WHERE {' AND '.join(conditions)}"
            if ranking:
                rows = steps.ranked(rows, ranking, self.sort_key(ranking.metric, "value"), among.dimensions, None)
            return self.statement.step("picked", f"SELECT {steps.listed(among.dimensions)} {rows}")

        tests_orders = among.dimensions == ("order",) and not ranking
        return Pick(cache(step), self.statement.test_of_order(columns["passes"]) if tests_orders else None)

    def _baseline_scope(self, scope: Scope) -> Scope:
        assert scope.baseline
        timeframe = self._timeframes.baseline(scope.timeframe, scope.baseline, scope.dimensions)
        moved = replace(
            scope,
            timeframe=timeframe,
            baseline=None,
            against=scope.picking or scope.timeframe,
            picking=None,
            zero_in=(),
        )
        return moved.zero_without(scope.zeroed_filters)

    def _in_period(self, scope: Scope, period: Period) -> Scope:
        timeframe = self._timeframes.beside(scope.timeframe, period, scope.dimensions)
        return replace(scope, timeframe=timeframe, baseline=None, picking=None, zero_in=())

    def _beside(self, figure: Figure, scope: Scope, step: str) -> Term:
        """A step's value, for the groups that the figure itself has."""
        return Formula("{0}", (Lookup(step, scope.group_by), self.term(figure, scope)))

    def _along(self, dimensions: tuple[str, ...]) -> str:
        if not (along := ordered_dimension(dimensions)):
            raise UnavailableError(Gap("not_in_time", ""))
        return along

    def _require_numbers(self, *operands: Operand) -> None:
        if not all(describe(each, self._catalog.metrics).numeric for each in operands):
            raise UnavailableError(Gap("not_a_number", ""))


def _joined(operator: str, terms: Sequence[Term]) -> Term:
    places = f" {operator} ".join(f"{{{place}}}" for place in range(len(terms)))
    return Formula(f"({places or 'true'})", tuple(terms))
