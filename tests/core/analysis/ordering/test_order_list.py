from datetime import date, timedelta

import pytest

from storelens.analysis.ordering.settings import Placed, SupplierTerms, place_orders, save_terms
from storelens.answers.answer import Answer
from storelens.dates.holidays import holiday_period
from storelens.dates.period import Period
from storelens.goods.edits import GoodsEdits
from storelens.goods.recipes import Line, Recipe
from storelens.jobs import Job
from support.noodles import RECIPES, SALES, count, noodle_bar
from support.staff import hourly_sales, shifts
from support.topics import TODAY, YESTERDAY, by, daily, only, shop, topic


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    return noodle_bar(tmp_path_factory.mktemp("bar"))


def order(app, *period, **parts):
    rows = topic(app, "reorder", *period, **parts).table.rows
    return {row["item"]: (row["order_quantity"], row["unit"]) for row in rows}


def test_use_comes_through_recipes_and_is_ordered_as_it_is_bought(bar):
    # Beef: 10 kg today and on each of the next two days, less 12. Beer: 12 a day for five days, less 20.
    assert order(bar) == {"Beef": (36, "斤"), "Beer": (2, "箱"), "Napkins": (7, "包")}
    rows = by(topic(bar, "reorder"), "item")
    assert (rows["Beef"]["ingredient"], rows["Beef"]["reorder_cost"], "product" in rows["Beef"]) == (
        "Beef",
        1080,
        False,
    )
    assert (rows["Beer"]["product"], rows["Beer"]["supplier"]) == ("Beer", "Drinks")


def test_each_supplier_gets_a_message(bar):
    assert topic(bar, "reorder", language="zh").sections[0].text == (
        "您好，North订货：\n请11月19日（周四）送到\n1. Beef 36斤\n共1项，谢谢！"
    )


@pytest.mark.parametrize(
    ("filters", "items"),
    [
        (only("supplier", "Drinks"), {"Beer", "Napkins"}),
        (only("ingredient", "Beef"), {"Beef"}),
        (only("product", "Noodles"), {"Beef"}),
    ],
)
def test_it_is_limited_to_a_supplier_an_ingredient_or_a_dish(bar, filters, items):
    assert set(order(bar, filters=filters)) == items


def test_stock_is_carried_forward_from_the_count(tmp_path):
    waste = daily(1, product="Beef", quantity=4, unit="斤")
    [row] = topic(
        noodle_bar(tmp_path, stock=count(3), waste=waste), "reorder", filters=only("product", "Beef")
    ).table.rows
    assert row["stock"] == 12 + 2 * 20 - 3 * 10 - 2


def test_a_prepared_base_counts_as_what_it_was_made_from(tmp_path):
    assert order(noodle_bar(tmp_path, stock=count(Bones=0, Broth=100)))["Bones"] == (2 * (24 - 20), "斤")


def test_an_order_lasts_from_one_delivery_day_to_the_next(tmp_path):
    app = noodle_bar(tmp_path)
    save_terms(app.workspace, "Butcher", SupplierTerms(weekdays=frozenset([1, 5])))
    answer = topic(app, "reorder")
    assert (by(answer, "item")["Beef"]["arrives"], order(app)["Beef"]) == ("2026-11-20", (60, "斤"))
    assert "will run out before the delivery" in answer.findings[0].text


def test_the_last_order_before_a_suppliers_holiday_lasts_until_it_is_back(tmp_path):
    app, closed = noodle_bar(tmp_path), Period(start=TODAY + timedelta(2), end=TODAY + timedelta(6))
    save_terms(app.workspace, "Butcher", SupplierTerms(closed=closed))
    assert order(app)["Beef"] == (2 * (70 - 12), "斤")
    assert any("Butcher does not deliver on 20–24 Nov" in note.text for note in topic(app, "reorder").notes)
    save_terms(app.workspace, "Butcher", SupplierTerms(closed=closed.replace(start=TODAY)))
    assert by(topic(app, "reorder"), "item")["Beef"]["arrives"] == "2026-11-25"


@pytest.mark.parametrize(
    ("minimum", "expected", "said"),
    [(400, (4, 16), "orders more of"), (9000, (2, 7), "¥8,773 below"), (200, (2, 7), "")],
)
def test_a_small_order_is_filled_up_to_the_minimum_as_far_as_it_keeps(tmp_path, minimum, expected, said):
    app = noodle_bar(tmp_path)
    save_terms(app.workspace, "Drinks", SupplierTerms(minimum=minimum))
    ordered = order(app)
    assert (ordered["Beer"][0], ordered["Napkins"][0], ordered["Beef"][0]) == (*expected, 36)
    remarks = " ".join(note.text for note in topic(app, "reorder").notes if "Drinks" in note.text)
    assert (said in remarks, bool(remarks)) == (True, bool(said))


def test_a_small_order_that_is_only_a_safety_margin_waits(tmp_path):
    uneven = [row | {"units": 6 + 12 * (at % 2)} if row["product"] == "Beer" else row for at, row in enumerate(SALES)]
    app = noodle_bar(tmp_path, sales=uneven, stock=count(Beer=66, Napkins=30))
    assert "Beer" in order(app)
    save_terms(app.workspace, "Drinks", SupplierTerms(minimum=500))
    assert list(order(app)) == ["Beef"]


def test_stock_is_carried_forward_by_the_recipe_of_each_day_and_ordered_by_todays(tmp_path):
    app = noodle_bar(tmp_path, stock=count(2, Beef=12))
    before = by(topic(app, "reorder"), "item")["Beef"]
    GoodsEdits(app.facts).save_recipe("Noodles", Recipe((Line("Beef", 200, "g"),), 1, "份"), TODAY)
    after = by(topic(app, "reorder"), "item")["Beef"]
    assert (after["stock"], after["expected_use"]) == (before["stock"], 2 * before["expected_use"])


def test_a_dish_in_a_set_meal_is_prepared_in_one_lot(tmp_path):
    meal = RECIPES[0] | {"product": "Set", "ingredient": "Noodles", "quantity": 1, "unit": "份", "yield_rate": 1}
    sales = [*SALES, *daily(60, product="Set", unit="份", units=10, revenue=300)]
    answer = topic(noodle_bar(tmp_path, sales=sales, recipes=[*RECIPES, meal]), "prep")
    tables = [answer.table, answer.sections[0].table]
    assert [{row["item"]: row["prep_quantity"] for row in table.rows} for table in tables] == [
        {"Noodles": 110, "Set": 10},
        {"Broth": 44},
    ]


def test_nothing_is_ordered_beyond_its_shelf_life(tmp_path):
    app = noodle_bar(tmp_path, products=[{"product": "Beef", "shelf_life_days": 3}])
    answer = topic(app, "reorder", Period.of_week(TODAY + timedelta(7)))
    assert by(answer, "item")["Beef"]["order_quantity"] == 60
    assert any("would not keep" in note.text for note in answer.notes)


def test_an_order_that_was_placed_is_not_suggested_again(tmp_path):
    app = noodle_bar(tmp_path)
    place_orders(
        app.workspace,
        [Placed(store="North", item="Beef", quantity=15, ordered=TODAY, arrives=TODAY + timedelta(1))],
        TODAY,
    )
    assert order(app)["Beef"] == (6, "斤")


def test_what_is_no_longer_used_is_not_ordered(tmp_path):
    sales = [row for row in SALES if row["product"] == "Beer" or row["day"] < YESTERDAY - timedelta(20)]
    assert "Beef" not in order(noodle_bar(tmp_path, sales=sales, stock=count(Beef=0)))


def test_a_holiday_takes_what_it_took_last_year(tmp_path):
    def dumplings(day):
        return 100 if day in holiday_period("new_year:days_off", 2026) else 10

    sales = daily(400, product="Dumplings", units=dumplings, revenue=lambda day: 5 * dumplings(day))
    sales += daily(400, product="Rice", units=50, revenue=2000)
    stock = daily(1, product="Dumplings", stock=0) + daily(1, product="Rice", stock=0)
    rows = by(topic(shop(tmp_path, sales=sales, stock=stock), "reorder", holiday_period("new_year", 2026)), "item")
    assert date.fromisoformat(rows["Rice"]["arrives"]) == date(2027, 1, 1)
    assert rows["Rice"]["expected_use"] == pytest.approx(150, rel=0.05)
    assert rows["Dumplings"]["expected_use"] == pytest.approx(300, rel=0.2)


def test_a_holiday_that_the_data_has_never_seen_is_said_to_be_new(bar):
    assert any(
        "lacks this holiday" in note.text for note in topic(bar, "reorder", holiday_period("new_year", 2027)).notes
    )


def test_the_prep_list_has_dishes_bases_and_ingredients(bar):
    answer = topic(bar, "prep")
    tables = [answer.table, *(each.table for each in answer.sections)]
    assert [[(row["item"], row["prep_quantity"], row["unit"]) for row in table.rows] for table in tables] == [
        [("Noodles", 100, "份")],
        [("Broth", 40, "L")],
        [("Beef", 10, "kg"), ("Bones", 8, "kg")],
    ]


def test_ingredients_in_use_are_not_dead_stock(tmp_path):
    app = noodle_bar(tmp_path, stock=count(Bones=800, Beef=5))
    assert [(row["product"], row["excess_units"], row["unit"]) for row in topic(app, "dead_stock").table.rows] == [
        ("Bones", 800 - 90 * 8, "kg")
    ]
    assert [(row["product"], row["cover_days"]) for row in topic(app, "low_stock").table.rows] == [("Beef", 0.5)]


def test_a_kitchens_days_of_stock_go_by_cost(bar):
    [row] = topic(bar, "stock_health").table.rows
    assert row["cover_days"] == pytest.approx(
        (12 * 60 + 100 * 10 + 20 * 4 + 3 * 5) / (10 * 60 + 8 * 10 + 12 * 4 + 2 * 5)
    )


def test_without_recipes_kilograms_are_not_taken_for_portions(tmp_path):
    sales = [*SALES, *daily(60, product="Beef", unit="份", units=100, revenue=4000)]
    app = noodle_bar(tmp_path, sales=sales, recipes=None, purchases=None)
    answer = topic(app, "reorder")
    assert list(by(answer, "item")) == ["Beer"]
    assert any("Beef" in note.text and "recipes" in note.text for note in answer.notes)
    assert topic(app, "dead_stock").table.rows == []


def test_without_recipes_the_purchases_give_the_pace(tmp_path):
    sales = [*SALES, *daily(60, product="Dumplings", unit="份", units=20, revenue=300)]
    assert order(noodle_bar(tmp_path, sales=sales, recipes=None))["Beef"] == (36, "斤")


def test_reports_hold_the_order_the_wage_share_and_the_rota(bar, tmp_path):
    def sections(app, question):
        return {each.title: each for each in Answer.of(app.assistant.ask(question, Job())).sections}

    daily_report = sections(bar, "日报")
    assert daily_report["今天要订的货"].table.rows[0]["item"] == "Beef 36斤"
    assert daily_report["今天的备料"].text == "Noodles 100份、Broth 40L"
    weekly = sections(shop(tmp_path, sales=hourly_sales(), shifts=shifts()), "周报")
    assert weekly["工资占比和每工时营业额"].table.rows[0]["labour_share"] == pytest.approx(0.2)
    assert any(title.startswith("排班草稿") for title in weekly)


def test_a_chains_daily_report_has_one_order_for_each_store_and_no_prep_list(restaurant_app):
    sections = {each.title: each for each in Answer.of(restaurant_app.assistant.ask("日报", Job())).sections}
    stores = [row["store"] for row in sections["今天要订的货"].table.rows]
    assert sorted(stores) == sorted(restaurant_app.facts.store_names())
    assert ("今天的备料" in sections, sections["顾客评价"].table) == (False, None)


@pytest.mark.parametrize(("question", "arrives"), [("明天要订什么货", "2026-11-19"), ("元旦要备多少货", "2027-01-01")])
def test_it_is_asked_for(bar, question, arrives):
    assert by(Answer.of(bar.assistant.ask(question, Job())), "item")["Beef"]["arrives"] == arrives


def test_a_kitchen_without_recipes_whose_count_has_prices_orders_by_its_counts(tmp_path):
    counts = [row | {"price": 30} for row in (*count(14, Beef=12), *count(Beef=2))]
    sales = [*SALES, *daily(60, product="Rice", unit="份", units=5, revenue=10)]
    assert "Beef" in order(noodle_bar(tmp_path, sales=sales, recipes=[], stock=counts))


def test_an_ingredient_under_two_names_is_ordered_once_and_asked_about(tmp_path):
    recipes = [row | {"ingredient": "Fresh Beef"} if row["ingredient"] == "Beef" else row for row in RECIPES]
    answer = topic(noodle_bar(tmp_path, recipes=recipes), "reorder")
    assert [row["item"] for row in answer.table.rows if "Beef" in row["item"]] == ["Beef"]
    assert any("Fresh Beef / Beef" in note.text for note in answer.notes)


def test_a_shop_has_nothing_to_prepare(tmp_path):
    sales = [row for row in SALES if row["product"] == "Beer"]
    assert "nothing to prepare" in topic(noodle_bar(tmp_path, sales=sales, recipes=[]), "prep").headline
