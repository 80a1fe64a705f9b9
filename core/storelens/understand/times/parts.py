"""Which parts may stand together in one date, and what they mean there."""

from datetime import date
from functools import lru_cache
from itertools import pairwise

from storelens.dates.holidays import known_holidays
from storelens.text.numerals import Numeral
from storelens.understand.lexing.phrases import Meaning, filled
from storelens.understand.times.calendar import ANCHORS, AROUND, NARROWERS, Parts

WEEKDAY_PARTS = ("weekday", "weekend", "workweek")
SHIFTS = {"shift", "week_shift"}

_YEARS, _MONTHS = ("year", "years", "fiscal_years"), ("month", "months")
_SPANS = (*_YEARS, *_MONTHS, "quarter", "quarters", "holiday", "weeks", "half")
# What a part may directly lie in.
_PARENTS = {
    **dict.fromkeys(("half", "quarter", "season", "summer_break", "holiday", "month"), _YEARS),
    **dict.fromkeys(("first_months", "last_months", "nth_month"), (*_YEARS, "quarter", "quarters", "half")),
    "first_quarters": _YEARS,
    **dict.fromkeys(("halved", "week"), (*_YEARS, *_MONTHS)),
    "edge": (*_YEARS, *_MONTHS, "quarter", "quarters"),
    **dict.fromkeys(("half_month", "third", "day"), _MONTHS),
    "first_weeks": (*_YEARS, *_MONTHS),
    **dict.fromkeys(("first_days", "last_days", "nth_day"), _SPANS),
    **dict.fromkeys(WEEKDAY_PARTS, ("weeks", "week", "day", "days")),
    **dict.fromkeys(AROUND, ("day", "holiday")),
    **dict.fromkeys(("week_of", "week_from"), ("day", "holiday", "days")),
    **dict.fromkeys(("days_to", "months_to"), ("day", "days", "weekday", "month")),
}
_NEEDS_PARENT = ("halved", "edge", "nth_day", "last_days", "last_months", "nth_month", *AROUND)
_WHOLES = {
    "year": _YEARS,
    "month": (*_MONTHS, "third"),
    "week": ("weeks",),
    "day": ("day", "days", "holiday", "weekday"),
}
_LIMITS = {
    "month": 12,
    "day": 31,
    "weekday": 7,
    "quarter": 4,
    "half": 2,
    "week": 53,
    "nth": 31,
    "nth_day": 366,
    "days_off": 9,
}
_ORDER = {name: rank for rank, name in enumerate([*ANCHORS, *NARROWERS])}


@lru_cache(1024)
def parts_of(meaning: Meaning, numerals: tuple[Numeral, ...], today: date) -> Parts | None:
    """The parts that one phrase gives, or None where its numbers cannot be those of a date. Never change them."""
    parts = dict(filled(meaning, numerals))
    if any(each.value % 1 for each in numerals):
        return None
    if len(numerals) > 1 and not all(each.digits for each in numerals):
        return None
    digits = [each.digits for each in numerals]
    if parts.get("bare", 0) > 31:
        parts = _compact(str(parts["bare"]))
    elif len(numerals) > 1 and not parts.keys() & {"quarter", "half"}:
        parts = _ordered([int(each.value) for each in numerals], digits)
    elif "quarter" in parts and parts.get("year", 9) <= 4:
        parts = {"quarter": parts["year"], "year": parts["quarter"] % 2000 + 2000}  # 3Q26
    elif "year" in parts and digits[list(parts).index("year")] == 2:
        parts["year"] += 2000 if parts["year"] <= today.year % 100 + 1 else 1900
    return parts if parts and all(_in_range(name, value) for name, value in parts.items()) else None


def completed(parts: Parts) -> Parts | None:
    """The parts as the calendar takes them, or None if they make no date."""
    parts = dict(parts)
    if parts.get("nth", 0) > 0 and parts.keys().isdisjoint((*WEEKDAY_PARTS, "bare")):
        parts["bare"] = parts.pop("nth")  # November fifth
    if "bare" in parts:
        if "day" in parts or not any(name in parts for name in _MONTHS):
            return None
        parts["day"] = parts.pop("bare")
    if parts.keys() & SHIFTS and not _place_shift(parts):
        return None
    if "holiday" in parts or "day" in parts:
        _place_around(parts)
    if "holiday" in parts and parts.get("whole") == "month":
        parts["month_of"] = parts.pop("whole")  # 过年那个月
    if parts.keys() == {"halved"}:
        return {"half": parts["halved"]}
    chain = chain_of(parts)
    # 前三季度 is what accounts call January to September.
    if len(chain) == 1 and chain[0].startswith("first_") and parts != {"first_quarters": 3}:
        return {chain[0].replace("first", "back"): parts[chain[0]], "first": 1} if len(parts) == 1 else None
    if parts.keys() == {"last_days"}:
        return {"back_days": parts["last_days"], "last": 1}
    return parts if chain and _nested(chain, parts) and _qualifiers_fit(chain, parts) else None


def chain_of(parts: Parts) -> list[str]:
    """The parts that pick days, coarse to fine."""
    return sorted([name for name in parts if name in _ORDER], key=_ORDER.__getitem__)


def is_anchored(parts: Parts) -> bool:
    return not ANCHORS.keys().isdisjoint(parts)


def may_follow(earlier: Parts, later: Parts) -> bool:
    """Chinese names the larger unit first, so 10月去年 is two dates."""
    before, after = chain_of(earlier), chain_of(later)
    if "bare" in later:
        return not earlier or before[-1:] in (["month"], ["months"], ["year"], ["years"])
    return "to_date" in later or not (before and after and _ORDER[after[0]] < _ORDER[before[-1]])


def inheriting(parts: Parts, context: Parts) -> Parts:
    """In 去年9月和10月, the second month is also last year's."""
    own = chain_of(parts)
    if is_anchored(parts) or not own:
        return parts
    larger = {name: context[name] for name in chain_of(context) if _ORDER[name] < _ORDER[own[0]]}
    return completed(larger | parts) or parts


def _compact(digits: str) -> Parts:
    """2026, 202610 or 20261001."""
    pieces = zip(("year", "month", "day"), (digits[:4], digits[4:6], digits[6:]), strict=True)
    return (
        {name: int(piece) for name, piece in pieces if piece} if len(digits) in (4, 6, 8) and digits >= "1970" else {}
    )


def _ordered(values: list[int], digits: list[int]) -> Parts:
    """2026-10, 10/2026, 10/1 and 2026.10.1; with the year last, only a date that can be read one way."""
    if digits[0] == 4 or (len(values) == 2 and digits[1] != 4):
        return dict(zip(("year", "month", "day") if digits[0] == 4 else ("month", "day"), values, strict=False))
    if digits[-1] != 4:
        return {}
    if len(values) == 2:
        return {"month": values[0], "year": values[1]}
    small, large = sorted(values[:2])
    return {"year": values[2], "month": small, "day": large} if large > 12 or small == large else {}


def _in_range(name: str, value: object) -> bool:
    if not isinstance(value, int):
        return True
    if name == "year":
        return 1900 <= value < 2100
    if name in _LIMITS:
        return 1 <= value <= _LIMITS[name] or (value == -1 and name in ("week", "nth", "nth_day"))
    return abs(value) <= 4000 and (value > 0 or name in ANCHORS or name in SHIFTS)


def _place_shift(parts: Parts) -> bool:
    """上周五 is in last week, "last May" is the latest that is over, and "this May" is this year's."""
    chain = chain_of(parts)
    if parts.get("shift") == -1 and len(chain) > 1 and chain[-2] in _MONTHS and chain[-1] in WEEKDAY_PARTS:
        parts["nth"] = parts.pop("shift")  # last Friday of October
        return True
    if not chain or is_anchored(parts) or parts.keys() >= SHIFTS:
        return False
    if chain == ["workweek"] and "shift" in parts:
        return False  # 上一个工作日 is one day.
    if chain[0] in WEEKDAY_PARTS:
        parts["weeks"] = parts.pop("shift" if "shift" in parts else "week_shift")
    elif "shift" not in parts or chain[0] not in ("month", "holiday", "season", "summer_break"):
        return False
    elif parts.pop("shift"):
        parts["past"] = 1
    elif chain[0] == "month":
        parts["years"] = 0
    return True


def _place_around(parts: Parts) -> None:
    """A single day has no first three days, so 双11前三天 are those before it. Nor has a holiday weeks."""
    run = "days_off" in parts or known_holidays().get(parts.get("holiday", ""), {}).get("long")
    for within, beside in (("first_days", "days_before"), ("last_days", "days_after"), ("first_weeks", "weeks_before")):
        if within in parts and (not run or within == "first_weeks" or parts[within] == 1):
            parts[beside] = parts.pop(within)


def _nested(chain: list[str], parts: Parts) -> bool:
    if chain[0] in _NEEDS_PARENT and not (chain[0] == "edge" and "whole" in parts):
        return False
    for parent, child in pairwise(chain):
        parents = _MONTHS if child in WEEKDAY_PARTS and "nth" in parts else _PARENTS.get(child, ())
        if parent not in parents:
            return False
    return True


def _qualifiers_fit(chain: list[str], parts: Parts) -> bool:
    if "nth" in parts and not (len(chain) > 1 and chain[-1] in WEEKDAY_PARTS):
        return False
    if "latest" in parts and chain[0] not in (*WEEKDAY_PARTS, "holiday"):
        return False
    if "latest_count" in parts or ("days_off" in parts and "holiday" not in parts):
        return False
    if "whole" in parts:
        return chain[-1] in _WHOLES[parts["whole"]] or (parts["whole"] == "year" and chain[-1] == "edge")
    return True
