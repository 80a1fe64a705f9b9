"""Reference figures about whole orders, members and days, from the lines in support/ledger.py or a few of their own."""

from datetime import date

import pytest

from storelens.dates.period import Period
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import (
    PART,
    Aggregate,
    Among,
    Arithmetic,
    Query,
    Ranking,
    Scoped,
    Side,
    Streak,
    Summary,
    Threshold,
    Total,
    WhatIf,
    Window,
)
from support.ledger import NOVEMBER, OCTOBER, SEPTEMBER, TODAY, only

AUTUMN = Period(start=SEPTEMBER.start, end=NOVEMBER.end)
WITH_TEA = (Among(dimensions=("order",), filters=only("product", "Tea")),)


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("order_value", 230), ("refund_count", 1), ("unit_price", 230 / 17), ("new_members", 1),
        ("returning_members", 1), ("repeat_rate", 0.5), ("member_spend", 70), ("break_even", 46.5 / 0.6),
        ("daily_break_even", 46.5 / 0.6 / 2), ("trading_days", 2), ("idle_days", 29), ("days_away", 0),
    ],
)  # fmt: skip
def test_each_metric(chain, metric, expected):
    assert chain.figure(metric) == pytest.approx(expected)


def test_an_order_is_listed_with_its_store_and_day(chain):
    large = (Threshold(metric="order_value", operator=">", value=50),)
    assert chain.run("order_value", by=("order",), thresholds=large).rows == [
        {"order": "1", "order_value": 90, "store": "A", "day": "2026-10-31"},
        {"order": "1", "order_value": 60, "store": "B", "day": "2026-10-01"},
    ]


def test_orders_with_a_product_are_taken_whole(chain):
    assert chain.run("revenue", "orders", filters=WITH_TEA).rows == [{"revenue": 80, "orders": 2}]


def test_a_metric_of_members_combines_with_any_other(chain):
    assert chain.figure("avg_ticket", filters=only("member_status", "new")) == 40
    assert chain.table("cohort", "customers", metrics=("customers",), by=("cohort",)) == [
        ("2026-09-01", 1),
        ("2026-10-01", 1),
    ]


def test_a_count_is_zero_where_nothing_meets_the_condition_and_a_list_is_empty(chain):
    huge = (Among(dimensions=("order",), thresholds=(Threshold(metric="order_value", operator=">", value=999),)),)
    assert chain.figure("orders", filters=huge) == 0
    listed = chain.run("orders", by=("store",), filters=huge)
    assert (listed.rows, listed.none_passed, listed.shape) == ([], True, "breakdown")


def test_nobody_has_stayed_away_from_a_period_that_was_never_imported(chain):
    gone = Among(dimensions=("member",), period=Period.of_month(date(2026, 8, 1)), exclude=True)
    with pytest.raises(UnavailableError, match="no sales for"):
        chain.run("customers", filters=(gone,))


def test_an_order_whose_products_are_not_recorded_is_not_one_without_a_product(shop):
    shop.add("sales", ("store", "day", "order_no", "product", "revenue"), ("A", "2026-10-01", "1", "Bun", 5))
    shop.add("sales", ("store", "day", "order_no", "revenue"), ("B", "2026-10-01", "1", 70), layout="totals")
    result = shop.run("revenue", filters=(WITH_TEA[0].replace(exclude=True),))
    assert result.value("revenue") == 5
    assert "does not record “Product”" in shop.notes(result)


def test_a_lone_refund_is_not_an_order_without_a_product(shop):
    lines = [("1", "Tea", 10), ("2", "Bun", 6), ("R3", "Bun", -4)]
    shop.add(
        "sales", ("store", "day", "order_no", "product", "revenue"), *(("A", "2026-10-01", *each) for each in lines)
    )
    assert shop.run("avg_ticket", filters=(WITH_TEA[0].replace(exclude=True),)).value("avg_ticket") == 6


def test_a_voided_order_counts_once_and_only_while_no_line_of_it_counts(shop):
    columns = ("store", "day", "order_no", "staff", "revenue", "voided")
    lines = [
        ("1", "Li", 5, True),
        ("1", "Li", 6, True),
        ("2", "Li", 7, True),
        ("2", "Li", 8, False),
        ("3", "Wu", 9, False),
    ]
    for _ in range(2):
        shop.add("sales", columns, *(("A", "2026-10-01", *line) for line in lines))
    assert shop.table("staff", "void_count", metrics=("void_count",), by=("staff",)) == [("Li", 1), ("Wu", 0)]
    assert shop.engine.scoped(["B"]).run(Query(metrics=("void_count",), period=OCTOBER), TODAY).rows == []


def test_guests_count_once_an_order_and_tables_come_from_the_list_or_the_names_seen(shop):
    columns = ("store", "day", "order_no", "table_no", "guests", "revenue")
    lines = [("1", "T1", 4, 100), ("1", "T1", 4, 20), ("2", "T2", 2, 60), ("3", "T1", 2, 20), ("4", None, None, 50)]
    shop.add("sales", columns, *(("A", "2026-10-01", *line) for line in lines))
    assert shop.run("guests", "spend_per_guest", "table_turns").rows == [
        {"guests": 8, "spend_per_guest": 25, "table_turns": 1.5}
    ]
    shop.add("stores", ("store", "table_count"), ("A", 6))
    assert shop.figure("table_turns") == 0.5


def test_days_without_sales_are_listed_for_a_store_or_a_product(chain):
    days = Period(start=date(2026, 10, 30), end=date(2026, 11, 3))
    idle = {"metrics": ("idle_days",), "by": ("day",), "period": days}
    assert chain.table("day", **idle) == [("2026-10-30",), ("2026-11-01",), ("2026-11-02",)]
    assert len(chain.table("day", filters=only("product", "Tea"), **idle)) == 4


def test_first_and_last_dates_and_values_go_by_what_was_sold(chain):
    ends = [Aggregate(statistic=end, column=column) for column in ("day", "unit_price") for end in ("first", "last")]
    [row] = chain.run(*ends, period=Period(start=SEPTEMBER.start, end=OCTOBER.end), filters=only("product", "Tea")).rows
    assert list(row.values()) == ["2026-09-01", "2026-10-01", 10, 10]


def test_arithmetic_across_tables_is_withheld_where_one_lacks_a_store(chain):
    share = Arithmetic(operator="/", left="expenses", right="gross_profit")
    assert chain.figure(share) == pytest.approx(46.5 / 120)
    with pytest.raises(UnavailableError, match="expenses are missing"):
        chain.run(share, period=Period(start=SEPTEMBER.start, end=OCTOBER.end))


def test_an_expense_that_was_never_entered_is_not_zero(shop):
    shop.add(
        "expenses",
        ("store", "day", "expense_type", "expenses"),
        ("A", "2026-10-01", "Rent", 9),
        ("B", "2026-10-01", "Gas", 1),
    )
    rent = Scoped(figure="expenses", filters=only("expense_type", "Rent"))
    assert shop.table("store", "expenses_part", metrics=("expenses", rent), by=("store",)) == [("A", 9), ("B", None)]


def test_a_what_if_comes_with_what_happened_and_the_difference(chain):
    dearer = WhatIf(figure="net_profit", changed="price", by=2, relative=False, filters=only("product", "Bun"))
    assert chain.run(dearer).rows == [{"net_profit_what_if": 97.5, "net_profit": 73.5, "difference": 24}]
    with pytest.raises(UnavailableError, match="cannot be worked through"):
        chain.run(WhatIf(figure="order_value", changed="price", by=0.1))


@pytest.mark.parametrize(
    ("change", "added"),
    [
        ({"changed": "ticket", "by": 3, "relative": False}, lambda real: 3 * real["orders"]),
        (
            {"changed": "ticket", "by": 90, "relative": False, "to": True},
            lambda real: 90 * real["orders"] - real["revenue"],
        ),
        (
            {"changed": "price", "by": 20, "relative": False, "to": True},
            lambda real: 20 * real["units"] - real["revenue"],
        ),
        ({"changed": "margin", "by": 0.02}, lambda real: 0.02 * real["revenue"]),
        ({"changed": "margin", "by": 0.7, "to": True}, lambda real: 0.7 * real["revenue"] - real["gross_profit"]),
        ({"changed": "expenses", "by": 10, "relative": False, "to": True}, lambda real: real["expenses"] - 10),
        ({"changed": "refunds", "by": -0.5}, lambda real: real["refunds"] / 2),
        ({"changed": "trade", "by": -1}, lambda real: -real["net_profit"]),
    ],
)
def test_each_kind_of_what_if_moves_the_profit_by_its_own_sum(chain, change, added):
    (real,) = chain.run("revenue", "orders", "units", "gross_profit", "expenses", "refunds", "net_profit").rows
    (row,) = chain.run(WhatIf(figure="net_profit", **change)).rows
    assert row["difference"] == pytest.approx(added(real))
    assert row["difference"]


def test_members_have_no_running_total_but_new_members_do(chain):
    monthly = {"by": ("month",), "period": AUTUMN}
    with pytest.raises(UnavailableError, match="no running total"):
        chain.run(Window(function="running", figure="customers"), **monthly)
    running = (Window(function="running", figure="new_members"),)
    assert chain.table("new_members_running", metrics=running, **monthly) == [(1,), (2,), (2,)]


def test_the_fewest_products_that_make_most_of_the_revenue(chain):
    ahead = Arithmetic(
        operator="/", left=Window(function="ahead", figure="revenue"), right=Total(figure="revenue", over=("product",))
    )
    needed = [
        Summary(
            statistic="count",
            figure="revenue",
            over=("product",),
            thresholds=(Threshold(metric=ahead, operator="<", value=share),),
        )
        for share in (0.9, 0.91)
    ]
    assert list(chain.run(*needed).rows[0].values()) == [1, 2]


def test_a_run_that_ended_before_the_last_month_is_not_the_current_one(chain):
    selling = Streak(thresholds=(Threshold(metric="revenue", operator=">", value=0),))
    current = Summary(statistic="last", figure=selling, over=("month",))
    assert chain.table("store", "streak", metrics=("revenue", current), by=("store",), period=AUTUMN) == [
        ("A", 3),
        ("B", None),
    ]


def test_sides_may_overlap_and_have_periods_of_their_own(chain):
    sides = (Side(period=SEPTEMBER), Side(filters=only("store", "A")), Side(filters=only("category", "Food")))
    assert chain.table(PART, "revenue", by=(PART,), sides=sides) == [(0, 70), (1, 140), (2, 180)]


def test_a_scoped_engine_picks_and_totals_within_its_stores(chain):
    best = Among(dimensions=("store",), ranking=Ranking(metric="revenue", limit=1))
    query = Query(metrics=("revenue", Total(figure="revenue", over=("store",))), period=OCTOBER, filters=(best,))
    assert chain.engine.run(query, TODAY).rows == [{"revenue": 140, "revenue_total": 200}]
    assert chain.engine.scoped(["B"]).run(query, TODAY).rows == [{"revenue": 60, "revenue_total": 60}]


def test_rows_of_an_analysis_are_tested_and_ranked_like_any_others(chain):
    rows = [{"store": store, "turnover": turns} for store, turns in {"A": 3, "B": 5, "C": 7}.items()]
    of_b = Total(figure=Scoped(figure="turnover", filters=only("store", "B")), over=("store",))
    for bound in (of_b, Summary(statistic="mean", figure="turnover", over=("store",))):
        above = (Threshold(metric="turnover", operator=">", value=bound),)
        query = Query(metrics=("turnover",), period=OCTOBER, group_by=("store",), thresholds=above)
        assert [row["store"] for row in chain.engine.arrange(query, TODAY, rows, ["store"]).rows] == ["C"]
