from datetime import date

import pytest

from storelens.agents.store_by_store import store_by_store
from storelens.analysis.leaks.listing import follow_ups, leaks_reading, open_leaks
from storelens.analysis.leaks.marks import LeakMarks
from storelens.analysis.today.attention import concerns
from storelens.answers.answer import Answer
from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.jobs import Job
from storelens.text.locale import Locale
from storelens.tools.context import Context
from support import facts
from support.shop import OCTOBER, TODAY, Cause, answer_of, open_shops, query_of
from support.topics import daily, shop, topic

BEGAN, MARKED = date(2026, 10, 10), date(2026, 10, 25)


def with_slump(folder, until):
    cause = Cause("一店", {"channel": "外卖"}, Period(start=BEGAN, end=until), often=0.2)
    return open_shops(folder, ["一店", "二店"], [cause])


def study(shops, today=TODAY):
    return shops.analyst.study(leaks_reading(query_of()), today, Locale("en"), Job())


def mark(shops, how):
    [leak] = open_leaks(study(shops, MARKED), query_of())
    LeakMarks(shops.workspace).set(leak, how, MARKED)
    return leak


@pytest.mark.parametrize("how", ["expected", "wrong"])
def test_a_dismissed_leak_is_left_out_everywhere_until_the_mark_is_cleared(tmp_path, how):
    shops = with_slump(tmp_path, TODAY)
    leak = mark(shops, how)
    listed = answer_of(shops, query_of(), "advice", topic="leaks")
    assert (listed.leaks, concerns(study(shops))) == ([], [])
    assert any("一店的外卖" in note.text for note in listed.notes)
    assert answer_of(shops, query_of(), "advice").advice == answer_of(shops, query_of(), "diagnosis").advice == []
    LeakMarks(shops.workspace).clear(leak.key)
    assert concerns(study(shops))[0].leak.key == leak.key


def test_a_handled_leak_that_stopped_is_credited_with_what_it_cost_a_day(tmp_path):
    shops = with_slump(tmp_path, date(2026, 10, 26))
    leak = mark(shops, "handled")
    [waiting] = follow_ups(study(shops, date(2026, 10, 28)), query_of())
    [stopped] = follow_ups(study(shops), query_of())
    assert (waiting.tone, stopped.tone) == ("neutral", "good")
    assert "stopped after 26 Oct" in stopped.text
    saved = float(stopped.text.rpartition("¥")[2].rstrip(".").replace(",", ""))
    assert saved == pytest.approx(leak.amount / 16 * 22, rel=0.1)


def test_a_handled_leak_that_goes_on_comes_back(tmp_path):
    shops = with_slump(tmp_path, TODAY)
    leak = mark(shops, "handled")
    assert open_leaks(study(shops, date(2026, 10, 28)), query_of()) == []
    assert [each.key for each in open_leaks(study(shops), query_of())] == [leak.key]
    assert "it goes on" in follow_ups(study(shops), query_of())[0].text


def test_an_agent_limited_to_one_store_hears_nothing_of_anothers_marks(tmp_path):
    shops = with_slump(tmp_path, TODAY)
    mark(shops, "handled")
    own, other = (follow_ups(study(shops.scoped((store,))), query_of()) for store in ("一店", "二店"))
    assert (["外卖 at 一店" in each.text for each in own], other) == ([True], [])


def test_store_by_store_gives_a_leak_of_several_stores_once_with_all_its_money(tmp_path):
    def price(day):
        return 8 if day >= BEGAN else 20

    sales = [
        row
        for store in ("North", "South")
        for row in daily(120, store=store, product="Tea", units=10, cost=100, revenue=lambda day: 10 * price(day))
    ]
    app = shop(tmp_path, sales=sales)
    events = store_by_store(Reading(intent="advice", query=query_of()), Context(app, Job(), TODAY, Locale("en")))
    [advice] = Answer.of(events).advice
    assert "¥880 lost" in advice.because


def test_today_advice_and_why_give_the_same_leak_and_amount(tmp_path):
    shops = with_slump(tmp_path, TODAY)
    [concern] = concerns(study(shops))
    listed, advised, why = (
        answer_of(shops, query_of(), intent, "en", topic=name)
        for intent, name in (("advice", "leaks"), ("advice", None), ("diagnosis", None))
    )
    assert listed.leaks == advised.leaks == why.leaks == [concern.leak]
    assert listed.advice == advised.advice == why.advice


@pytest.mark.parametrize("options", [{"default_period": 1}, {}], ids=["the latest", "the month's"])
def test_a_promotion_is_found_by_its_name_in_the_sales(tmp_path, options):
    week = Period(start=date(2026, 10, 12), end=date(2026, 10, 18))
    app = shop(tmp_path)
    usual = [
        row for store in ("North", "South") for row in daily(120, store=store, revenue=1000, **{"x:优惠名称": None})
    ]
    offered = daily(7, week.end, revenue=500, **{"x:优惠名称": "秋日特惠"})
    facts.add(app.facts, "sales", [*usual, *offered])
    answer = topic(app, "promotion", OCTOBER, options)
    assert answer.reading.query.period == week
    said = " ".join(finding.text for finding in answer.findings)
    assert "“秋日特惠” ran on" in said
    assert "added about ¥3,500" in said


def test_a_promotion_on_one_channel_says_when_the_others_lost_as_much(tmp_path):
    last, plain = date(2026, 10, 18), {"x:优惠名称": None}
    usual = [row for channel in ("Till", "App") for row in daily(120, channel=channel, revenue=1000, **plain)]
    for row in usual:
        row["revenue"] -= 400 * (row["channel"] == "Till" and 0 <= (last - row["day"]).days < 7)
    app = shop(tmp_path, sales=[*usual, *daily(7, last, channel="App", revenue=500, **{"x:优惠名称": "秋日特惠"})])
    [moved] = [each for each in topic(app, "promotion", OCTOBER).findings if "moved over" in each.text]
    assert ("down 40.0%" in moved.text, moved.tone) == (True, "bad")


def test_an_offers_name_is_no_cause_of_the_sales_that_it_labels(tmp_path):
    sales = [
        row | {"x:优惠名称": "手工折扣" if number < 3 and row["day"] in OCTOBER else None}
        for number in range(10)
        for row in daily(120, product="AB"[number % 2], order_no=str(number), revenue=lambda day: 90 + day.month)
    ]
    answer = answer_of(shop(tmp_path, sales=sales), query_of(), "diagnosis")
    assert (answer.status, answer.drivers) == ("answered", [])


def test_a_diagnosis_names_the_holiday_beside_its_jump(tmp_path):
    day = Period.of_day(OCTOBER.start)
    app = shop(tmp_path, sales=daily(120, revenue=lambda each: 1400 if each in day else 1000 + 9 * each.day))
    assert "国庆" in answer_of(app, query_of(period=day), "diagnosis").findings[0].text


def test_without_sales_nobody_is_told_that_nothing_leaks(tmp_path):
    app = shop(tmp_path, stock=daily(1, product="Tea", stock=5))
    assert topic(app, "leaks").status == "no_data"
