"""One SQL statement, built a stage at a time. A stage has a row for each group, and a column for each term.

Tables meet in a union of their sums, and a join only ever looks up one row by all its keys, so no row counts twice.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from storelens.facts.sql import union
from storelens.metrics.dimensions import key_name
from storelens.metrics.parameters import Parameters
from storelens.metrics.result import Gap
from storelens.metrics.selection import RowTest, Selection
from storelens.metrics.sums import Sums
from storelens.metrics.terms import Lookup, Sum, Term, leaves, written


class Statement:
    def __init__(self, parameters: Parameters | None = None) -> None:
        self.parameters = parameters or Parameters()
        self.gaps: list[Gap] = []
        self._steps: dict[str, str] = {}

    def sql(self, select: str) -> str:
        if [*self._steps.values()] == ["sums"] and select.count(" FROM sums ") == 1:
            # Most statements have this one step, which DuckDB plans sooner as a subquery.
            return select.replace(" FROM sums ", f" FROM (\n  {next(iter(self._steps))})\n")
        steps = ",\n".join(f"{name} AS (\n  {sql})" for sql, name in self._steps.items())
        return f"WITH {steps}\n{select}" if steps else select

    def step(self, name: str, sql: str) -> str:
        """Add a common table expression, unless the same one is there, and return its name."""
        return self._steps.setdefault(sql, _unused(name, self._steps.values()))

    def stage(self, group_by: Sequence[str], terms: Mapping[str, Term]) -> str:
        """Return the name of a step with the keys and these columns."""
        inputs = list(dict.fromkeys(leaf for term in terms.values() for leaf in leaves(term)))
        keys, names = [key_name(name) for name in group_by], dict[Sum | Lookup, str]()
        parts = self._sums([each for each in inputs if isinstance(each, Sum)], names)
        lookups = [each for each in inputs if isinstance(each, Lookup)]
        making = [each for each in lookups if each.makes_groups]
        names |= {each: f"{each.step}_{each.column}" for each in making}
        for step in dict.fromkeys(each.step for each in making):
            values = (f"{each.column} AS {names[each]}" for each in making if each.step == step)
            parts.append(f"SELECT {', '.join([*keys, *values])} FROM {step}")
        sums = self.step("sums", _merged(parts, keys, dict.fromkeys(names.values())))
        joins = dict.fromkeys(_join(sums, each) for each in lookups if each not in names)
        names |= {each: f"{each.step}.{each.column}" for each in lookups if each not in names}
        columns = {name: written(term, names.__getitem__) for name, term in terms.items()}
        if all(sql == name for name, sql in columns.items()):
            return sums
        selected = [*(f"{sums}.{key}" for key in keys), *(f"{sql} AS {name}" for name, sql in columns.items())]
        return self.step("figures", f"SELECT {', '.join(selected)}\n  FROM {sums}{''.join(joins)}")

    def test_of_order(self, passes: Term) -> RowTest | None:
        """A test on orders as a test on each order's own row, where one row of the rollup holds all that it reads."""
        inputs = list(dict.fromkeys(leaves(passes)))
        wanted = [each for each in inputs if isinstance(each, Sum) and not each.measure.source]
        if wanted != inputs or len(selections := {rows for each in wanted for rows in each.rows}) != 1:
            return None
        sums = Sums(selections.pop(), wanted, self.parameters)
        self.gaps += sums.gaps
        return sums.test_of_one_row(passes)

    def _sums(self, wanted: Sequence[Sum], names: dict[Sum | Lookup, str]) -> list[str]:
        """Return a SELECT for each selection of rows, and enter each sum's column in `names`."""
        batches: dict[tuple[tuple[Selection, ...], str], list[Sum]] = {}
        for each in wanted:
            batches.setdefault((each.rows, each.measure.source), []).append(each)
        parts: list[str] = []
        for (rows, _), batch in batches.items():
            sides = [Sums(selection, batch, self.parameters) for selection in rows]
            columns: dict[tuple[str, ...], str] = {}
            for each in batch:
                aggregates = tuple(side.aggregates[each] for side in sides)
                names[each] = columns.setdefault(aggregates, _unused(each.measure.name, names.values()))
            parts += dict.fromkeys(side.select({names[each]: each for each in batch}) for side in sides)
            self.gaps += [gap for side in sides for gap in side.gaps]
        return parts


def _merged(parts: Sequence[str], keys: Sequence[str], columns: Iterable[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    if not parts:
        return f"SELECT {', '.join(f'NULL AS {key}' for key in keys)} WHERE false" if keys else "SELECT 1"
    # Each column has its value in one part alone.
    selected = ", ".join([*keys, *(f"any_value({name}) AS {name}" for name in columns)])
    return f"SELECT {selected} FROM (\n  {union(f'({part})' for part in parts)})\n  GROUP BY ALL"


def _join(rows: str, lookup: Lookup) -> str:
    same = (f"{rows}.{key} IS NOT DISTINCT FROM {lookup.step}.{key}" for key in map(key_name, lookup.keys))
    return f" LEFT JOIN {lookup.step} ON {' AND '.join(same) or 'true'}"


def _unused(name: str, taken: Iterable[str]) -> str:
    count = sum(bool(re.fullmatch(rf"{name}(_\d+)?", each)) for each in set(taken))
    return f"{name}_{count + 1}" if count else name
