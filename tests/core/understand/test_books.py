"""Questions about the back office of the noodle bar, whose figures can be checked by hand."""

import pytest

from storelens.answers.reading import Clarification
from storelens.metrics.descriptions import kinds_in
from storelens.text.locale import Locale, language_of
from support.asking import ask
from support.noodles import PURCHASES, SALES, noodle_bar
from support.topics import TODAY, YESTERDAY, daily

RETURNED = PURCHASES[0] | {"quantity": -4, "purchases": -120}
DELIVERED = {"channel": "美团外卖", "order_no": "2", "table_no": None, "guests": None}
BILL = {"channel": "美团外卖", "entry": "order", "gross": 110, "discount": 10, "commission": 8, "delivery_fee": 12}
TABLES = {
    "sales": [
        *(row | {"channel": "堂食", "order_no": "1", "table_no": "A1", "guests": 4} for row in SALES),
        *daily(60, product="Noodles", unit="份", units=5, revenue=100, **DELIVERED),
    ],
    "purchases": [*PURCHASES, RETURNED],
    "waste": [
        *daily(30, product="Beef", quantity=1, unit="kg", waste=60, reason="过期")[::-10],
        *daily(1, product="Bones", quantity=3, unit="kg", waste=30, reason="变质"),
    ],
    "transfers": daily(2, product="Beef", quantity=-2, unit="kg", transferred=-120, other_store="South"),
    "bills": daily(30, **BILL, platform_fees=20, settled=80, order_no=str, payout_day=lambda day: day.replace(day=1)),
    "shifts": [
        *daily(30, staff="王芳", role="后厨", labour_hours=8, labour_cost=200),
        *daily(30, staff="李娟", role="服务员", labour_hours=5, labour_cost=100)[:-7],
    ],
    "reviews": [*daily(7, stars=5, review="好吃"), *daily(2, stars=2, review="上菜太慢")],
}  # fmt: skip

FIGURES = {
    "昨天进了多少钱的货": 1472,
    "最近4天Beef进了多少斤": 76,
    "How many kg of Beef did we buy in the last 4 days?": 38,
    "最近4天Beer进了几箱": 2,
    "Beef上次进货多少钱一斤": 30,
    "What did we last pay for Bones?": 10,
    "Butcher最近4天送了几次货": 2,
    "最近7天退给Butcher多少钱": 120,
    "How much did we pay suppliers yesterday?": 1472,
    "最近30天扔了多少钱的东西": 210,
    "最近30天Beef扔了几次": 3,
    "最近30天平均每天报损多少钱": 7,
    "How much food did we throw away yesterday?": 90,
    "昨天调出了多少钱的货": 120,
    "昨天用了多少斤Beef": 21,
    "10份Noodles要用多少克Beef": 1000,
    "Beef还剩多少斤": 24,
    "美团最近7天扣了我们多少钱": 140,
    "最近7天美团平均一单扣多少": 20,
    "昨天美团抽了几个点": 0.08,
    "How much did 美团外卖 pay us yesterday?": 80,
    "按打款日期算，11月1日美团打了多少钱": 17 * 80,
    "王芳最近7天上了多少小时": 56,
    "最近10天李娟上了几天班": 3,
    "How much did we pay 王芳 yesterday?": 200,
    "最近10天人均工资多少": 1150,
    "服务员一小时多少钱": 20,
    "昨天后厨工资占营业额多少": 200 / 2220,
    "How many people worked yesterday?": 1,
    "最近7天五星好评占多少": 7 / 9,
    "最近7天说太慢的评价有几条": 2,
    "昨天坐了多少桌": 1,
    "昨天桌均消费多少": 2120,
    "昨天营业额减掉进货和工资还剩多少": 2220 - 1472 - 200,
    "佣金按合同7%算，昨天被多扣了多少": 1,
    "昨天美团各项费用分别多少": 12,
    "What did staff cost us yesterday?": 200,
    "最近10天员工平均工资多少": 1150,
    "昨天Beer卖了多少瓶": 12,
}
ROWS = {
    "Beef是哪家送的": ("supplier", ["Butcher"]),
    "When did we last order Beer?": ("last_delivery", [YESTERDAY.isoformat()]),
    "昨天都扔了些什么": ("product", ["Beef", "Bones"]),
    "What was the main reason for waste in the last 30 days?": ("reason", ["过期"]),
    "What did Butcher deliver yesterday?": ("product", ["Beef", "Bones"]),
    "最近7天谁没上班": ("staff", ["李娟"]),
    "把昨天的差评列出来": ("review", ["上菜太慢"]),
}


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    return noodle_bar(tmp_path_factory.mktemp("bar"), **TABLES)


def read(app, question):
    return app.grammar.read(question, TODAY, Locale(language_of(question, "zh")))


@pytest.mark.parametrize(("question", "figure"), FIGURES.items())
def test_the_table_that_a_question_is_about_decides_its_figure(bar, question, figure):
    [row] = ask(bar, question).table.rows
    assert pytest.approx(figure, rel=1e-4) in list(row.values())


@pytest.mark.parametrize(("question", "rows"), ROWS.items())
def test_it_decides_who_and_what_too(bar, question, rows):
    dimension, names = rows
    assert sorted(row[dimension] for row in ask(bar, question).table.rows) == names


def test_a_follow_up_stays_in_its_book_and_its_unit(bar):
    chat = bar.chats.create()
    ask(bar, "昨天Bones进了多少斤", chat)
    assert ask(bar, "花了多少钱", chat).table.rows[0]["purchases"] == 160
    ask(bar, "昨天Bones进了多少斤", chat)
    assert ask(bar, "用了多少", chat).table.rows[0]["theoretical_usage"] == pytest.approx(16.8)


def test_an_item_that_does_not_convert_keeps_its_own_unit(bar):
    rows = ask(bar, "昨天每样东西进了多少斤").table.rows
    assert {row["product"]: (row["purchase_quantity"], row["unit"]) for row in rows} == {
        "Beef": (36, "斤"), "Bones": (32, "斤"), "Beer": (48, "瓶"), "Napkins": (8, "包"),
    }  # fmt: skip


def test_the_unit_survives_being_read_back(bar):
    found = read(bar, "昨天Beef进了多少斤")
    for locale in (Locale("zh"), Locale("en")):
        assert bar.grammar.read(bar.grammar.read_as(found, locale), TODAY, locale)[0].query == found[0].query


@pytest.mark.parametrize("question", ["Butcher昨天卖了多少单", "后厨昨天的客单价", "昨天单笔超过20块的报损有几笔"])
def test_a_figure_that_its_table_lacks_is_asked_about(bar, question):
    assert isinstance(read(bar, question), Clarification)


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        ("上个月买了多少钱的货", "purchases"),
        ("How much did we buy last month?", "purchases"),
        ("上周扔了多少", "waste"),
    ],
)
def test_a_table_that_was_never_imported_is_not_answered_from_the_sales(chain, question, kind):
    [reading] = read(chain, question)
    assert kinds_in(reading.query.metrics, chain.engine.catalog().metrics) == [kind]
