import pytest

from storelens.answers.answer import Answer
from storelens.jobs import Job
from storelens.text.locale import Locale
from support.noodles import SALES, noodle_bar
from support.topics import TODAY, by, daily

ASKED = {
    "reconciliation": [
        "对一下美团的账", "美团上个月的账对吗", "帮我核对一下外卖平台的钱", "美团有没有少给我钱",
        "美团的钱都到账了吗", "哪些单美团还没给钱", "美团扣点是不是高了",
        "Check the Meituan bill", "Did Meituan pay us everything last month?",
    ],
    "complaints": ["差评主要说什么", "What do the bad reviews say?"],
    "true_cost": ["哪家店损耗最大", "上个月的盘亏", "哪些商品丢得最多"],
    "supplier_prices": ["进价涨了", "原料涨价", "A purchase price goes up"],
    "rota": ["下周谁上班", "What will next week's wages cost?"],
    "reorder": ["How much should we stock for Spring Festival?"],
    "dish_costs": ["哪些菜还没有配方", "How much does each dish cost to make?"],
    None: ["对比一下各店的到账金额", "查一下美团到账多少", "上个月工资多少", "美团佣金多少"],
}  # fmt: skip


@pytest.mark.parametrize(("topic", "question"), [(topic, each) for topic, asked in ASKED.items() for each in asked])
def test_a_word_asks_for_a_topic_only_in_its_company(restaurant_app, topic, question):
    [reading] = restaurant_app.grammar.read(question, TODAY, Locale("zh"), None)
    assert reading.query
    assert reading.topic == topic


@pytest.fixture(scope="module")
def bar(tmp_path_factory):
    sales = [*SALES, *daily(60, product="Dumplings", unit="份", units=5, revenue=100)]
    return noodle_bar(tmp_path_factory.mktemp("bar"), sales=sales)


def test_the_dishes_that_an_ingredient_goes_into_are_found_through_bases(bar):
    [row] = Answer.of(bar.assistant.ask("Bones用在哪些菜里", Job())).table.rows
    assert (row["product"], row["taken"], row["share"]) == ("Noodles", "80 g", pytest.approx(0.8 / 6.8))


def test_the_dishes_without_a_recipe_are_listed(bar):
    assert list(by(Answer.of(bar.assistant.ask("Which dishes have no recipe?", Job())), "product")) == ["Dumplings"]


def test_a_prepared_base_has_its_own_recipe(bar):
    answer = Answer.of(bar.assistant.ask("Broth的配方是什么", Job()))
    assert answer.table.rows == [{"ingredient": "Bones", "quantity": 2, "unit": "kg"}]


def test_an_ingredient_shows_its_yield(bar):
    [row] = Answer.of(bar.assistant.ask("Beef的净料率是多少", Job())).table.rows
    assert row["yield_rate"] == 0.8
