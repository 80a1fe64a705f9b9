"""Naming the holiday that stands beside a rise or a fall."""

from collections.abc import Iterator
from datetime import date

from storelens.analysis.changes import Comparison
from storelens.analysis.study import Study
from storelens.analysis.wording import brief
from storelens.answers.parts import Finding
from storelens.dates.countries import country_of, holiday_named_on
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.metrics.wording import capitalised
from storelens.text.locale import Locale

_JUMP, _LONGEST_DAYS = 0.1, 31


def with_holiday(text: str, day: date, locale: Locale) -> str:
    """The text that names a day, followed by the day's holiday if it has one."""
    name = holiday_named_on(day, locale)
    return locale.tr("odd_days.festival", day=text, name=name) if name else text


def holiday_findings(study: Study, period: Period, compared: list[Comparison]) -> Iterator[Finding]:
    """Where the first comparison shows a jump, and only one of its two sides has a holiday."""
    if not compared or period.length > _LONGEST_DAYS:
        return
    first, locale = compared[0], study.locale
    if not any(abs(first.row.get(f"{name}_change_rate") or 0) >= _JUMP for name in first.query.metric_ids[:1]):
        return
    for side, other in ((period, first.period), (first.period, period)):
        if names := [name for name in _holidays(side, locale) if name not in _holidays(other, locale)]:
            words = {key: brief(study, period_text(each, locale)) for key, each in (("side", side), ("other", other))}
            text = locale.tr("reports.holiday_in", names=locale.join(names), **words)
            yield Finding(text=capitalised(text), kind="holiday")


def _holidays(period: Period, locale: Locale) -> list[str]:
    """A festival that is no day off matters only to its own day."""
    days = [day for day in period.days() if period.length == 1 or country_of(locale).day_type(day) == "holiday"]
    return list(dict.fromkeys(name for day in days if (name := holiday_named_on(day, locale))))
