from datetime import date, timedelta

import pytest

from storelens.analysis.day_notes import DayNotes
from storelens.analysis.today.attention import concerns, missing_imports
from storelens.analysis.today.board import board_of
from storelens.analysis.today.pins import Pins
from storelens.analysis.today.reviews import review_choices
from storelens.analysis.today.scope import places, study_of
from storelens.analysis.today.view import View
from storelens.answers.answer import Answer
from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.jobs import Job
from storelens.metrics.query import Query
from storelens.text.locale import Locale
from support.noodles import bought, count, noodle_bar
from support.topics import TODAY, YESTERDAY, daily, shop


def study(app, **view):
    return study_of(app.analyst, View(**view), TODAY, Locale("en"), Job())


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    north = daily(400, revenue=lambda day: 150 if day == YESTERDAY else 100 if day.year == 2026 else 50)
    targets = [{"day": date(2026, 11, 1), "store": store, "target": 3000} for store in ("North", "South")]
    return shop(
        tmp_path_factory.mktemp("shop"), sales=[*north, *daily(400, store="South", revenue=100)], targets=targets
    )


def test_a_day_stands_against_the_same_weekday_and_last_year(app):
    revenue = board_of(study(app, place="North")).figures["revenue"]
    assert (revenue.value, revenue.sparkline[-2:]) == (150, (100, 150))
    assert [change.text for change in revenue.changes] == ["▲ 50.0% vs last week", "▲ 200.0% vs last year"]


@pytest.mark.parametrize(
    ("view", "total", "change"),
    [
        ({"span": "week"}, 450, "▲ 12.5%"),
        ({"span": "month"}, 3450, "▲ 1.5%"),
        ({"span": "month", "back": 1}, 6200, "▲ 3.3%"),
    ],
)
def test_an_unfinished_period_is_compared_over_the_same_days(app, view, total, change):
    revenue = board_of(study(app, **view)).figures["revenue"]
    assert (revenue.value, revenue.changes[0].text[: len(change)]) == (total, change)


def test_a_week_is_charted_against_the_same_days_of_the_week_before(app):
    board = board_of(study(app, span="week"))
    assert [series.values for series in board.chart.series] == [(200, 250), (200, 200)]
    assert [(row["store"], row["revenue_change_rate"]) for row in board.stores.rows] == [("North", 0.25), ("South", 0)]


def test_a_day_is_charted_over_the_hours_of_both_days(tmp_path):
    hours = {YESTERDAY: (10, 12, 20), YESTERDAY - timedelta(7): (9, 11, 20)}
    sales = [{"time": f"{day} {hour}:00:00", "store": "North", "revenue": 5} for day in hours for hour in hours[day]]
    now, then = board_of(study(shop(tmp_path, sales=sales))).chart.series
    assert (now.values[:4], then.values[:4]) == ((0, 5, 0, 5), (5, 0, 5, 0))


def test_the_pace_is_the_months_as_of_the_day_shown(app):
    pace = board_of(study(app, back=7)).pace
    assert (pace.attained, pace.elapsed, pace.days_left) == (pytest.approx(1 / 3), pytest.approx(1 / 3), 20)
    assert pace.daily_needed == pytest.approx(200)


def test_places_are_the_areas_with_several_stores_and_each_store(sample_app):
    assert list(places(sample_app.engine.catalog())) == ["华南", *sample_app.engine.catalog().members("store")]


def test_missing_imports_name_the_days_and_stores(app, tmp_path):
    assert missing_imports(study(app)) == []
    sales = [*daily(30, YESTERDAY - timedelta(2), revenue=1), *daily(30, YESTERDAY - timedelta(3), "South", revenue=1)]
    late, holes = missing_imports(study(shop(tmp_path, sales=sales)))
    assert ("2 days" in late, "South" in holes, "15 Nov" in holes) == (True, True, True)


def test_half_a_day_is_shown_but_not_compared(tmp_path):
    days = {YESTERDAY - timedelta(back): range(11, 21 if back else 13) for back in range(20)}
    sales = [{"time": f"{day} {hour}:00:00", "store": "North", "revenue": 50} for day in days for hour in days[day]]
    app = shop(tmp_path, sales=sales)
    half, whole = (board_of(study(app, back=back)).figures["revenue"] for back in (0, 1))
    assert (half.value, half.changes, whole.changes[0].text) == (100, (), "No change vs last week")
    assert ["before closing time" in text for text in missing_imports(study(app))] == [True]


def test_concerns_are_ranked_and_each_opens_its_answer(sample_app):
    found = concerns(study(sample_app))
    leaks = [each.leak for each in found if each.leak]
    assert {leak.kind for leak in leaks} == {"sold_out", "slump"}
    assert [each.stake for each in found[: len(leaks)]] == sorted((leak.amount for leak in leaks), reverse=True)
    assert {Answer.of(sample_app.assistant.run(each.opens, Job())).status for each in found} == {"answered"}


def test_an_odd_day_needs_attention_until_it_is_noted(tmp_path):
    odd = YESTERDAY - timedelta(3)
    app = shop(tmp_path, sales=daily(120, revenue=lambda day: 200 if day == odd else 1000 + day.toordinal() * 7 % 31))
    [concern] = [each for each in concerns(study(app)) if each.kind == "odd_day"]
    assert (concern.opens.reading.intent, concern.opens.reading.query.period) == ("diagnosis", Period.of_day(odd))
    DayNotes(app.workspace).add(odd, odd, None, "weather")
    assert "odd_day" not in {each.kind for each in concerns(study(app))}


def pinned_period(app, answer, later):
    pins = Pins(app.workspace)
    pins.add(answer, TODAY)
    pins.add(answer, TODAY)
    [pin] = pins.all()
    pins.remove(answer)
    assert not pins.has(answer)
    return pin.current(later, lambda question, day: app.grammar.read(question, day, Locale(), None)).query.period


@pytest.mark.parametrize(("question", "month"), [("上个月的营收", 11), ("2026年10月的营收", 10)])
def test_a_pinned_question_moves_only_if_its_words_do(app, question, month):
    answer = Answer.of(app.assistant.ask(question, Job()))
    assert pinned_period(app, answer, date(2026, 12, 5)) == Period.of_month(date(2026, month, 1))


@pytest.mark.parametrize(
    ("period", "moved"),
    [
        (Period.of_month(date(2026, 10, 1)), Period.of_month(date(2026, 11, 1))),
        (Period.of_month(date(2026, 3, 1)), Period.of_month(date(2026, 3, 1))),
        (Period.of_week(TODAY), Period.of_week(date(2026, 12, 5))),
        (Period.ending(YESTERDAY, 7), Period.ending(date(2026, 12, 4), 7)),
    ],
)
def test_a_pinned_follow_up_keeps_its_place_behind_today(app, period, moved):
    answer = Answer(
        question="那订单呢", reading=Reading(intent="query", query=Query(metrics=("revenue",), period=period))
    )
    assert pinned_period(app, answer, date(2026, 12, 5)) == moved


def test_a_weekly_day_off_is_no_missing_import(tmp_path):
    sales = [row for row in daily(60, revenue=100) if row["day"].weekday() != YESTERDAY.weekday()]
    assert missing_imports(study(shop(tmp_path, sales=sales))) == []


def test_old_data_is_dated_without_counting_the_days_since(tmp_path):
    [text] = missing_imports(study(shop(tmp_path, sales=daily(30, date(2015, 7, 31), revenue=100))))
    assert text == "The latest sales are those of 31 Jul 2015, so this page shows that time."


def test_a_review_is_offered_only_where_the_data_can_fill_it(app):
    labels = [choice.label for choice in review_choices(study(app))[0]]
    assert ("Business overview" in labels, "Footfall" in labels) == (True, False)


def test_one_products_slump_does_not_hide_a_bad_day(tmp_path):
    odd, fell = YESTERDAY - timedelta(3), YESTERDAY - timedelta(12)

    def line(product, usual, since=1):
        def revenue(day):
            return (usual + day.toordinal() * len(product) % 11) * (0.4 if day == odd else since if day >= fell else 1)

        return daily(120, product=product, units=lambda day: round(revenue(day) / 10), revenue=revenue)

    app = shop(
        tmp_path, sales=[*line("Rice", 1900), *line("Noodles", 1800), *line("Tea", 1700), *line("Frogs", 500, 0.2)]
    )
    found = concerns(study(app))
    assert [each.leak.where["product"] for each in found if each.leak] == ["Frogs"]
    assert [each.opens.reading.query.period for each in found if each.kind == "odd_day"] == [Period.of_day(odd)]


@pytest.mark.parametrize(("every", "counted", "is_told"), [(4, 0, True), (1, 0, False), (4, 2, False)])
def test_low_stock_is_no_news_for_what_comes_daily_or_has_come_since(tmp_path, every, counted, is_told):
    purchases = bought("Beef", every, 20 * every, 600 * every, unit="斤")
    app = noodle_bar(tmp_path, purchases=purchases, stock=count(counted, Beef=2))
    assert any("Beef" in each.text for each in concerns(study(app)) if each.kind == "low_stock") == is_told


def test_a_few_days_stand_against_the_same_weekdays(tmp_path):
    app = shop(tmp_path, sales=daily(400, revenue=lambda day: 100 * day.isoweekday()))
    changes = [board_of(study(app, span=span)).figures["revenue"].changes for span in ("day", "week")]
    assert [each.text[:9] for both in changes for each in both] == ["No change"] * 4
    assert changes[0][1].text == "No change vs last year"
    weekend = Answer.of(app.assistant.ask("上周末的营业额", Job())).headline
    assert weekend.endswith("较上周同日持平，较去年同周同日持平。")
