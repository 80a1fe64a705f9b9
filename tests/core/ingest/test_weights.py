"""Quantities sold that are written in several units."""

import pytest

from storelens.jobs import Job
from support.asking import ask
from support.exports import Read, write_text


def sold(*quantities, headers="数量,实收金额"):
    rows = (f"2026-10-13,A,苹果,{each},{10 + n}" for n, each in enumerate(quantities))
    return "\n".join([f"日期,门店,商品名称,{headers}", *rows])


@pytest.mark.parametrize(
    ("cells", "rows"),
    [
        (["500g", "2kg", "1 KG"], [(0.5, "kg"), (2, "kg"), (1, "kg")]),
        (["2斤", "3两", "-250克"], [(2, "斤"), (0.3, "斤"), (-0.5, "斤")]),
        (["500ml", "2L", "3个"], [(0.5, "L"), (2, "L"), (3, None)]),
    ],
)
def test_quantities_come_out_in_one_unit(read, cells, rows):
    found = read(sold(*cells))
    assert (found.asked, found.rows("units, unit")) == ([], rows)


def test_a_column_in_one_unit_is_read_as_written(read):
    assert read(sold("500g", "200克")).rows("units") == [500, 200]


def test_a_bare_number_is_in_the_headers_unit(read):
    assert read(sold("2", "500g", headers="数量(kg),实收金额")).rows("units") == [2, 0.5]


def test_another_unit_far_down_is_converted(read):
    assert read(sold(*["1kg", "2kg"] * 2500, "500g")).rows("sum(units)") == [7500.5]


@pytest.mark.parametrize(("answer", "total", "units"), [("kg", 27, 2.5), ("jin", 54, 5), ("own", 5022, 2.5)])
def test_the_unit_of_a_price_is_asked(read, answer, total, units):
    text = sold("500g", "2kg", headers="数量,单价")
    assert read(text).asked == ["price_per"]
    found = read(text, price_per=answer)
    assert (found.total, found.rows("sum(units)")) == (total, [units])


def store(app, path, text):
    app.importer.commit(Read(app, write_text(path, text)).preview, Job())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (sold("2kg", "1kg"), sold("500g", "250克")),
        (sold("2", "1", headers="销量(千克),实收金额"), sold("500", "250", headers="销量(g),实收金额")),
        (sold("2,公斤", "1,公斤", headers="数量,单位,实收金额"), sold("1,斤", "250,g", headers="数量,单位,实收金额")),
    ],
)
def test_a_later_file_takes_the_unit_of_the_earlier(app, tmp_path, first, second):
    store(app, tmp_path / "first.csv", first)
    store(app, tmp_path / "second.csv", second.replace("10-13", "10-14"))
    assert app.engine.select("SELECT sum(units)::DOUBLE, count(DISTINCT unit) FROM sales") == [(3.75, 1)]


def test_a_column_of_units_converts_only_the_product_that_has_several(read):
    found = read("""
        销售日期,商品名称,数量,单位,单价
        2026-10-13,苹果,2,kg,10
        2026-10-13,苹果,3,斤,5
        2026-10-13,白菜,4,斤,1
    """)
    assert (found.asked, found.total) == ([], 39)
    assert found.rows("units, unit") == [(2, "kg"), (1.5, "kg"), (4, "斤")]


def test_cases_and_bottles_of_one_product_are_never_added(app, tmp_path):
    lines = ("可乐,2,箱,96", "可乐,3,瓶,9", "面,1,大份,20", "面,3,小份,45")
    store(app, tmp_path / "a.csv", "\n".join(["销售日期,商品,数量,单位,实收", *(f"2020-10-13,{x}" for x in lines)]))
    one, ranked = (ask(app, f"2020年10月{question}") for question in ("可乐的销量", "各商品的销量"))
    said = "可乐的销量有不同单位，不能相加：3 瓶、2 箱。"
    assert (one.table, said in one.headline) == (None, True)
    assert [(row["product"], row["units"]) for row in ranked.table.rows] == [("面", 4)]
    assert said in [note.text for note in ranked.notes]
