from datetime import date, timedelta

import pytest

from storelens.analysis.forecast.series import forecast_series
from storelens.analysis.odd_days.rhythm import Rhythm
from storelens.analysis.rota.settings import WorkingRules, load_rules
from storelens.dates.countries import COUNTRIES, country_of
from storelens.dates.period import Period
from storelens.text.locale import CURRENCIES, Locale
from storelens.workspace.settings import BusinessSettings

BRITAIN = COUNTRIES["£"]
GOLDEN_WEEK, BANK_HOLIDAY, WORKED_SATURDAY = date(2026, 10, 2), date(2026, 8, 31), date(2026, 10, 10)


def trade(last, days=420):
    """Saturdays and bank holidays take twice the usual, and Christmas Day nothing."""
    return {
        day: (200 if day.weekday() == 5 or BRITAIN.is_statutory(day) else 100) + day.toordinal() * 7 % 5
        for day in Period.ending(last, days).days()
        if (day.month, day.day) != (12, 25)
    }


@pytest.mark.parametrize(
    ("currency", "types"),
    [
        ("¥", ["holiday", "workday", "makeup"]),
        ("£", ["workday", "holiday", "weekend"]),
        ("€", ["workday", "workday", "weekend"]),
    ],
)
def test_the_currency_decides_the_days_off(currency, types):
    country = country_of(Locale("zh", currency))
    assert [country.day_type(day) for day in (GOLDEN_WEEK, BANK_HOLIDAY, WORKED_SATURDAY)] == types


def test_every_currency_but_the_euro_has_its_country():
    assert set(CURRENCIES) - COUNTRIES.keys() == {"€"}


@pytest.mark.parametrize(("day", "value"), [(BANK_HOLIDAY, 202), (GOLDEN_WEEK, 102), (date(2026, 12, 25), 0)])
def test_a_british_shop_is_forecast_by_its_own_holidays(day, value):
    forecast = forecast_series(trade(day - timedelta(3)), Period.of_day(day), {}, country=BRITAIN)
    assert forecast.total.value == pytest.approx(value, rel=0.1)


def test_a_bank_holiday_is_not_odd_and_a_busy_day_in_golden_week_is():
    rhythm = Rhythm.of(trade(date(2026, 11, 1)) | {GOLDEN_WEEK: 200}, country=BRITAIN)
    assert (abs(rhythm.surprise(BANK_HOLIDAY)) < 2, rhythm.surprise(GOLDEN_WEEK) > 5) == (True, True)


def test_chinas_holiday_pay_is_the_default_only_there(workspace):
    assert load_rules(workspace).holiday_pay == 3
    workspace.change(BusinessSettings, currency="£")
    assert load_rules(workspace).holiday_pay == 1
    workspace.save(WorkingRules(holiday_pay=2))
    assert load_rules(workspace).holiday_pay == 2
