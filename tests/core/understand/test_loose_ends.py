import pytest

from storelens.answers.reading import Clarification
from storelens.text.locale import Locale, language_of
from support.wording import TODAY, written


def read(app, question):
    return app.grammar.read(question, TODAY, Locale(language_of(question, "zh")))


@pytest.mark.parametrize(
    "question",
    [
        "What share of last month's dine-in orders fell in our three busiest hours?",
        "What share of last month's Beijing orders fell in our three busiest hours?",
    ],
)
def test_a_long_question_with_a_loose_end_is_offered_for_confirmation(chain, question):
    asked = read(chain, question)
    assert isinstance(asked, Clarification)
    (choice,) = asked.choices
    assert asked.reason == "unsure"
    assert written(read(chain, choice.question)) != "ask"


@pytest.mark.parametrize("question", ["上个月营收前三", "上个月什么卖得最好", "上个月销量前十的商品占总销量的多少"])
def test_a_plain_question_is_answered_by_the_convention(chain, question):
    assert not isinstance(read(chain, question), Clarification)


def test_a_slow_sellers_mean_counts_the_days_on_which_it_sold_nothing(chain):
    def row(question):
        return chain.engine.run(read(chain, question)[0].query, TODAY).rows[0]

    sold = row("最近30天美式卖了多少杯")["units"]
    over_trading_days, over_its_own_days = row("最近30天美式平均每天卖多少杯").values()
    assert over_trading_days == pytest.approx(sold / 30)
    assert over_its_own_days == 1
