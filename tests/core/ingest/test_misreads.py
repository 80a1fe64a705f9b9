"""Exports whose headers alone would give a wrong total."""

import pytest

from storelens.jobs import Job
from support.exports import Read, write_text


def lines(headers, *rows, count=12):
    """The rows over and over, for orders whose two lines cost `a` and `b`."""
    filled = (
        row.format(n=n, a=10 + n, b=40 + n, total=50 + 2 * n, thrice=30 + 3 * n) for n in range(count) for row in rows
    )
    return "\n".join([headers, *filled])


@pytest.mark.parametrize(
    ("headers", "first", "second"),
    [
        ("订单号,商品,应付金额,结算金额", "{n},茶,{total},{total}", "{n},饼,{total},{total}"),
        ("cart_no,Item,Grand Total", "{n},Tea,{total}", "{n},Bun,{total}"),
        ("Order ID,Category,Total", "{n},Tea,{total}", "{n},Buns,{total}"),
        ("Item,Qty,Price,Order Total", "Tea,1,{a},{total}", "Bun,1,{b},{total}"),
    ],
)
def test_an_orders_total_counts_once(read, headers, first, second):
    found = read(lines(f"Date,{headers}", f"2026-10-01,{first}", f"2026-10-01,{second}"))
    assert (found.total, found.asked) == (732, [])


@pytest.mark.parametrize(
    ("headers", "one", "three"),
    [
        ("Category,Qty,Price", "C{n},1,{a}", "C{n},3,{thrice}"),
        ("ProductKey,Qty,UnitPrice,NetPrice", "{n},1,99,{a}", "{n},3,99,{a}"),
    ],
)
def test_the_quantity_shows_what_a_price_is_for(read, headers, one, three):
    found = read(lines(f"Date,{headers}", f"2026-10-01,{one}", f"2026-10-02,{three}"))
    assert (found.total, found.asked) == (4 * 186, [])


@pytest.mark.parametrize("header", ["Amount", "Scoops"])
def test_a_quantity_under_another_name_is_proposed(read, header):
    found = read(f"Date,Item,Price,{header}\n2026-10-01,Mint,10,1\n2026-10-01,Lime,20,2")
    assert (found.total, found.asked) == (50, ["columns"])


@pytest.mark.parametrize(
    ("headers", "row"),
    [("售价,促销价,销量", "10,8,2"), ("单价,件数,重量", "10,2,3.5"), ("Value,Approx. Revenue", "90,20")],
)
def test_another_column_that_could_decide_the_revenue_is_asked(read, headers, row):
    assert read(f"日期,商品,{headers}\n2026-10-01,茶,{row}").asked == ["columns"]


@pytest.mark.parametrize(
    ("header", "sale", "other", "asked"),
    [
        ("Result", "SUCCESS", "FAIL", []),
        ("是否支付", "是", "否", []),
        ("是否删除", "0", "1", []),
        ("付款时间", "2026-10-01 10:00", "", []),
        ("单据类型", "销售出库", "采购退货", []),
        ("Event Type", "purchase", "view", []),
        ("Scenario", "Actual", "Budget", []),
        ("备注", "", "作废", ["status:作废"]),
        ("Delivery Status", "Delivered", "Cancelled", ["status:Cancelled"]),
    ],
)
def test_rows_that_are_no_sales(read, header, sale, other, asked):
    found = read(f"日期,金额,{header}\n2026-10-01,100,{sale}\n2026-10-02,30,{other}")
    assert (found.total, found.asked) == (100, asked)


def test_an_unknown_kind_of_row_is_asked_but_a_way_to_pay_is_not(read):
    assert read("Date,Sales,Type\n2026-10-01,10,Sale\n2026-10-01,5,Quote").asked == ["status:Quote"]
    found = read("Date,Sales,Type\n2026-10-01,10,Payment\n2026-10-01,5,Cash\n2026-10-01,1,Transfer")
    assert (found.total, found.asked) == (16, [])


def test_a_cancelled_order_needs_no_date(read):
    found = read("订单号,支付时间,金额,状态\n1,2026-10-01,10,已完成\n2,,5,已取消")
    assert (found.total, found.skipped) == (10, [])


def test_the_day_of_delivery_is_not_the_day_of_the_sale(read):
    found = read("parcel_delivered_date,checkout_date,Sales\n2026-10-09,2026-10-01,10")
    assert (found.rows("day"), found.asked) == (["2026-10-01"], [])


def test_a_row_for_all_categories_is_a_total(read):
    assert read("Date,Category,Sales\n2026-10-01,Food,10\n2026-10-01,Drink,5\n2026-10-01,All Categories,15").total == 15


def test_lightspeed_lines_count_without_their_sale_and_payment_rows(read):
    found = read("""
        Date,Receipt Number,Line Type,Quantity,Subtotal,Total,Paid,Details,Status
        2026-10-01 10:00:00,7,Sale,3,30,33,,1 X Tea + 2 X Bun,CLOSED
        2026-10-01 10:00:00,7,Sale Line,1,10,11,,Tea,CLOSED
        2026-10-01 10:00:00,7,Sale Line,2,20,22,,Bun,CLOSED
        2026-10-01 10:00:00,7,Payment,,,,33,Cash,CLOSED
    """)
    assert (found.rows("product, revenue"), found.skipped, found.asked) == ([("Tea", 10), ("Bun", 20)], [], [])


def test_a_price_that_proved_to_be_the_lines_stays_so_in_tomorrows_short_file(app, tmp_path):
    first = lines("Date,Item,Amount,Price", "2026-10-01,P{n},1,{a}", "2026-10-01,P{n},3,{thrice}")
    app.importer.commit(Read(app, write_text(tmp_path / "first.csv", first)).preview, Job())
    found = Read(app, write_text(tmp_path / "next.csv", "Date,Item,Amount,Price\n2026-10-02,P0,3,30"))
    assert (found.total, found.asked) == (30, [])


def test_a_spelling_that_the_workspace_holds_outranks_the_files_commonest(app, tmp_path):
    for month, names in (("09", ["Latte", "Latte", "latte"]), ("10", ["latte", "latte", "Latte"])):
        rows = [f"2026-{month}-{13 + n},{month}{n},A,{name},1,10" for n, name in enumerate(names)]
        text = "\n".join(["Date,Order ID,Store,Product,Quantity,Revenue", *rows])
        app.importer.commit(Read(app, write_text(tmp_path / f"{month}.csv", text)).preview, Job())
    assert list(app.engine.catalog().members("product")) == ["Latte"]


def test_a_spelling_that_first_appears_far_down_takes_the_commonest(read):
    rows = [f"2026-10-13,{n},Soho,{'Latte' if n % 2 else 'Mocha'},1,10" for n in range(9000)]
    text = "\n".join(["Date,Order ID,Store,Product,Quantity,Revenue", *rows, "2026-10-13,9000,SOHO,latte ,1,10"])
    found = read(text)
    assert set(found.rows("store, product")) == {("Soho", "Latte"), ("Soho", "Mocha")}
    assert found.preview.understood[0].batches[0][1].by_store == {"Soho": 90010}
