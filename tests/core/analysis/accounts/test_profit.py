from datetime import date

import pytest

from storelens.analysis.accounts.statement import statement_lines
from storelens.analysis.today.board import board_of
from storelens.answers.answer import Answer
from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.jobs import Job
from storelens.text.locale import Locale
from storelens.workspace.settings import BusinessSettings
from support.shop import OCTOBER, TODAY, answer_of, query_of
from support.topics import daily, only, shop

LAST = OCTOBER.end
# A day takes 1,000 at the tables and 400 by delivery, and its goods cost 300 and 220.
SALES = [
    *daily(31, LAST, channel="堂食", product="锅底", revenue=1000, cost=300, order_no="T", guests=8, table_no="A1"),
    *daily(31, LAST, channel="美团", product="冒菜", revenue=300, cost=120, order_no="M"),
    *daily(31, LAST, channel="美团", product="牛肉", revenue=100, cost=100, order_no="M"),
]
BILLS = daily(31, LAST, channel="美团外卖", order_no="M", entry="order", gross=400, platform_fees=80, settled=320)
SHIFTS = daily(31, LAST, staff="王", labour_hours=8, labour_cost=200)
GROSS = 31 * 880


def typed(**amounts):
    return [
        {"day": OCTOBER.start, "store": "North", "expense_type": name, "expenses": amount}
        for name, amount in amounts.items()
    ]


def value(app, metric, **parts):
    return app.engine.run(query_of(metric, **parts), TODAY).value(metric)


def by(app, metric, dimension):
    rows = app.engine.run(query_of(metric, group_by=(dimension,)), TODAY).rows
    return {row[dimension]: row[metric] for row in rows}


def study_of(app, period=OCTOBER):
    return app.analyst.study(Reading(intent="query", query=query_of(period=period)), TODAY, Locale("en"), Job())


@pytest.fixture
def app(tmp_path):
    return shop(tmp_path, sales=SALES, bills=BILLS, shifts=SHIFTS, expenses=typed(房租=5000, 人工=7000, 平台佣金=2600))


def test_the_typed_expense_counts_and_the_answer_shows_both(app):
    answer = answer_of(app, query_of("net_profit"))
    assert answer.table.rows[0]["net_profit"] == GROSS - 14600
    notes = " ".join(note.text for note in answer.notes)
    assert all(amount in notes for amount in ("7,000", "6,200", "2,600", "2,480"))


def test_the_user_may_prefer_the_records(app):
    app.workspace.change(BusinessSettings, prefer_records=("wages",))
    assert by(app, "expenses", "expense_type") == {"房租": 5000, "人工": 6200, "平台佣金": 2600}
    assert value(app, "net_profit") == GROSS - 13800


def test_records_of_half_a_month_never_replace_its_expense(tmp_path):
    app = shop(tmp_path, sales=SALES, shifts=SHIFTS[:15], expenses=typed(人工=7000))
    app.workspace.change(BusinessSettings, prefer_records=("wages",))
    assert value(app, "expenses") == 7000


def test_records_count_where_nothing_is_typed_for_them(tmp_path):
    app = shop(tmp_path, sales=SALES, bills=BILLS, shifts=SHIFTS, expenses=typed(房租=5000))
    assert by(app, "expenses", "expense_type") == {"房租": 5000, "人工": 6200, "平台费用": 2480}
    assert value(app, "net_profit") == GROSS - 13680


@pytest.mark.parametrize(
    ("shifts", "bills", "spent", "said"),
    [
        (SHIFTS[:27], BILLS, typed(房租=5000), ["排班工时"]),
        (SHIFTS, BILLS[10:], typed(房租=5000), ["平台账单"]),
        (SHIFTS[:27], BILLS, typed(房租=5000, 人工=7000), []),
        (SHIFTS[:30], BILLS, typed(房租=5000), []),
    ],
)
def test_a_net_profit_says_which_days_lack_their_wages_or_fees(tmp_path, shifts, bills, spent, said):
    answer = answer_of(shop(tmp_path, sales=SALES, shifts=shifts, bills=bills, expenses=spent), query_of("net_profit"))
    lacking = [note.text for note in answer.notes if "净利润偏高" in note.text]
    assert [name for name in ("排班工时", "平台账单") if any(name in text for text in lacking)] == said


def test_a_monthly_report_says_so_beside_its_net_profit(tmp_path):
    app = shop(tmp_path, sales=SALES, shifts=SHIFTS[:27], expenses=typed(房租=5000))
    [said] = [each.text for each in answer_of(app, query_of(), topic="report").findings if "净利润为" in each.text]
    assert "10月28日至31日没有排班工时" in said


def test_one_amount_for_all_expenses_holds_the_wages_already(tmp_path):
    lump = [{"day": OCTOBER.start, "store": "North", "expenses": 15000}]
    assert value(shop(tmp_path, sales=SALES, shifts=SHIFTS, expenses=lump), "expenses") == 15000


def test_wages_alone_make_no_net_profit(tmp_path):
    september = [each | {"day": date(2026, 9, 1)} for each in typed(房租=5000)]
    app = shop(tmp_path, sales=SALES, shifts=SHIFTS, expenses=september)
    lines = {line.label.strip(): (line.amount, line.basis) for line in statement_lines(study_of(app))}
    assert (lines["Net profit"], lines["Memo: Shift wages"]) == ((None, "lacking"), (6200, "actual"))


def test_fees_that_the_till_has_taken_off_are_not_taken_again(tmp_path):
    sales = daily(31, LAST, channel="美团", revenue=320, cost=100, order_no="M")
    app = shop(tmp_path, sales=sales, bills=BILLS, expenses=typed(房租=1000))
    assert [value(app, name) for name in ("net_profit", "profit_after_fees")] == [31 * 220 - 1000, 31 * 220]


def test_fees_fall_on_the_platforms_dishes_by_revenue(app):
    assert by(app, "platform_fees", "product") == {"冒菜": 1860, "牛肉": 620, "锅底": 0}
    assert by(app, "profit_after_fees", "channel") == {"堂食": 21700, "美团": 3100}


@pytest.mark.parametrize("name", ["美团", "美团外卖"])
def test_a_platform_is_found_under_the_tills_name_and_the_bills(app, name):
    assert [value(app, each, filters=only("channel", name)) for each in ("revenue", "settled")] == [12400, 9920]


def test_days_without_a_bill_have_no_profit_after_fees(tmp_path):
    app = shop(tmp_path, sales=SALES, bills=BILLS[:20])
    rows = app.engine.run(query_of("revenue profit_after_fees", group_by=("channel",)), TODAY).rows
    assert [row["profit_after_fees"] for row in rows] == [21700, None]
    answer = answer_of(app, query_of(), topic="channel_profit")
    assert "2,000" in answer.headline
    assert "账单只覆盖" in answer.notes[-1].text


@pytest.mark.parametrize("question", ["10月外卖到底赚不赚钱", "Was delivery profitable in October?"])
def test_whether_delivery_pays_is_answered_with_its_fees(app, question):
    answer = Answer.of(app.assistant.ask(question, Job()))
    [row] = answer.table.rows
    assert (row["gross_profit"], row["channel_fees"], row["profit_after_fees"]) == (5580, 2480, 3100)
    assert "2,480" in answer.headline
    assert "牛肉" in answer.advice[0].text
    assert "25.0%" in answer.advice[0].text


def test_without_bills_a_deliverys_gross_profit_says_what_it_leaves_out(tmp_path):
    sales = daily(31, LAST, channel="外卖", revenue=300, cost=120)
    answer = answer_of(shop(tmp_path, sales=sales), query_of("gross_profit", filters=only("channel", "外卖")))
    assert "佣金" in answer.notes[-1].text


def test_the_statement_adds_up_and_names_its_sources(tmp_path):
    app = shop(tmp_path, sales=SALES, bills=BILLS, shifts=SHIFTS[:20], expenses=typed(房租=5000))
    *_, gross, rent, wages, fees, net = statement_lines(study_of(app))
    assert [(each.amount, each.basis, each.source) for each in (rent, wages, fees)] == [
        (5000, "actual", "Expenses"), (4000, "partial", "Shifts"), (2480, "actual", "Platform bills"),
    ]  # fmt: skip
    assert (net.amount, net.basis) == (gross.amount - 11480, "estimate")
    assert len(app.engine.lines(wages.query, TODAY)) == 20


def test_a_part_of_a_months_rent_is_an_estimate(app):
    lines = statement_lines(study_of(app, Period.ending(LAST, 7)))
    assert {each.basis for each in lines if "房租" in each.label} == {"estimate"}


def test_today_shows_guests_and_keeps_delivery_apart(app):
    board = board_of(study_of(app, Period.of_day(LAST)))
    assert [board.figures[name].value for name in ("guests", "spend_per_guest", "table_turns")] == [8, 125, 1]
    assert [(row["part"], row["avg_ticket"]) for row in board.dining.rows] == [("Dine-in", 1000), ("Delivery", 400)]


def test_a_review_site_is_no_channel_of_sales(tmp_path):
    app = shop(tmp_path, sales=SALES, bills=BILLS, reviews=daily(1, LAST, channel="大众点评", stars=5))
    assert [row["part"] for row in board_of(study_of(app, Period.of_day(LAST))).dining.rows] == ["Dine-in", "Delivery"]


def test_a_restaurants_report_has_its_channels_bills_and_reviews(restaurant_app):
    sections = {each.title: each for each in answer_of(restaurant_app, query_of(), topic="report").sections}
    assert all(sections[title].table.rows for title in ("到店与外卖", "收银与账单核对", "顾客评价"))


def partly_costed(folder, uncosted=100):
    """Beside the 1,400 a day that cost 520, a dessert without a cost is delivered."""
    dessert = daily(31, LAST, channel="美团", product="冰粉", revenue=uncosted, cost=None, order_no="M")
    bills = [each | {"gross": 400 + uncosted, "settled": 320 + uncosted} for each in BILLS]
    return shop(folder, sales=[*SALES, *dessert], bills=bills, expenses=typed(房租=5000))


def test_the_statement_estimates_the_few_costs_that_are_missing(tmp_path):
    app, cost = partly_costed(tmp_path), 31 * 1500 * 520 / 1400
    lines = {line.label.strip(): line for line in statement_lines(study_of(app))}
    assert (lines["Less: Cost"].amount, lines["Less: Cost"].basis) == (pytest.approx(cost), "estimate")
    assert "6.7%" in lines["Less: Cost"].source
    assert lines["Net profit"].amount == pytest.approx(31 * 1500 - cost - 5000 - 2480)
    answer = answer_of(app, query_of(), topic="statement")
    assert "估算净利润" in answer.headline
    assert any("冰粉" in note.text and note.page == "back_office/recipes" for note in answer.notes)


def test_a_plain_profit_is_never_estimated_unasked(tmp_path):
    app = partly_costed(tmp_path)
    answer = answer_of(app, query_of("gross_profit"))
    assert answer.status == "no_data"
    assert "冰粉" in answer.headline
    [offer] = answer.choices
    assert app.engine.run(offer.reading.query, TODAY).rows == [
        {"estimated_gross_profit": pytest.approx(46500 * 88 / 140)}
    ]


def test_too_many_missing_costs_give_no_estimate(tmp_path):
    app = partly_costed(tmp_path, uncosted=600)
    lines = {line.label.strip(): line for line in statement_lines(study_of(app))}
    assert (lines["Net profit"].amount, lines["Less: Cost"].source) == (None, "30.0% of the revenue has no cost yet")
    assert not answer_of(app, query_of("gross_profit")).choices
    delivery = answer_of(app, query_of(filters=only("channel", "美团")), topic="channel_profit")
    assert delivery.table.rows[0]["revenue_after_fees"] == 31 * 920


def test_whether_delivery_pays_is_estimated_and_says_so(tmp_path):
    answer = answer_of(partly_costed(tmp_path, 50), query_of(filters=only("channel", "美团")), topic="channel_profit")
    assert answer.table.rows[0]["estimated_profit_after_fees"] == pytest.approx(31 * (450 * 180 / 400 - 80))
    assert "成本为估算" in answer.headline


def test_a_platform_is_reconciled_under_the_name_that_its_reviews_use(tmp_path):
    sales = daily(31, LAST, channel="美团外卖", revenue=400, order_no="M")
    app = shop(tmp_path, sales=sales, bills=BILLS, reviews=daily(3, LAST, channel="美团", stars=5))
    assert "核对了31单" in Answer.of(app.assistant.ask("对一下美团10月的账", Job())).headline
