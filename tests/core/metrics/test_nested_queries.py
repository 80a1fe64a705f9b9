"""Random nested queries give what a plain oracle gives, with and without rollups."""

import re
from datetime import date

import pytest

from storelens.metrics.columns import keys_of
from storelens.metrics.query import Baseline, Query
from storelens.metrics.trees import compares
from storelens.workspace.workspace import Workspace
from support import random_queries
from support.ledger import TODAY, Ledger
from support.oracle import CALENDAR, Oracle


@pytest.fixture(scope="module")
def chains(tmp_path_factory):
    def chain(split_orders):
        lines, shop = random_queries.lines_of_a_chain(split_orders), Ledger(Workspace(tmp_path_factory.mktemp("chain")))
        random_queries.store(shop.facts, lines)
        scanning = shop.engine.scoped(None)
        scanning.snapshot.rollups = []
        warmed = shop.engine.scoped(None)
        warmed.warm()
        return lines, [shop.engine, warmed, scanning]

    return [chain(False), chain(True)]


def group_of(row, query):
    def key(name):
        if name == "order":
            return (row["store"], date.fromisoformat(row["day"]), row["order"])
        return date.fromisoformat(row[name]) if name in CALENDAR else row[name]

    return tuple(map(key, query.group_by))


@pytest.mark.parametrize("seed", range(250))
def test_the_engine_agrees_with_the_oracle(chains, seed):
    (lines, engines), query = chains[seed % 2], random_queries.Queries(seed).query()
    figures, oracle = list(keys_of(query)), Oracle(lines, query.sides)
    earlier = [Baseline(figure=each) for each in figures if query.baseline and not compares(each)]
    expected = oracle.rows(query, figures, earlier)
    for engine in engines:
        result = engine.run(Query.model_validate_json(query.model_dump_json()), TODAY)
        found = {group_of(row, query): [row[result.key(each)] for each in (*figures, *earlier)] for row in result.rows}
        assert len(found) == len(result.rows)
        if query.ranking and query.ranking.limit == 1 and len(expected) > len(found) >= 25:
            expected = {group: expected[group] for group in found}  # Only so many ties are listed.
        assert found == {group: pytest.approx(values, abs=1e-6) for group, values in expected.items()}
        if query.ranking and not query.ranking.within:
            scores = [score for row in result.rows if (score := row[result.key(query.ranking.metric)]) is not None]
            assert scores == pytest.approx(sorted(scores, reverse=query.ranking.descending), abs=1e-8)
    assert {*re.findall(r'FROM "?(sales_\w+)', result.sql)} <= {"sales_lines", "sales_voided"}
