"""What a query means, worked out slowly over a list of lines. It shares no code with the engine."""

import math
import operator
import statistics
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache

from storelens.metrics import query as q

CALENDAR = ("day", "week", "month")
PLACES = {"store", "city", "weekday", *CALENDAR}
WHERE_AND_WHEN = {*PLACES, "hour", q.PART}
COMPARE = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}
FORMULAS = {
    "gross_profit": ("-", "revenue", "cost"),
    "gross_margin": ("/", "gross_profit", "revenue"),
    "avg_ticket": ("/", "revenue", "orders"),
}
SUMS = {
    "revenue": lambda lines: sum(line["revenue"] for line in lines),
    "cost": lambda lines: sum(line["cost"] for line in lines),
    "units": lambda lines: sum(line["units"] for line in lines),
    "order_value": lambda lines: sum(line["revenue"] for line in sold(lines)) or None,
    "orders": lambda lines: len({order_of(line) for line in sold(lines)}),
    "customers": lambda lines: len({line["member"] for line in sold(lines)} - {None}),
    "refund_count": lambda lines: len({order_of(line) for line in lines if line["revenue"] < 0}),
}
STATISTICS = {"sum": sum, "mean": statistics.fmean, "median": statistics.median, "max": max, "min": min}


def sold(lines):
    return [line for line in lines if line["revenue"] > 0]


def order_of(line):
    return (line["store"], line["day"], line["order_no"])


def start_of(grain, day):
    return {"day": day, "week": day - timedelta(day.weekday()), "month": day.replace(day=1)}[grain]


def position(grain, day):
    return day.year * 12 + day.month if grain == "month" else day.toordinal() // (7 if grain == "week" else 1)


def calculated(sign, left, right):
    if left is None or right is None or (sign == "/" and abs(right) < 1e-9):
        return None
    return {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}[sign](left, right)


def is_about(condition, dimensions):
    return set(condition.dimensions) <= set(dimensions)


@dataclass(frozen=True)
class Scope:
    first: object
    last: object
    filters: tuple = ()
    group_by: tuple = ()
    baseline: object = None
    # For a baseline: the first day of the period that it is set against, in the dimensions that are lined up.
    against: object = None
    aligned: tuple = ()
    # The days in which stores, products and members are picked, where a window reaches back beyond them.
    picking: tuple = None
    # A group with lines under any of these has sums of 0 here.
    around: tuple = ()
    # For a baseline: the days of the period, in which stores and products are picked.
    compared: tuple = None

    def alone(self, group_by):
        return replace(self, group_by=tuple(dict.fromkeys(group_by)), around=())

    def zero_without(self, conditions):
        dropped = [each for each in conditions if not is_about(each, PLACES)]
        wider = replace(self, filters=tuple(each for each in self.filters if each not in dropped), around=())
        return replace(self, around=(*self.around, wider)) if dropped else self

    def of_goods(self):
        dimensions = {*self.group_by, *(name for each in self.filters for name in each.dimensions)}
        return not {*self.group_by} & {"hour", "weekday", *CALENDAR} and not dimensions <= WHERE_AND_WHEN

    def lifted(self, over):
        kept = [
            each
            for each in self.filters
            if not is_about(each, over) or (getattr(each, "exclude", False) and is_about(each, self.group_by))
        ]
        return replace(self, filters=tuple(kept), around=())

    def earlier(self):
        dimensions = [*self.group_by, *(name for each in self.filters for name in each.dimensions)]
        aligned = tuple(name for name in CALENDAR if name in dimensions)
        moved = Scope(self.baseline.start, self.baseline.end, self.filters, self.group_by, None, self.first, aligned)
        moved = replace(moved, compared=(self.picking[0] if self.picking else self.first, self.last))
        same_days = [each for each in self.around if each.first == self.first]
        return moved.zero_without([c for c in self.filters if any(c not in each.filters for each in same_days)])


class Oracle:
    def __init__(self, lines, sides=()):
        self.lines, self.sides = lines, sides
        self.first_purchases = {line["member"]: line["day"] for line in reversed(sold(lines))}
        for name in ("groups", "picked", "table"):
            setattr(self, name, cache(getattr(self, name)))

    def rows(self, query, figures, beside):
        """For each group that is kept, the values of the figures, and of those beside them."""
        scope = Scope(query.period.start, query.period.end, query.filters, query.group_by, query.baseline)
        shared = {name for each in figures if isinstance(each, q.Share) for name in each.over} - set(query.group_by)
        scope = scope.zero_without(
            [c for c in query.filters if is_about(c, shared) or not (query.group_by or isinstance(c, q.Filter))]
        )
        scope = self.with_vanished(scope, (*query.thresholds, query.ranking))
        making = [each for each in figures if self.table(each, scope)[0] is not None]
        groups = {group for each in making for group in self.table(each, scope)[0]}
        groups = [g for g in groups if any(self.value(each, scope, g) is not None for each in making)]
        groups = [g for g in groups if "order" not in query.group_by or g in self.groups(scope)]
        unnamed = query.group_by if query.selects else ("member", "member_status")
        groups = [
            g for g in groups if all(key is not None for n, key in zip(query.group_by, g, strict=True) if n in unnamed)
        ]
        kept = self.kept(groups, query.thresholds, query.ranking if query.group_by else None, scope)
        return {group: [self.value(each, scope, group) for each in (*figures, *beside)] for group in kept}

    def with_vanished(self, scope, deciding):
        compares = "Change(" in repr(deciding) or "Baseline(" in repr(deciding)
        if compares and scope.baseline and scope.of_goods():
            return replace(scope, around=(*scope.around, replace(scope.earlier(), around=())))
        return scope

    def kept(self, groups, tests, ranking, scope, ties=True):
        groups = [group for group in groups if self.passes_all(tests, scope, group)]
        if not (ranking and ranking.cuts):
            return groups
        values = {group: self.value(ranking.metric, scope, group) for group in groups}
        sign, parts = -1 if ranking.descending else 1, {}
        for group in sorted(
            (g for g in groups if values[g] is not None), key=lambda g: (round(sign * values[g], 9), g)
        ):
            parts.setdefault(ranking.within and group[scope.group_by.index(ranking.within)], []).append(group)
        if ranking.limit == 1 and ties:
            return [
                g for part in parts.values() for g in part if math.isclose(values[g], values[part[0]], abs_tol=1e-9)
            ]
        return [
            g
            for part in parts.values()
            for g in part[: ranking.limit or math.ceil(round(len(part) * ranking.fraction, 9))]
        ]

    # Lines.

    def key(self, dimension, line, scope):
        if dimension in CALENDAR:
            return start_of(dimension, self.aligned(dimension, line["day"], scope))
        if dimension == "member_status":
            first = self.first_purchases.get(line["member"]) if line["member"] else None
            if not first or first > line["day"]:
                return None
            grain = next((name for name in CALENDAR if name in scope.group_by), None)
            together = not grain or self.key(grain, {"day": first}, scope) == self.key(grain, line, scope)
            return "new" if first >= scope.first and together else "returning"
        return {"weekday": line["day"].isoweekday(), "order": order_of(line)}.get(dimension) or line[dimension]

    def aligned(self, dimension, day, scope):
        if dimension not in scope.aligned:
            return day
        origin = scope.picking[0] if scope.picking else scope.first
        if scope.aligned == ("month",) and origin.day == scope.against.day:
            return day.replace(month=day.month + scope.against.month - origin.month, day=1)
        return day + (scope.against - origin)

    def meets(self, condition, line, scope):
        match condition:
            case q.Filter(match="present"):
                met = line[condition.dimension] is not None
            case q.Filter():
                met = self.key(condition.dimension, line, scope) in condition.values
            case q.NumberFilter():
                return COMPARE[condition.operator](line[condition.column], condition.value)
            case q.AnyOf():
                met = any(all(self.meets(each, line, scope) for each in option) for option in condition.options)
            case q.Among():
                own = replace(scope, aligned=()) if condition.period else scope
                key = tuple(self.key(name, line, own) for name in condition.dimensions)
                return (
                    None not in key and (key in self.picked(condition, replace(scope, around=()))) != condition.exclude
                )
        return met != condition.exclude

    def picked(self, among, around):
        scope = replace(around, filters=among.filters, group_by=among.dimensions)
        if among.period:
            scope = Scope(among.period.start, among.period.end, among.filters, among.dimensions)
        elif around.compared and not set(among.dimensions) & {"order", "member", *CALENDAR}:
            scope = Scope(*around.compared, among.filters, among.dimensions)
        elif around.picking and not set(among.dimensions) & {"order", *CALENDAR}:
            scope = replace(scope, first=around.picking[0], picking=None)
        groups = {group: lines for group, lines in self.groups(scope).items() if None not in group}
        if not (among.thresholds or among.ranking):
            return {group for group, lines in groups.items() if sold(lines)}
        return set(self.kept(list(groups), among.thresholds, among.ranking, scope, ties=False))

    def groups(self, scope):
        groups = {}
        for place, side in enumerate(self.sides if q.PART in scope.group_by else [q.Side()]):
            conditions = (*scope.filters, *side.filters)
            if any(each.kind == "among" and each.exclude and each.dimensions == ("order",) for each in conditions):
                conditions = (*conditions, q.Among(dimensions=("order",)))
            for line in self.lines:
                if scope.first <= line["day"] <= scope.last and all(self.meets(c, line, scope) for c in conditions):
                    key = tuple(place if name == q.PART else self.key(name, line, scope) for name in scope.group_by)
                    groups.setdefault(key, []).append(line)
        return groups

    # Figures. Each table is the groups that the figure makes, or None if it makes none, and its value for any group.

    def value(self, figure, scope, group):
        return figure if isinstance(figure, float) else self.table(figure, scope)[1](group)

    def table(self, figure, scope):
        if isinstance(figure, float):
            return None, lambda group: figure
        if isinstance(figure, str):
            return self.table(as_tree(figure), scope) if figure in FORMULAS else self.summed(SUMS[figure], scope)
        return getattr(self, f"_{figure.kind}")(figure, scope)

    def summed(self, total, scope, zero=True):
        idle = ((group, each.first == scope.first) for each in scope.around if zero for group in self.groups(each))
        values = {group: 0 for group, same_days in idle if same_days or self.traded(scope, group)}
        values |= {group: total(lines) for group, lines in self.groups(replace(scope, around=())).items()}
        return set(values), values.get

    def traded(self, scope, group):
        stores = scope.alone(name for name in scope.group_by if name in WHERE_AND_WHEN)
        stores = replace(stores, filters=tuple(each for each in scope.filters if is_about(each, WHERE_AND_WHEN)))
        return only(group, [name in WHERE_AND_WHEN for name in scope.group_by]) in self.groups(stores)

    def _aggregate(self, figure, scope):
        if figure.statistic == "count":
            return self.summed(lambda lines: len({line[figure.column] for line in sold(lines)} - {None}), scope)
        reduce = STATISTICS[figure.statistic]
        return self.summed(
            lambda lines: reduce([line[figure.column] for line in lines]), scope, figure.statistic == "sum"
        )

    def combined(self, sign, left, right):
        made = [groups for groups, _ in (left, right) if groups is not None]
        return set().union(*made) if made else None, lambda group: calculated(sign, left[1](group), right[1](group))

    def _arithmetic(self, figure, scope):
        return self.combined(figure.operator, self.table(figure.left, scope), self.table(figure.right, scope))

    def _scoped(self, figure, scope):
        if figure.period:
            if scope.against:
                return None, lambda group: None
            scope = replace(scope.alone(scope.group_by), baseline=figure.period).earlier()
            scope = replace(scope, against=scope.against if scope.aligned else None, compared=None)
        placed = any(is_about(each, PLACES) for each in figure.filters)
        narrow = replace(scope, filters=(*scope.filters, *figure.filters), around=() if placed else scope.around)
        return self.table(figure.figure, narrow.zero_without(figure.filters))

    def _total(self, figure, scope):
        kept = [name not in figure.over for name in scope.group_by]
        whole = scope.lifted(figure.over).alone(name for name in scope.group_by if name not in figure.over)
        groups, value = self.table(figure.figure, whole)
        return groups if all(kept) else None, lambda group: value(only(group, kept))

    def _share(self, figure, scope):
        return self.combined("/", self.table(figure.figure, scope), self._total(figure, scope))

    def _baseline(self, figure, scope):
        return self.table(figure.figure, scope.earlier()) if scope.baseline else (None, lambda group: None)

    def _change(self, figure, scope):
        before = self._baseline(figure, scope)
        if not figure.rate and scope.baseline and scope.of_goods():
            earlier = scope.earlier()
            before = self.table(figure.figure, replace(earlier, around=(*earlier.around, replace(scope, around=()))))
        change = self.combined("-", self.table(figure.figure, scope), before)
        size = None, lambda group: None if before[1](group) is None else abs(before[1](group))
        return self.combined("/", change, size) if figure.rate else change

    def pooled(self, figure, scope, groups, reduce):
        """A ratio is taken of its reduced parts."""
        tree = as_tree(figure) if figure in FORMULAS else figure
        if isinstance(tree, q.Arithmetic) and has_ratio(tree):
            return calculated(
                tree.operator, *(self.pooled(each, scope, groups, reduce) for each in (tree.left, tree.right))
            )
        values = [self.value(figure, scope, group) for group in groups]
        return figure if isinstance(figure, float) else None if None in values or not values else reduce(values)

    def _summary(self, figure, scope):
        finer = self.with_vanished(scope.alone([*scope.group_by, *figure.over]), figure.thresholds)
        kept, parts = [name in scope.group_by and name not in figure.over for name in finer.group_by], {}
        tested = [side for each in flat_tests(figure.thresholds) for side in (each.metric, each.value)]
        for group in set().union(*(self.table(each, finer)[0] or () for each in (figure.figure, *tested))):
            if all(key is not None for name, key in zip(finer.group_by, group, strict=True) if name in figure.over):
                passing = parts.setdefault(only(group, kept), [])
                passing += [group] if self.passes_all(figure.thresholds, finer, group) else []
        values = {key: self.statistic(figure, finer, groups) for key, groups in parts.items()}
        if set(figure.over) & set(scope.group_by):
            return None, lambda group: values.get(only(group, kept[: len(group)]))
        if figure.statistic == "count":
            values = {group: 0 for each in scope.around for group in self.groups(each)} | values
        return set(values), values.get

    def statistic(self, figure, scope, groups):
        if figure.statistic == "sum":
            values = [self.value(figure.figure, scope, group) for group in groups]
            return None if None in values else sum(values)
        known = {group: value for group in groups if (value := self.value(figure.figure, scope, group)) is not None}
        if figure.statistic == "mean":
            return self.pooled(figure.figure, scope, list(known), statistics.fmean)
        return (
            len(known)
            if figure.statistic == "count"
            else STATISTICS[figure.statistic](known.values())
            if known
            else None
        )

    def _window(self, figure, scope):
        grain, rows = next(name for name in CALENDAR if name in scope.group_by), scope.alone(scope.group_by)
        if figure.function in ("moving", "previous"):
            first = {"day": scope.first, "week": scope.first if scope.aligned else start_of("week", scope.first)}.get(
                grain
            )
            back = first - timedelta(figure.size * (7 if grain == "week" else 1)) if first else self.lines[0]["day"]
            rows = replace(rows, first=back, picking=scope.picking or (scope.first,))
        at, groups = scope.group_by.index(grain), self.table(figure.figure, rows)[0]

        def value(group):
            if group not in groups:
                return None
            behind = {
                position(grain, group[at]) - position(grain, other[at]): other
                for other in groups
                if other[:at] + other[at + 1 :] == group[:at] + group[at + 1 :]
            }
            if figure.function == "previous":
                return self.value(figure.figure, rows, behind[figure.size]) if figure.size in behind else None
            if figure.function == "running":
                return self.pooled(figure.figure, rows, [each for steps, each in behind.items() if steps >= 0], sum)
            recent = [each for steps, each in behind.items() if 0 <= steps < figure.size]
            known = [each for each in recent if self.value(figure.figure, rows, each) is not None]
            return self.pooled(figure.figure, rows, known, statistics.fmean)

        return self.table(figure.figure, scope)[0], value

    def _rank(self, figure, scope):
        field, alike = scope.lifted(figure.over), [name not in figure.over for name in scope.group_by]
        groups, value = self.table(figure.figure, field)
        named = (g for g in groups if all(key is not None or same for key, same in zip(g, alike, strict=True)))
        scores = {g: round(value(g), 9) * (1 if figure.descending else -1) for g in named if value(g) is not None}

        def place(group):
            rivals = [score for other, score in scores.items() if only(other, alike) == only(group, alike)]
            return 1 + sum(score > scores[group] for score in rivals) if group in scores else None

        return self.table(figure.figure, scope)[0], place

    def _streak(self, figure, scope):
        grain, rows = next(name for name in CALENDAR if name in scope.group_by), scope.alone(scope.group_by)
        tested = [side for each in flat_tests(figure.thresholds) for side in (each.metric, each.value)]
        at, lengths = scope.group_by.index(grain), {}
        for group in sorted(set().union(*(self.table(each, rows)[0] or () for each in tested)), key=lambda g: g[at]):
            before = (*group[:at], start_of(grain, group[at] - timedelta(1)), *group[at + 1 :])
            lengths[group] = lengths.get(before, 0) + 1 if self.passes_all(figure.thresholds, rows, group) else 0
        return set(lengths), lengths.get

    def _what_if(self, figure, scope):
        def changed(line):
            if not all(self.meets(each, line, scope) for each in figure.filters):
                return line
            columns = {"price": ["revenue"], "cost": ["cost"], "volume": ["revenue", "cost", "units"]}[figure.changed]
            return line | {
                name: line[name] + figure.by * line[name if figure.relative else "units"] for name in columns
            }

        def table(metric):
            if metric in FORMULAS:
                sign, left, right = FORMULAS[metric]
                return self.combined(sign, table(left), table(right))
            return self.summed(lambda lines: SUMS[metric](list(map(changed, lines))), scope)

        return table(figure.figure)

    # Tests, which are None where they hang on an unknown figure.

    def passes_all(self, tests, scope, group):
        results = [self.passes(each, scope, group) for each in tests]
        return False if False in results else None if None in results else True

    def passes(self, test, scope, group):
        if isinstance(test, q.AnyThreshold):
            results = [self.passes_all(option, scope, group) for option in test.options]
            met = True if True in results else None if None in results else False
            return None if met is None else met != test.exclude
        difference = calculated("-", self.value(test.metric, scope, group), self.value(test.value, scope, group))
        return None if difference is None else COMPARE[test.operator](round(difference, 8), 0)


def as_tree(metric):
    sign, left, right = FORMULAS[metric]
    return q.Arithmetic(operator=sign, left=left, right=right)


def has_ratio(figure):
    tree = as_tree(figure) if figure in FORMULAS else figure
    if not isinstance(tree, q.Arithmetic):
        return False
    return (tree.operator == "/" and not isinstance(tree.right, float)) or has_ratio(tree.left) or has_ratio(tree.right)


def flat_tests(tests):
    for test in tests:
        yield from flat_tests(sum(test.options, ())) if isinstance(test, q.AnyThreshold) else [test]


def only(group, kept):
    return tuple(key for key, keep in zip(group, kept, strict=True) if keep)
