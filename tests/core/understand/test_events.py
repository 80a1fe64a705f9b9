from datetime import date, timedelta

import pytest

from storelens.app import App
from storelens.llm.model import FixedModels
from storelens.text.locale import Locale, language_of
from support.facts import add
from support.wording import TODAY, written

OPENED, LAUNCHED, REPRICED = date(2026, 6, 15), date(2026, 8, 10), date(2026, 10, 1)


@pytest.fixture(scope="module")
def bakery(tmp_path_factory):
    """Parkside opens, the Bagel comes out, and the Croissant goes from 9 to 10, but for one day on offer."""
    app = App(tmp_path_factory.mktemp("bakery"), lambda: TODAY, FixedModels())
    rows = []
    for day in (TODAY - timedelta(back) for back in range(1, 250)):
        prices = {"Croissant": 5 if day == date(2026, 11, 11) else 9 + (day >= REPRICED)}
        prices |= {"Bagel": 7} if day >= LAUNCHED else {}
        for store in ["Riverside", *["Parkside"] * (day >= OPENED)]:
            rows += [{"day": day, "store": store, "product": k, "units": 1, "revenue": v} for k, v in prices.items()]
    add(app.facts, "sales", rows)
    return app


def read(app, question):
    return app.grammar.read(question, TODAY, Locale(language_of(question, "zh")))


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("Parkside从开张到现在的营业额", "revenue 06-15..11-18 store=Parkside"),
        ("Parkside开业头30天的营业额", "revenue 06-15..07-14 store=Parkside"),
        ("What did Parkside take in its first month?", "revenue 06-15..07-14 store=Parkside"),
        ("Parkside从开业到9月底的营业额", "revenue 06-15..09-30 store=Parkside"),
        ("Parkside开业后Riverside的营业额", "revenue 06-15..11-18 store=Riverside"),
        ("Bagel上架后第二周的销量", "units 08-17..08-23 product=Bagel"),
        ("How many Bagels did we sell in the first 30 days after launch?", "units 08-10..09-08 product=Bagel"),
        ("Croissant涨价前后各两周的销量", "units 10-01..10-14 vs=09-17..09-30 product=Croissant"),
        ("Croissant units before and after the price rise", "units 10-01..10-30 vs=09 product=Croissant"),
        ("Croissant涨价以后销量掉了没有", "units 10-01..11-17 vs=08-14..09-30 product=Croissant"),
        ("Croissant 10月5号涨价以后的销量", "units 10-05..11-17 product=Croissant"),
        ("Riverside开业以来的营业额", "revenue 03-14..11-17 store=Riverside"),
    ],
)
def test_the_sales_date_an_event_unless_the_question_does(bakery, question, reading):
    assert written(read(bakery, question)) == reading


def test_the_answer_says_which_day_it_took(bakery):
    (reading,) = read(bakery, "Croissant sales since the price went up")
    assert reading.assumptions == ("The usual price of Croissant went from ¥9 to ¥10 on 1 Oct 2026.",)


@pytest.mark.parametrize("question", ["Riverside开业头30天的营业额", "Bagel涨价以后的销量", "Croissant降价以后的销量"])
def test_an_event_that_the_sales_do_not_show_is_asked_about(bakery, question):
    assert read(bakery, question).reason == "when_was"
