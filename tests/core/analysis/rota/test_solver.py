import random
from datetime import date, timedelta

import pytest

from storelens.analysis.rota.crew import Member, Worked
from storelens.analysis.rota.demand import Standard, by_role, heads_needed
from storelens.analysis.rota.settings import Person, WorkingRules
from storelens.analysis.rota.shifts import read_shift, shift_text
from storelens.analysis.rota.solver import solve
from storelens.analysis.rota.week import Rota
from storelens.dates.countries import CHINA
from storelens.dates.period import Period
from storelens.text.errors import UserError
from support.rotas import broken_rules

DAYS = tuple(Period.of_week(date(2026, 11, 23)).days())
RULES = WorkingRules()


def rota_of(people, need, shifts=None, days=DAYS):
    crew = tuple(each if isinstance(each, Member) else Member(each) for each in people)
    shifts = shifts or solve(crew, {"": need}, days, RULES)
    holidays = tuple(filter(CHINA.is_statutory, days))
    return Rota("North", days, crew, shifts, {"": need}, 0, Standard("entered", 0, 1), RULES, holidays=holidays)


@pytest.mark.parametrize("seed", range(6))
def test_no_draft_breaks_a_rule(seed):
    rng = random.Random(seed)
    people = [
        Person(
            name=f"P{number}",
            part_time=rng.random() < 0.3,
            days_off=frozenset(rng.sample(range(1, 8), rng.randrange(3))),
            leave=frozenset(rng.sample(DAYS, rng.randrange(2))),
            earliest=rng.choice([0, 0, 14]),
            latest=rng.choice([48, 48, 18]),
        )
        for number in range(rng.randint(1, 5))
    ]
    rota = rota_of(people, {(day, hour): rng.randint(1, 3) for day in DAYS for hour in range(9, 22)})
    assert rota.total_hours > 0
    assert broken_rules(people, {DAYS[0]: rota.shifts}) == list(rota.breaches()) == []


def test_two_peaks_are_met_by_split_shifts():
    need = {(day, hour): int(not 14 <= hour < 17) for day in DAYS[:5] for hour in range(10, 21)}
    rota = rota_of([Person(name="Ann")], need)
    assert [shift_text(each) for each in rota.shifts["Ann"]] == ["10–14, 17–21"] * 5 + ["", ""]


def test_overtime_stops_at_what_is_left_of_the_month():
    need = {(day, hour): 1 for day in DAYS for hour in range(8, 22)}
    assert rota_of([Member(Person(name="Ann"), overtime=34)], need).total_hours == 42


def test_promised_hours_are_given_in_a_quiet_week():
    need = {(day, hour): int(day == DAYS[0]) for day in DAYS for hour in range(9, 17)}
    assert rota_of([Person(name="Ann", least_hours=24)], need).total_hours == 24


@pytest.mark.parametrize(
    ("week", "texts", "hours_paid", "broken"),
    [
        (DAYS[0], ["9-17"] * 5 + ["", ""], 40, []),
        (DAYS[0], ["9-19"] + ["9-17"] * 5 + [""], 40 + 10 * 1.5, []),
        (DAYS[0], ["9-14"] * 7, 30 + 5 * 2, ["no_rest"]),
        (DAYS[0], ["8-20"] + [""] * 6, 8 + 4 * 1.5, ["long_day"]),
        (date(2026, 9, 28), ["", "", "9-17", "9-17", "", "9-17", "9-17"], 16 + 16 * 3, []),
    ],
)
def test_a_week_is_paid_and_checked_by_the_rules(week, texts, hours_paid, broken):
    shifts = {"Ann": tuple(map(read_shift, texts))}
    rota = rota_of([Person(name="Ann", wage=20)], {}, shifts, tuple(Period.of_week(week).days()))
    assert (rota.cost, [rule for _, rule in rota.breaches()]) == (20 * hours_paid, broken)


def test_a_year_has_thirteen_statutory_holidays():
    assert sum(map(CHINA.is_statutory, Period(start=date(2026, 1, 1), end=date(2026, 12, 31)).days())) == 13


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("10-18", "10–18"),
        ("９：３０～14, 17点到21点", "9:30–14, 17–21"),
        ("18-2", "18–2"),
        ("休", ""),
        ("16-24", "16–24"),
    ],
)
def test_a_typed_shift_reads_back(typed, shown):
    assert shift_text(read_shift(typed)) == shown
    assert read_shift(shown) == read_shift(typed)


@pytest.mark.parametrize("typed", ["早班", "10", "10-10", "10-25", "10-15 14-18", "10-18 x"])
def test_what_is_no_shift_is_refused(typed):
    with pytest.raises(UserError):
        read_shift(typed)


def by_roles(people, heads, worked=()):
    crew = tuple(map(Member, people))
    need = by_role({(day, hour): heads for day in DAYS for hour in range(9, 19)}, crew, worked)
    return Rota("North", DAYS, crew, solve(crew, need, DAYS, RULES), need, 0, Standard("entered", 0, 1), RULES)


def worked_by(name, role, days):
    return [Worked("North", day, name, role, 10, None, ((9, 19),)) for day in days]


def test_a_role_that_has_stood_in_for_another_does_so_again():
    people = [Person(name="Ann", role="Till"), Person(name="Bo", role="Shelves")]
    rota = by_roles(people, 1, worked_by("Ann", "Till", DAYS[:6]) + worked_by("Bo", "Shelves", DAYS[6:]))
    assert (rota.hours_short, rota.total_hours, rota.is_short) == (0, 70, False)


def test_nobody_stands_in_for_a_role_that_has_always_been_on():
    people = [Person(name="Ann", role="Cook"), *(Person(name=name, role="Floor") for name in ("Bo", "Cy", "Di"))]
    rota = by_roles(people, 2, worked_by("Ann", "Cook", DAYS) + worked_by("Bo", "Floor", DAYS))
    assert {role for (role, *_), spare in rota.balance.items() if spare < 0} == {"Cook"}
    assert (rota.hours_short, rota.is_short) == (70 - 46, True)


def test_a_weekday_keeps_a_shape_of_its_own_and_loses_one_of_chance():
    past = list(Period.ending(DAYS[0] - timedelta(1), 28).days())
    even = {(day, hour): 100 for day in past for hour in (12, 18)}

    def at_noon(changed):
        need = heads_needed(dict.fromkeys(DAYS, 2000), even | changed, range(12, 19), Standard("entered", 0, 100), 0)
        return [need[day, 12] for day in DAYS]

    assert at_noon({(day, 18): 300 for day in past if day.isoweekday() == 5}) == [10, 10, 10, 10, 5, 10, 10]
    assert at_noon({(past[0], 12): 160}) == [10] * 7
