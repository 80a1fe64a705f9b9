import pytest

from storelens.answers.answer import Answer
from storelens.jobs import Job
from support.noodles import PURCHASES, RECIPES, bought, count, noodle_bar
from support.topics import TODAY, by


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    """Counted three days before yesterday. Since then beef has had 40 kg in and 30 out, and bones 32 and 24."""
    return noodle_bar(tmp_path_factory.mktemp("bar"), stock=count(3, Beef=11, Bones=9, Beer=2))


def ask(app, question):
    return Answer.of(app.assistant.ask(question, Job()))


def test_an_order_with_no_date_is_todays_however_old_the_count(bar):
    rows = by(ask(bar, "该订什么货"), "item")
    assert rows["Beef"]["stock"] == 21
    assert rows["Beef"]["arrives"] > str(TODAY)


def test_what_is_left_is_the_count_and_what_has_moved_since(bar):
    answer = ask(bar, "Beef还剩多少")
    assert answer.table.rows[0]["stock"] == 11
    assert "Beef 21kg（够用2.1天）" in answer.findings[-1].text
    assert "上周同日" not in answer.headline


def test_what_was_low_at_the_count_and_has_come_since_is_not_low(tmp_path):
    app = noodle_bar(tmp_path, stock=count(2, Beef=10, Beer=11))
    assert {name: row["stock"] for name, row in by(ask(app, "什么快用完了"), "product").items()} == {"Beef": 10}


def test_a_count_without_amounts_is_worth_its_purchase_prices(bar):
    assert ask(bar, "库存金额是多少").table.rows[0]["stock_value"] == 11 * 60 + 9 * 10 + 2 * 4 + 3 * 5


def test_deliveries_that_were_not_imported_do_not_empty_the_shelves(tmp_path):
    purchases = [row for row in PURCHASES if (TODAY - row["day"]).days > 10]
    app = noodle_bar(tmp_path, purchases=purchases, stock=count(10, Beef=40))
    low, order = ask(app, "什么快用完了"), ask(app, "该订什么货")
    assert low.table.rows == []
    assert "Beef" in by(order, "item")
    assert not any("撑不到" in each.text for each in order.findings)


def test_a_report_dates_carried_stock_today_and_passes_over_what_comes_daily(tmp_path):
    purchases = [*bought("Beef", 1, 20, 600, unit="斤"), *bought("Bones", 2, 32, 160, unit="斤")]
    app = noodle_bar(tmp_path, purchases=purchases, stock=count(2, Beef=1, Bones=2))
    [low] = [each for each in ask(app, "上周的周报").sections if each.title == "库存预警"]
    assert ([row["product"] for row in low.table.rows], low.text[:11]) == (["Beer", "Bones"], "2026年11月18日")


def test_the_order_of_one_item_is_said_in_its_unit(bar):
    answer = ask(bar, "Beef要订多少")
    assert f"要订{answer.table.rows[0]['order_quantity']}斤" in answer.headline


def test_a_bottle_with_a_cost_card_is_not_prepared(tmp_path):
    card = {"product": "Beer", "output": 1, "output_unit": "瓶", "ingredient": "Beer", "quantity": 1, "unit": "瓶"}
    app = noodle_bar(tmp_path, recipes=[*RECIPES, card])
    assert ("Noodles" in (said := ask(app, "备料单").headline), "Beer" in said) == (True, False)


@pytest.mark.parametrize(("every", "is_warned"), [(1, False), (2, True)])
def test_what_comes_every_morning_is_not_said_to_run_out_before_tomorrow(tmp_path, every, is_warned):
    app = noodle_bar(tmp_path, purchases=bought("Beef", every, 20 * every, 600, unit="斤"), stock=count(Beef=2))
    assert any("撑不到" in each.text for each in ask(app, "Beef要订多少").findings) == is_warned
