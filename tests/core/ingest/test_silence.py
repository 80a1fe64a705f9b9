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


@pytest.mark.parametrize(("listed", "total"), [(-80, 130), (80, 70)])
def test_an_amount_keeps_its_sign_where_the_file_signs_another(read, listed, total):
    text = f"营业日期,菜品名称,销售数量,销售额,菜品收入\n2026-10-13,茶,10,120,100\n2026-10-13,奶,-7,{listed},30"
    assert read(text).total == total


def test_traditional_characters_mean_the_same(read):
    found = read("品名,數量,異動時間\n茶,5,2026-10-13\n茶,2,2026-10-14\n奶,1,2026-10-15", name="庫存明細")
    assert (found.kinds[0], found.total) == ("stock", 8)


def test_a_templates_instructions_are_no_part_of_its_headers(read):
    found = read("商品标题(必填) 上限100字符,零售价(必填) 不低于采购价\n茶,5\n奶,2")
    assert (found.kinds, found.rows("product, price")) == (["products"], [("茶", 5), ("奶", 2)])


def test_a_listing_that_seldom_names_materials_is_no_recipe(read):
    rows = [f"Shirt {n},20,{n},{'cotton' * (n == 1)}" for n in range(1, 9)]
    assert read("\n".join(["Title,Price,Quantity,Materials", *rows])).kinds[0] == "stock"


def test_a_reorder_point_shows_a_stock_list(read):
    found = read("name,quantity,price,supplier,created_at,reorder_point\nSaw,8,78,Acme,2026-10-13,2", name="inventory")
    assert (found.kinds[0], found.total) == ("stock", 8)


def test_one_odd_pair_does_not_make_a_total_a_price(read):
    found = read("Date,Item,Units Sold,Total Price\n2026-10-13,A,10,99\n2026-10-13,A,100,99")
    assert (found.proposed, found.total) == ({"amounts": "line"}, 198)


def test_any_currency_and_a_dotted_time(read):
    found = read("Sale date,Total\n24/03/26 05.40,Tk. 645.00\n25/03/26 17.05,Tk. 75.50")
    assert found.rows("time, revenue") == [("2026-03-24 05:40:00", 645), ("2026-03-25 17:05:00", 75.5)]


def test_a_day_books_orders_and_receipts_are_proposed_not_to_count(read):
    types = ("Sales Order", "Delivery Note", "Sales", "Receipt")
    found = read("\n".join(["Date,Vch Type,Amount", *(f"2026-10-13,{each},50" for each in types)]))
    assert (found.total, found.proposed["status:Receipt"]) == (50, "void")


def test_the_states_of_a_stores_stock_are_not_unfolded(read):
    text = "Title,Location,Committed,Unavailable,Reserved,On hand\nTea,Soho,1,2,3,6\nJam,Soho,2,2,5,9"
    assert read(text, name="inventory").rows("product, stock") == [("Tea", 6), ("Jam", 9)]


def test_a_dated_count_keeps_its_suppliers(read):
    found = read("Count Date,Product,Supplier,In Stock\n2026-10-13,Loaf,Swifts,14\n2026-10-13,Jam,Hill,3")
    assert found.rows("product, supplier", "products") == [("Loaf", "Swifts"), ("Jam", "Hill")]


def test_the_prices_may_name_the_currency(read):
    found = read("Date,Item,Qty,Unit Price,Net Sales\n2026-10-13,Loaf,2,£3.00,6")
    assert found.preview.understood[0].currency == "£"


@pytest.mark.parametrize(
    ("headers", "rows", "total"),
    [
        ("Total,VAT,Net", ["12,2,10", "30,0,0", "40,0,0"], 82),
        ("Type,Total,VAT,Net", ["Sale,12,2,10", "Sale,30,0,0", "Sale,40,0,0"], 82),
        ("总金额,付款金额", ["12,50", "30,", "40,"], 82),
        ("总金额,实付金额", ["12,12", "30,0", "40,0"], 12),
    ],
)
def test_an_amount_that_lacks_rows_asks(read, headers, rows, total):
    found = read("\n".join([f"Date,{headers}", *(f"2026-10-13,{row}" for row in rows)]))
    assert (found.total, "columns" in found.asked) == (total, True)


def test_a_review_of_several_lines_is_no_open_quote(read):
    found = read('Date,Rating,Review\n2026-10-13,4,"Good.\nWarm, quick, since 2019"\n2026-10-14,5,Fine')
    assert found.rows("stars") == [4, 5]


def test_the_numbers_in_a_list_of_stores_are_no_sales(read):
    rows = [f"S{n},{n}号店,杭州,1380000000{n},{n}000,{n}5,2026-10-1{n}" for n in range(3, 7)]
    assert read("\n".join(["门店编号,门店名称,城市,法人电话,押金,门头尺寸,创建时间", *rows])).kinds == ["stores"]


def test_a_nameless_total_that_is_out_of_date_asks(read):
    rows = [f"P{n},10,2" for n in range(20)]
    found = read("\n".join(["Item,In stock,Price", *rows, ",190,2"]))
    assert (found.total, found.asked) == (200, ["total"])
