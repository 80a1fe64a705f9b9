"""The holidays that a business feels, which are those of its currency's country."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from storelens.dates import holidays as china
from storelens.dates.holidays import DayType, holiday_name, holiday_period, known_holidays
from storelens.text.locale import Locale

# The 13 days that China pays as holidays, counted from each festival. Swapped days off are not among them.
_STATUTORY = {
    "new_year": (0,), "spring_festival": (-1, 0, 1, 2), "qingming": (0,), "labour": (0, 1), "dragon_boat": (0,),
    "mid_autumn": (0,), "national_day": (0, 1, 2),
}  # fmt: skip
_CHINESE_FESTIVALS = ("CN", "HK", "MO", "TW")


@dataclass(frozen=True)
class Country:
    # Empty where the currency names no single country. Only its festivals are then known.
    code: str = ""
    subdivision: str | None = None

    def festivals(self) -> list[str]:
        """The ids of those that move trade here."""
        if self.code in _CHINESE_FESTIVALS:
            return [name for name, rule in known_holidays().items() if not rule.get("quiet")]
        kept = ((name, rule.get("abroad", [])) for name, rule in known_holidays().items())
        return [name for name, abroad in kept if abroad is True or self.code in abroad]

    def holiday_on(self, day: date) -> str | None:
        """The id of the festival on this day."""
        return _festival_days(self, day.year).get(day)

    def is_statutory(self, day: date) -> bool:
        return day in _public_holidays(self, day.year)

    def day_type(self, day: date) -> DayType:
        return "holiday" if self.is_statutory(day) else "workday" if day.isoweekday() < 6 else "weekend"

    def is_special(self, day: date) -> bool:
        """Whether it is a holiday, a festival or a make-up day."""
        return self.holiday_on(day) is not None or self.is_statutory(day)


class _China(Country):
    """Its days off come in runs, for which weekend days are worked in return."""

    def holiday_on(self, day: date) -> str | None:
        return china.holiday_on(day)

    def is_statutory(self, day: date) -> bool:
        festivals = ((holiday_period(name, day.year), offsets) for name, offsets in _STATUTORY.items())
        return any(each and (day - each.start) in map(timedelta, offsets) for each, offsets in festivals)

    def day_type(self, day: date) -> DayType:
        return china.day_type(day)

    def is_special(self, day: date) -> bool:
        return china.is_special(day)


CHINA = _China("CN")
# packaging/contents.py names their modules in the `holidays` package.
COUNTRIES = {
    "¥": CHINA, "£": Country("GB", "ENG"), "$": Country("US"), "HK$": Country("HK"), "NT$": Country("TW"),
    "MOP$": Country("MO"), "S$": Country("SG"), "A$": Country("AU"), "C$": Country("CA"), "RM": Country("MY"),
    "JP¥": Country("JP"), "₩": Country("KR"), "฿": Country("TH"), "₹": Country("IN"),
}  # fmt: skip


def country_of(locale: Locale) -> Country:
    return COUNTRIES.get(locale.currency, Country())


def holiday_named_on(day: date, locale: Locale) -> str | None:
    holiday = country_of(locale).holiday_on(day)
    return holiday and holiday_name(holiday, locale)


@cache
def _festival_days(country: Country, year: int) -> dict[date, str]:
    return {period.start: name for name in country.festivals() if (period := holiday_period(name, year))}


@cache
def _public_holidays(country: Country, year: int) -> frozenset[date]:
    from holidays import country_holidays

    return frozenset(country_holidays(country.code, country.subdivision, year) if country.code else ())
