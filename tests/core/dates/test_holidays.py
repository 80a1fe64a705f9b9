from datetime import date

import pytest

from storelens.dates import holidays
from storelens.dates.countries import holiday_named_on
from storelens.dates.days_off import is_estimated
from storelens.dates.holidays import arrangement_of, day_type, enter_arrangement, holiday_period
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.text.errors import UserError
from storelens.text.locale import Locale

# Further ahead than any release of `holidays` knows the arrangement. The festival is on Monday 24 January.
YEAR = 2039
SPRING = "spring_festival:days_off"


@pytest.fixture(autouse=True)
def _nothing_entered():
    yield
    enter_arrangement(YEAR, None)


def with_spring(first, last, *worked):
    usual = arrangement_of(YEAR)
    run = Period(start=date(YEAR, 1, first), end=date(YEAR, 1, last))
    return usual.replace(runs=usual.runs | {"spring_festival": run}, worked=frozenset(date(YEAR, 1, d) for d in worked))


@pytest.mark.parametrize("year", range(2035, 2045))
def test_a_year_without_an_arrangement_has_runs_of_the_usual_length_and_says_so(year):
    runs = arrangement_of(year).runs
    for name, days in (("spring_festival", 8), ("labour", 5), ("national_day", 7)):
        assert days <= runs[name].length <= days + 3
    assert "估计" in period_text(holiday_period(SPRING, year), Locale())


@pytest.mark.parametrize("year", [2025, 2026])
def test_the_estimate_gives_the_runs_that_were_announced(year):
    announced = {day for run in arrangement_of(year).runs.values() for day in run.days()}
    assert holidays._estimated_days_off(year) == announced


def test_an_official_year_is_no_estimate():
    assert period_text(holiday_period(SPRING, 2026), Locale()) == "春节假期（2026年2月15日至23日）"


def test_entered_dates_replace_the_estimate():
    enter_arrangement(YEAR, with_spring(23, 31, 22))
    assert period_text(holiday_period(SPRING, YEAR), Locale("en")) == "Spring Festival holiday (23–31 Jan 2039)"
    assert (day_type(date(YEAR, 1, 22)), day_type(date(YEAR, 1, 31))) == ("makeup", "holiday")


@pytest.mark.parametrize(("dates", "cause"), [((2, 9), "must include"), ((23, 31, 20), "Saturday or Sunday")])
def test_impossible_dates_are_refused(dates, cause):
    with pytest.raises(UserError, match=cause):
        enter_arrangement(YEAR, with_spring(*dates))
    assert is_estimated(YEAR)


@pytest.mark.parametrize(
    ("locale", "names"),
    [
        (Locale("en", "¥"), [True, True, True]),
        (Locale("zh", "£"), [False, False, True]),
        (Locale("zh", "HK$"), [False, True, True]),
        (Locale("en", "£"), [False, False, True]),
    ],
)
def test_a_business_abroad_is_not_told_of_chinas_holidays(locale, names):
    days = date(2026, 10, 2), date(2026, 11, 11), date(2026, 12, 25)
    assert [bool(holiday_named_on(day, locale)) for day in days] == names
