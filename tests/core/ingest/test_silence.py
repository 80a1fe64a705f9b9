"""Files that look plain, and whose plainest reading is wrong."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Name,Selling Price,Min Stock Level\nTea,4,10\nJam,6,5",
        "Product Name,Price,Moved\nTea,4,130\nJam,6,52",
    ],
)
def test_a_figure_that_is_half_known_or_left_out_asks(read, text):
    assert "columns" in read(text).asked


def test_a_suppliers_order_is_not_taken_for_sales_unasked(read):
    assert read("Date,Item,Qty,Price,Ext Price\n2026-10-13,Ketchup,2,71,142").is_unproven


def test_headers_are_known_by_their_beginning(read):
    found = read("日期,商品名称,价格每件,库存数量,销售量每日\n2026-10-13,风衣,90,300,2\n2026-10-14,风衣,90,297,3")
    assert (found.kinds, found.total, found.asked) == (["sales", "stock"], 450, ["columns"])


def test_sums_in_the_margin_are_no_takings(read):
    days = [f"2026-10-{day},{day},5" for day in range(13, 19)]
    found = read("\n".join(["Date,Cash,Card,,Left,783", f"{days[0]},,Owed,694", f"{days[1]},,Short,12", *days[2:]]))
    assert found.total == 123


def test_dates_under_a_header_for_hours_are_the_dates(read):
    found = read("Hour,Total Revenue\n2026-10-13 15:00:00,16\n2026-10-14 18:00:00,20")
    assert found.rows("day") == ["2026-10-13", "2026-10-14"]


def test_a_sorted_list_is_no_running_total(read):
    found = read("\n".join(["Town,Revenue", *(f"T{n},{n * n}" for n in range(1, 20))]), date="2026-10")
    assert (found.asked, found.total) == ([], 2470)


def test_a_name_outranks_a_description_that_is_seldom_there(read):
    found = read("Name,Description,In stock\nTea,,4\nJam,Made here,6\nOil,,1")
    assert found.rows("product") == ["Tea", "Jam", "Oil"]


def test_unknown_names_beside_a_quantity_are_goods(read):
    found = read("Fruit,Quantity\nPear,4\nPlum,6")
    assert (found.proposed["figures"], found.rows("product")) == ("stock", ["Pear", "Plum"])


def test_a_line_worth_millions_is_read(read):
    found = read("Date,Order ID,Product,Qty,Price,Revenue\n2026-10-13,1,A,50,3500000,175000000\n2026-10-13,1,B,1,5,5")
    assert found.total == 175000005
