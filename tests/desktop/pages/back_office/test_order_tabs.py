from datetime import timedelta

import pytest
from PySide6.QtCore import QDate
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDateEdit

from storelens.analysis.ordering.settings import load_ordering
from storelens.dates.period import Period
from storelens_desktop import kit
from storelens_desktop.pages.back_office.page import BackOfficePage
from storelens_desktop.pages.back_office.supplier_card import SupplierCard
from storelens_desktop.pages.back_office.typed_table import TypedTable
from support.kitchen import each
from support.noodles import SALES, noodle_bar
from support.topics import TODAY, by, daily, shop, topic


def opened(make_ui, app, tab="Order"):
    ui = make_ui(app, "en")
    ui.show(BackOfficePage(ui.context))
    ui.open_tab(tab)
    return ui


@pytest.fixture
def orders(make_ui, tmp_path):
    return opened(make_ui, noodle_bar(tmp_path))


def type_quantity(ui, text):
    model = ui.all(TypedTable)[0].model()
    model.setData(model.index(0, 1), text)
    ui.settle()


def test_an_edited_quantity_is_kept_and_goes_into_the_message(orders):
    type_quantity(orders, "５０")
    orders.click("Copy as a message", orders.all(SupplierCard)[0])
    assert "1. Beef 50 斤" in QGuiApplication.clipboard().text()
    assert by(topic(orders.context.app, "reorder"), "item")["Beef"]["reorder_cost"] == 1500


@pytest.mark.parametrize("text", ["lots", "-1", "nan"])
def test_text_that_is_no_quantity_changes_nothing(orders, text):
    type_quantity(orders, text)
    assert ("is no quantity" in orders.toasts[0], orders.cells(orders.all(TypedTable)[0])[0][1]) == (True, "36")


def test_a_placed_order_leaves_the_list_until_it_is_cancelled(orders):
    orders.click("Mark as ordered", orders.all(SupplierCard)[0])
    assert (len(orders.all(SupplierCard)), "On its way" in orders.text()) == (1, True)
    orders.click_cell(orders.all(kit.RowList)[0].view, 0, "Cancel")
    assert len(orders.all(SupplierCard)) == 2


def test_delivery_days_move_the_order(orders):
    orders.click("Terms", orders.all(SupplierCard)[0])
    orders.click("Fri")
    orders.click("Save")
    assert "2026-11-20" in orders.text(orders.all(SupplierCard)[0])


def test_what_is_well_stocked_is_shown_on_request(orders):
    assert "Bones" not in orders.text()
    orders.click("Show every item")
    assert "Bones" in orders.text()


def test_a_shop_without_a_count_is_told_which_file_and_has_a_prep_list(make_ui, tmp_path):
    ui = opened(make_ui, shop(tmp_path, sales=SALES))
    assert ui.context.tr("back_office.source_stock") in ui.text()
    ui.open_tab("Prep")
    assert "Noodles 100" in ui.text()


def test_a_minimum_and_a_holiday_are_entered_with_the_terms(orders):
    orders.click("Terms", orders.all(SupplierCard)[0])
    orders.find("Minimum order").setValue(90_000)
    orders.find("Their holiday", QDateEdit).setDate(QDate(2026, 11, 20))
    orders.click("No deliveries from")
    orders.click("Save")
    said = orders.text(orders.all(SupplierCard)[0])
    assert ("below the ¥90,000" in said, "does not deliver on 20 Nov" in said) == (True, True)


def test_an_order_that_has_come_is_recorded_as_a_delivery(orders):
    orders.click("Mark as ordered", orders.all(SupplierCard)[0])
    orders.click_cell(orders.all(kit.RowList)[0].view, 0, "It has come")
    orders.type("Quantity 1", "40")
    orders.click("Save")
    assert "It has come" not in orders.text()
    assert each(orders.context.app, "purchases", period=Period.of_day(TODAY)) == {"Beef": 1080}


def test_a_shop_with_only_its_sales_types_its_way_to_an_order(make_ui, tmp_path):
    ui = opened(make_ui, shop(tmp_path, sales=daily(60, product="农夫山泉550ml", units=30, revenue=60)))
    for button, text in (("Type a delivery", "农夫山泉 1箱 24瓶/箱 共24"), ("Type a count", "农夫山泉 1箱零6瓶")):
        ui.click(button)
        ui.find("Note").setPlainText(text)
        ui.qtbot.waitUntil(lambda: "written “农夫山泉”" in ui.text())
        ui.click("Save")
    [row] = topic(ui.context.app, "reorder").table.rows
    assert (row["stock"], row["unit"], row["reorder_cost"]) == (30, "箱", 24 * row["order_quantity"])


def test_an_undone_delivery_opens_its_order_again(orders):
    app = orders.context.app
    beef = by(topic(app, "reorder"), "item")["Beef"]["reorder_units"]
    orders.click("Mark as ordered", orders.all(SupplierCard)[0])
    app.today = lambda: TODAY + timedelta(1)
    orders.context.notify("data")
    orders.settle()
    orders.click_cell(orders.all(kit.RowList)[0].view, 0, "It has come")
    orders.click("Save")
    assert "It has come" not in orders.text()
    orders.click("Undo")
    assert "It has come" in orders.text()
    assert [(order.item, order.quantity) for order in load_ordering(app.workspace).placed] == [("Beef", beef)]
