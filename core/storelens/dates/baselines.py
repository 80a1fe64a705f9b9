"""What a period is compared with. Baselines are whole; the engine shortens them for an unfinished period."""

from datetime import date, timedelta

from storelens.dates.holidays import holiday_period
from storelens.dates.period import MONTHS_IN, Period, add_months, months_between

_DAY = timedelta(1)


def previous(period: Period) -> Period:
    """The period just before: the last calendar unit, as many whole months, or as many days."""
    if period.holiday:
        return year_earlier(period)
    if period.unit == "week":
        return shifted(period, -7)
    if months := MONTHS_IN.get(period.unit or "") or _whole_months(period):
        return months_earlier(period, months)
    return shifted(period, -period.length)


def year_earlier(period: Period) -> Period:
    """The same dates a year before, or for a holiday the same holiday."""
    # A New Year run may begin in December, so its year is that of its end.
    same_holiday = period.holiday and holiday_period(period.holiday, period.end.year - 1)
    return same_holiday or months_earlier(period, 12)


def context_baseline(period: Period) -> Period:
    """For a comparison that nobody asked for: less than a week is set against the same days a week earlier."""
    return shifted(period, -7) if period.length < 7 and not period.holiday else previous(period)


def shifted(period: Period, days: int) -> Period:
    return Period(start=period.start + timedelta(days), end=period.end + timedelta(days), unit=period.unit)


def months_earlier(period: Period, months: int) -> Period:
    """The same days of earlier months; a span that ends with its month still does."""
    start, end = add_months(period.start, -months), add_months(period.end, -months)
    if _ends_month(period.end) and period.length > 1 and period.unit != "week":
        end = Period.of_month(end).end
    return Period(start=start, end=end, unit=None if period.unit == "week" else period.unit)


def _whole_months(period: Period) -> int:
    if period.start.day != 1 or not _ends_month(period.end):
        return 0
    return months_between(period.start, period.end) + 1


def _ends_month(day: date) -> bool:
    return (day + _DAY).day == 1
