from datetime import date

import pytest

from storelens.analysis.day_notes import DayNotes
from storelens.analysis.rota.settings import Person, change_staffing, save_person
from storelens.analysis.rota.shifts import read_shift, share_of_hour
from storelens.answers.answer import Answer
from storelens.dates.period import Period
from storelens.jobs import Job
from storelens.metrics.query import Query
from support.staff import NAMES, hourly_sales, shifts
from support.topics import LAST_28, TODAY, by, only, shop, topic


@pytest.fixture
def app(tmp_path):
    return shop(tmp_path, sales=hourly_sales(), shifts=shifts())


def test_next_week_is_staffed_as_such_sales_have_been(app):
    answer = topic(app, "rota")
    assert list(by(answer, "staff")) == list(NAMES)
    assert "23" in answer.headline
    assert [row["hours_needed"] for row in answer.sections[0].table.rows] == [20] * 7
    assert sum(row["labour_hours"] for row in answer.table.rows) == pytest.approx(140, abs=2)
    assert [each.tone for each in answer.findings] == ["good"]
    assert topic(app, "short_staffed").table.rows == []


def test_it_says_so_when_the_staff_cannot_cover_the_week(app):
    for name in NAMES[:2]:
        save_person(app.workspace, "North", Person(name=name, has_left=True))
    answer = topic(app, "rota")
    assert "North will be short of staff" in answer.headline
    assert "cannot cover the week" in answer.findings[0].text
    assert sum(row["hours_short"] for row in topic(app, "short_staffed").table.rows) == 140 - 2 * 46


def test_leave_and_a_closed_day_are_kept_free(app):
    save_person(app.workspace, "North", Person(name="Ann", role="Cook", leave=frozenset([date(2026, 11, 25)])))
    DayNotes(app.workspace).add(date(2026, 11, 27), date(2026, 11, 27), "North", "closed")
    rows = by(topic(app, "rota"), "staff")
    assert {rows["Ann"]["2026-11-25"], *(row["2026-11-27"] for row in rows.values())} == {"off"}


def test_a_rota_needs_only_sales_and_names(tmp_path):
    app = shop(tmp_path, sales=hourly_sales())
    assert topic(app, "rota").chart.kind == "heat_map"
    for name in NAMES:
        save_person(app.workspace, "North", Person(name=name))
    change_staffing(app.workspace, "North", sales_per_hour=200)
    answer = topic(app, "rota")
    assert [row["hours_needed"] for row in answer.sections[0].table.rows] == [10] * 7
    assert any("no hourly wage" in note.text for note in answer.notes)


def test_someone_who_helps_out_elsewhere_is_in_one_rota(tmp_path):
    helping = [shifts("South", ["Ann"])[0]]
    sales, staff = hourly_sales() + hourly_sales("South"), shifts() + shifts("South", ["Ed", "Flo"]) + helping
    app = shop(tmp_path, sales=sales, shifts=staff)
    assert list(by(topic(app, "rota", filters=only("store", "South")), "staff")) == ["Ed", "Flo"]


def test_a_named_week_is_drafted_and_a_condition_is_refused(app):
    assert "2026-11-16" in topic(app, "rota", Period.of_week(TODAY)).table.rows[0]
    assert topic(app, "rota", filters=only("channel", "Web")).status == "clarify"


def test_too_few_days_of_sales_are_named_as_the_cause(tmp_path):
    answer = topic(shop(tmp_path, sales=hourly_sales(days=10), shifts=shifts()), "rota")
    assert (answer.status, "28" in answer.headline) == ("no_data", True)


def test_the_wage_share_counts_only_days_with_shifts(app):
    query = Query(metrics=("labour_share",), period=Period.ending(LAST_28.end, 56))
    assert app.engine.run(query, TODAY).value("labour_share") == pytest.approx(400 / 2000)


@pytest.mark.parametrize("question", ["下周怎么排班", "draft the rota for next week"])
def test_it_is_asked_for(app, question):
    assert "2026-11-23" in Answer.of(app.assistant.ask(question, Job())).table.rows[0]


def ask(app, question):
    return Answer.of(app.assistant.ask(question, Job()))


@pytest.mark.parametrize("question", ["周六谁上班", "Who works on Saturday?"])
def test_a_day_of_the_rota_lists_those_who_are_on(app, question):
    save_person(app.workspace, "North", Person(name="Ann", role="Cook", days_off=frozenset([6])))
    rows = by(ask(app, question), "staff")
    assert rows
    assert "Ann" not in rows
    assert all("–" in row["2026-11-21"] for row in rows.values())


def test_one_persons_week_names_their_days_off(app):
    save_person(app.workspace, "North", Person(name="Ann", role="Cook", days_off=frozenset([3])))
    answer = ask(app, "Ann下周哪天休息")
    assert list(by(answer, "staff")) == ["Ann"]
    assert "周三 11/25" in answer.headline


def test_who_worked_comes_from_the_shifts(app):
    assert {row["staff"]: row["labour_hours"] for row in ask(app, "昨天谁上班").table.rows} == dict.fromkeys(NAMES, 5)


def test_next_weeks_wages_are_those_of_the_draft(app):
    answer = ask(app, "下周工资要多少")
    assert f"{sum(row['labour_cost'] for row in answer.table.rows):,.0f}" in answer.headline


def test_a_shortage_that_only_the_rules_make_is_explained(tmp_path):
    long_days = [
        each | {"labour_hours": 10, "starts_at": f"{each['day']} 10:00", "ends_at": f"{each['day']} 20:00"}
        for each in shifts(names=NAMES[:2])
    ]
    findings = topic(shop(tmp_path, sales=hourly_sales(), shifts=long_days), "rota").findings
    assert "worked 70 hours a week, and the rules let a draft give 46" in findings[1].text


def test_nobody_is_needed_while_a_restaurant_shuts_for_the_afternoon(tmp_path):
    sales = [row for row in hourly_sales() if int(row["time"][11:13]) not in (14, 15)]
    halves = ((10, 14), (16, 20))
    worked = [
        row | {"starts_at": f"{row['day']} {start}:00", "ends_at": f"{row['day']} {end}:00", "labour_hours": 4}
        for at, row in enumerate(shifts())
        for start, end in [halves[at % 2]]
    ]
    answer = topic(shop(tmp_path, sales=sales, shifts=worked), "rota")
    days = [str(day) for day in Period.of_week(date(2026, 11, 23)).days()]
    drafted = [read_shift(row[day]) for row in answer.table.rows for day in days]
    assert [hour for hour in range(24) if any(share_of_hour(shift, hour) for shift in drafted)] == [
        10,
        11,
        12,
        13,
        16,
        17,
        18,
        19,
    ]
