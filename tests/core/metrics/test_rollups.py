import re
from datetime import date, timedelta

import pytest
from hypothesis import given, strategies

from storelens.dates.baselines import previous, year_earlier
from storelens.dates.period import Period
from storelens.facts import snapshot
from storelens.metrics.query import Among, Query, Summary, Threshold
from storelens.workspace.workspace import Workspace
from support.ledger import TODAY, Ledger, only

METRICS = ["revenue", "gross_margin", "orders", "units", "refunds", "daily_revenue", "discount"]
DIMENSIONS = ["store", "city", "category", "product", "brand", "channel", "day", "weekday", "week", "month", "year"]
FILTERS = [
    (),
    only("city", "北京"),
    only("category", "生鲜", exclude=True),
    only("product", "可乐"),
    only("weekday", 6, 7),
]

days = strategies.dates(date(2025, 1, 1), TODAY)
periods = days.map(Period.of_month) | strategies.builds(Period.ending, days, strategies.integers(1, 70))


@strategies.composite
def queries(draw):
    period = draw(periods)
    return Query(
        metrics=draw(strategies.lists(strategies.sampled_from(METRICS), min_size=1, max_size=2, unique=True)),
        group_by=draw(strategies.lists(strategies.sampled_from(DIMENSIONS), max_size=2, unique=True)),
        filters=draw(strategies.sampled_from(FILTERS)),
        period=period,
        baseline=draw(strategies.sampled_from([None, previous(period), year_earlier(period)])),
    )


@pytest.fixture(scope="module")
def scanning(sample_app):
    engine = sample_app.engine.scoped(None)
    engine.snapshot.rollups = []
    return engine


@given(queries())
def test_a_rollup_gives_what_the_lines_give(sample_app, scanning, query):
    scanned = scanning.run(query, TODAY)
    assert {*re.findall(r'FROM "?(sales_\w+)', scanned.sql)} <= {"sales_lines"}
    assert sample_app.engine.run(query, TODAY).rows == scanned.rows


@pytest.mark.parametrize(
    ("dimension", "first_day", "relation"),
    [("store", 5, "sales_days"), ("product", 1, "sales_products"), ("product", 5, "sales_lines")],
)
def test_the_smallest_relation_is_read(sample_app, dimension, first_day, relation):
    period = Period(start=date(2026, 9, first_day), end=TODAY + timedelta(5))
    query = Query(metrics=("revenue",), period=period, group_by=(dimension,))
    assert relation in sample_app.engine.run(query, TODAY).sql


@pytest.mark.parametrize("dimension", ["store", "product", "category"])
def test_a_rollup_in_memory_takes_any_name(tmp_path, dimension):
    ledger = Ledger(Workspace(tmp_path))
    names = ["Zed", "it's", "北京", "apple"]
    rows = [("2026-10-01", name, name, name, 5) for name in names]
    ledger.add("sales", ("day", "store", "product", "category", "revenue"), *rows)
    ledger.engine.warm()
    assert re.search("_loaded|sales_stores|sales_categories", ledger.run("revenue", by=(dimension,)).sql)
    assert ledger.table(dimension, by=(dimension,)) == [(name,) for name in sorted(names)]
    assert ledger.figure("revenue", filters=only(dimension, "unheard of", "北京")) == 5


def test_a_long_result_comes_whole(sample_app):
    assert sample_app.engine.select("FROM range(10000)") == [(number,) for number in range(10000)]


@pytest.mark.parametrize(("categories", "relation"), [(5, "sales_orders"), (400, "sales_lines")])
def test_orders_with_a_category_are_exact_however_many_share_its_bits(tmp_path, categories, relation):
    ledger = Ledger(Workspace(tmp_path))
    rows = [
        ("2026-10-01", "A", str(order), f"c{(order + step) % categories}", 1) for order in range(400) for step in (0, 1)
    ]
    ledger.add("sales", ("day", "store", "order_no", "category", "revenue"), *rows, ("2026-10-01", "A", "x", "c1", -1))
    result = ledger.run("orders", "revenue", filters=(Among(dimensions=("order",), filters=only("category", "c1")),))
    assert result.rows == [{"orders": 800 // categories, "revenue": 1600 // categories}]
    assert relation in result.sql.partition("picked")[0]


def large_orders(exclude=False):
    large = Threshold(metric="order_value", operator=">", value=10)
    return (Among(dimensions=("order",), thresholds=(large,), exclude=exclude),)


@pytest.mark.parametrize(("second_payment", "reads_once"), [("cash", (True, True)), ("card", (False, True))])
def test_a_condition_on_whole_orders_is_tested_on_their_own_rows(shop, second_payment, reads_once):
    rows = [("1", "cash", 6), ("1", second_payment, 6), ("2", "cash", 9), (None, "cash", 50)]
    shop.add("sales", ("day", "store", "order_no", "payment", "revenue"), *[("2026-10-01", "A", *row) for row in rows])
    for expected in reads_once:
        result = shop.run("orders", "revenue", filters=large_orders())
        assert result.rows == [{"orders": 1, "revenue": 12}]
        assert ("picked" not in result.sql) == expected
        assert shop.figure("revenue", filters=large_orders(exclude=True)) == 9
        shop.engine.warm()


def test_what_does_not_fit_in_memory_is_read_from_disk(shop, monkeypatch):
    monkeypatch.setattr(snapshot, "_MOST_ROWS_IN_MEMORY", 2)
    monkeypatch.setattr(snapshot, "_MOST_ORDERS_IN_MEMORY", 2)
    rows = [(f"2026-10-0{day}", "A", str(day), day * 10) for day in (1, 2, 3)]
    shop.add("sales", ("day", "store", "order_no", "revenue"), *rows)
    shop.engine.warm()
    median = Summary(statistic="median", figure="order_value", over=("order",))
    for first_day, value, in_memory in ((1, 20, False), (2, 25, True)):
        period = Period(start=date(2026, 10, first_day), end=date(2026, 10, 3))
        result = shop.engine.run(Query(metrics=(median,), period=period), TODAY)
        assert (result.value(median), "_loaded" in result.sql) == (value, in_memory)
    by_day = shop.run("revenue", by=("store", "day"))
    assert (len(by_day.rows), "_loaded" in by_day.sql) == (3, False)
