"""Festivals, shopping days and China's official days off. The slow `holidays` package is loaded only when needed."""

from datetime import date, timedelta
from functools import cache
from typing import Any, Literal

from storelens.dates.days_off import Arrangement, entered, is_estimated, published, save_entered
from storelens.dates.period import Period
from storelens.text.errors import UserError
from storelens.text.locale import Locale
from storelens_resources import read_toml

DayType = Literal["workday", "weekend", "holiday", "makeup"]

# Added to a holiday's id, it names the official run of days off rather than the day itself.
DAYS_OFF = ":days_off"
_DAY = timedelta(1)
# For estimates, by the festival's ISO weekday: the days off before it, and in all. Only a Wednesday stands alone.
_SHORT_RUNS = {1: (2, 3), 2: (2, 3), 3: (0, 1), 4: (0, 3), 5: (0, 3), 6: (0, 3), 7: (1, 3)}
_USUAL_RUNS = {
    "spring_festival": dict.fromkeys(range(1, 8), (1, 8)) | {2: (2, 9), 6: (1, 9)},
    "labour": dict.fromkeys(range(1, 8), (0, 5)) | {1: (2, 5), 2: (3, 5), 7: (1, 5)},
    "national_day": dict.fromkeys(range(1, 8), (0, 7)),
}
_LONGEST_RUN = 31


def known_holidays() -> dict[str, dict[str, Any]]:
    return read_toml("vocabulary/holidays.toml")


def holiday_period(holiday: str, year: int) -> Period | None:
    """The day of `national_day`, or the whole run of `national_day:days_off`; None in a year the calendar lacks."""
    day = _holiday_date(holiday.removesuffix(DAYS_OFF), year)
    if day is None:
        return None
    start = end = day
    if holiday.endswith(DAYS_OFF):
        while _is_off(start - _DAY):
            start -= _DAY
        while _is_off(end + _DAY):
            end += _DAY
    return Period(start=start, end=end, holiday=holiday)


def holiday_on(day: date) -> str | None:
    """The id of the run of days off that holds this day, or else of the festival or shopping day on it."""
    return _holiday_days(day.year).get(day)


def day_type(day: date) -> DayType:
    """A weekend inside a run of days off is a holiday, and one that is worked in return is a make-up day."""
    if (holiday_on(day) or "").endswith(DAYS_OFF):
        return "holiday"
    if day.isoweekday() < 6:
        return "workday"
    return "weekend" if _is_off(day) else "makeup"


@cache
def is_special(day: date) -> bool:
    """Whether it is a holiday, a festival or a make-up day."""
    return holiday_on(day) is not None or day_type(day) == "makeup"


def holiday_name(holiday: str, locale: Locale, year: int | None = None) -> str:
    """With a year whose days off are not yet known, the name says that they are an estimate."""
    name: str = known_holidays()[holiday.removesuffix(DAYS_OFF)][locale.language]
    if not holiday.endswith(DAYS_OFF):
        return name
    return locale.tr("dates.days_off_estimated" if year and is_estimated(year) else "dates.days_off", name=name)


def arrangement_of(year: int) -> Arrangement:
    runs = {holiday: holiday_period(holiday + DAYS_OFF, year) for holiday in _official_days(year)}
    return Arrangement(runs={holiday: run for holiday, run in runs.items() if run}, worked=_arranged(year)[1])


def enter_arrangement(year: int, arrangement: Arrangement | None) -> None:
    """Use these days off in place of the built-in ones; with None, the built-in ones again."""
    years = {known: each for known, each in entered().items() if known != year}
    if arrangement:
        _check(year, arrangement)
        years[year] = arrangement
    save_entered(years)
    for computed in (_holiday_days, _arranged, is_special):
        computed.cache_clear()


def _check(year: int, arrangement: Arrangement) -> None:
    for holiday, day in _official_days(year).items():
        run = arrangement.runs.get(holiday)
        if not run or not run.start <= day <= run.end or run.length > _LONGEST_RUN:
            raise UserError("dates.bad_run", day=day, most=_LONGEST_RUN)
    for day in sorted(arrangement.worked):
        if day.isoweekday() < 6 or any(run.start <= day <= run.end for run in arrangement.runs.values()):
            raise UserError("dates.bad_worked_day", day=day)


@cache
def _holiday_days(year: int) -> dict[date, str]:
    runs = [holiday + DAYS_OFF for holiday, rule in known_holidays().items() if rule.get("official")]
    days = [holiday for holiday, rule in known_holidays().items() if not rule.get("quiet")]
    # Next year's New Year run can begin in December.
    periods = [holiday_period(holiday, each) for holiday in [*days, *runs] for each in (year, year + 1)]
    return {day: period.holiday for period in periods if period and period.holiday for day in period.days()}


def _holiday_date(holiday: str, year: int) -> date | None:
    rule = known_holidays()[holiday]
    day = _anchor(rule, year)
    return day and day + timedelta(rule.get("offset", 0))


def _anchor(rule: dict[str, Any], year: int) -> date | None:
    if "date" in rule:
        return date(year, *rule["date"])
    if "after" in rule:
        return _holiday_date(rule["after"], year)
    if "nth" in rule:
        month, weekday, nth = rule["nth"]
        first = date(year, month, 1)
        return first + timedelta((weekday - first.isoweekday()) % 7 + 7 * (nth - 1))
    if "solar" in rule:
        (month, constant), years = rule["solar"], year - 2000
        return (
            date(year, month, int(years * 0.2422 + constant) - (years - (month < 3)) // 4) if 3 <= years < 89 else None
        )
    if "listed" in rule:
        listed = dict(enumerate(rule["listed"].split(), rule["first_year"]))
        return date.fromisoformat(listed[year]) if year in listed else None
    from holidays.calendars.chinese import _ChineseLunisolar

    day: date | None = getattr(_ChineseLunisolar(), f"{rule['lunar']}_date")(year)[0]
    return day


def _is_off(day: date) -> bool:
    days_off, worked = _arranged(day.year)
    return day in days_off or (day.isoweekday() >= 6 and day not in worked)


@cache
def _arranged(year: int) -> tuple[frozenset[date], frozenset[date]]:
    """The year's days off, and its worked weekend days."""
    # Next year's New Year run can begin in December.
    typed = [entered()[each] for each in (year, year + 1) if each in entered()]
    days_off = {day for arrangement in typed for run in arrangement.runs.values() for day in run.days()}
    if year in entered():
        return frozenset(days_off), entered()[year].worked
    if not is_estimated(year):
        return published(year)[0] | days_off, published(year)[1]
    # A weekend day that borders on a run is worked in return, so it never lengthens the run.
    days_off.update(*(_estimated_days_off(each) for each in (year, year + 1) if each not in entered()))
    bordering = {day + step for day in days_off for step in (-_DAY, _DAY)} - days_off
    return frozenset(days_off), frozenset(day for day in bordering if day.isoweekday() >= 6 and day.year == year)


def _estimated_days_off(year: int) -> set[date]:
    days: set[date] = set()
    festivals = _official_days(year)
    for holiday, day in festivals.items():
        before, length = _USUAL_RUNS.get(holiday, _SHORT_RUNS)[day.isoweekday()]
        if holiday == "mid_autumn" and day.month == 10:  # It then adds a day to National Day's run.
            day, before, length = date(year, 10, 8), 0, 1
        days.update(day + timedelta(offset - before) for offset in range(length))
    return days


def _official_days(year: int) -> dict[str, date]:
    days = {holiday: _holiday_date(holiday, year) for holiday, rule in known_holidays().items() if rule.get("official")}
    return {holiday: day for holiday, day in days.items() if day}
