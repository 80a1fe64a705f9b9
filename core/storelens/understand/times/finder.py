"""Finding dates and ranges of dates in a question."""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import cache, partial

from storelens.dates.holidays import known_holidays
from storelens.dates.period import Period
from storelens.text.characters import is_chinese
from storelens.understand.lexing.folding import is_latin, key_of
from storelens.understand.lexing.phrases import Meaning, Phrases, Text, entries, spellings
from storelens.understand.lexing.tokens import Edge
from storelens.understand.times.calendar import Calendar, Parts
from storelens.understand.times.dates import When, when_of
from storelens.understand.times.links import links_at, openings
from storelens.understand.times.parts import (
    SHIFTS,
    chain_of,
    completed,
    is_anchored,
    may_follow,
    parts_of,
)

_MOST_PARTS = 5
# The digits of SO20261101 are no date.
_CODE = re.compile(r"(?:(?<=[a-z单号#_])|(?<=[a-z]-))\d{6}")
# "From September on", but not "from September on weekends".
_ONWARDS = re.compile(r" on\b(?! *\w)| on (?:by|for|at|in|per)\b")
_TENS = re.compile("(?:[二三]十.?|十[一二三四五六七八九]|[廿卅].?)$")


class DateFinder:
    def __init__(self, text: Text, calendar: Calendar) -> None:
        self._text, self._calendar, self._when = text, calendar, partial(when_of, calendar)
        self._runs: dict[int, list[tuple[int, Parts]]] = {}

    def edges(self) -> Iterator[Edge]:
        chars = self._text.chars
        for start, link, begin in openings(self._text, _phrases(), "from", "since"):
            for end, parts in self._runs_at(begin) if not _CODE.match(chars, start) else ():
                # 一月二十三 is a date, but not 上个月二楼.
                doubtful = "bare" in parts and (
                    "months" in parts or (is_chinese(chars[end - 1]) and not _TENS.search(chars, start, end))
                )
                if not doubtful and (whole := completed(parts)):
                    since = link == "since" or (link == "from" and bool(_ONWARDS.match(chars, end)))
                    yield from self._alone(start, end, whole, since=since, bare="bare" in parts)
                yield from self._ranges(start, end, parts, between=bool(link) or "glued" in parts)
                if "bare" in parts:
                    yield from self._listed(start, end, parts)
                if parts.get("latest_count", 0) > 1 and len(parts) == 2 and ("weekday" in parts or "weekend" in parts):
                    yield from self._latest(start, end, parts)
                if parts.keys() == {"shift"} and any(links_at(self._text, end, "daypart")):
                    yield _edge(start, end, self._when({"days": parts["shift"]}), 0.9)  # this morning

    def _alone(self, start: int, end: int, parts: Parts, *, since: bool, bare: bool) -> Iterator[Edge]:
        # A number with no 日 or 号 may well belong to the next word.
        cost = 1.6 if bare else 1.05 if self._text.chars[end - 1 : end + 1] == "一天" else 1.0
        yield _edge(start, end, partial(self._to_today if since else self._when, parts), cost)
        for link, after in links_at(self._text, end, "to_date", "after"):
            # 10月以后 holds October, as 8点以后 holds 20:00.
            onwards = "day" in parts or ("month" in parts and self._text.chars.endswith(("月以后", "月往后"), 0, after))
            skip, within = link == "after" and not onwards, link == "after" and {"months", "day"} <= parts.keys()
            yield _edge(start, after, partial(self._to_today, parts, skip=skip, within_month=within), cost)
        for _, after in links_at(self._text, end, "before") if "day" in parts and "year" not in parts else ():
            yield _edge(start, after, _month_before(self._when(parts)), cost)

    def _to_today(self, parts: Parts, *, skip: bool = False, within_month: bool = False) -> When:
        when = self._when(parts)
        today, period = self._calendar.today, when.period
        if period is None or (not skip and period.end >= today - timedelta(1) and period.length > 1):
            return when
        start = period.end + timedelta(1) if skip else period.start
        # 上个月15号以后 stays within that month.
        end = min(today, Period.of_month(start).end) if within_month else today
        return When(Period(start=start, end=end) if start <= end else None, when.parts, {"days": 0})

    def _ranges(self, start: int, middle: int, left: Parts, *, between: bool) -> Iterator[Edge]:
        for link, begin in links_at(self._text, middle, "to", "and"):
            for end, right in self._runs_at(begin):
                if not (ends := _ends(left, right)):
                    continue
                closings = [after for _, after in links_at(self._text, end, "between")]
                english = between and is_latin(self._text.chars[start])
                for stop in [end, *closings] if link == "to" or english else closings:
                    yield _edge(start, stop, partial(self._when, *ends), 1.6 if "bare" in right else 1.0)

    def _listed(self, start: int, end: int, parts: Parts) -> Iterator[Edge]:
        """In 9、10月 the 9 is a month too, and 七八月 is both of them."""
        if completed(parts):
            return
        for _, begin in links_at(self._text, end, "and"):
            for _, right in self._rest_of_list(begin):
                if ends := _ends(parts, right):
                    yield _edge(start, end, self._when(ends[0]), 0.9)
        following = "一二三四五六七八九十"[parts["bare"] :] if is_chinese(self._text.chars[end - 1]) else ""
        for count in (count for count in range(len(following)) if self._text.chars.startswith(following[:count], end)):
            for stop, right in self._runs_at(end + count):
                if right.get("month", right.get("quarter")) == parts["bare"] + count + 1 and (
                    ends := _ends(parts, right)
                ):
                    yield _edge(start, stop, self._when(*ends), 1.0)

    def _rest_of_list(self, start: int) -> Iterator[tuple[int, Parts]]:
        for end, parts in self._runs_at(start):
            yield end, parts
            for _, begin in links_at(self._text, end, "and") if parts.keys() == {"bare"} else ():
                yield from self._rest_of_list(begin)

    def _latest(self, start: int, end: int, parts: Parts) -> Iterator[Edge]:
        """过去三个周末 are the weekends of so many weeks."""
        today, count = self._calendar.today, parts["latest_count"]
        days = self._when({name: parts[name] for name in chain_of(parts)})
        last = today - timedelta((today.isoweekday() - days.weekdays[-1]) % 7 or 7)
        weeks = When(Period.ending(last, 7 * (count - 1) + len(days.weekdays)), {"back_weeks": count})
        yield Edge(start, end, (("period", weeks), ("period", days)))

    def _runs_at(self, start: int) -> list[tuple[int, Parts]]:
        """Every run of parts from here, whether or not it is yet a whole date."""
        if start not in self._runs:
            self._runs[start] = list(self._extended(start, start, {}))
        return self._runs[start]

    def _extended(self, start: int, at: int, parts: Parts) -> Iterator[tuple[int, Parts]]:
        chars = self._text.chars
        if len(parts) >= _MOST_PARTS:
            return
        glue = [after for _, after in links_at(self._text, at, "glue")] if parts else []
        comma = self._text.after_spaces(at)
        glue += [comma + 1] if parts and chars[comma : comma + 1] == "," else []
        for begin in (at, *glue):
            for hit in _phrases().at(self._text, begin):
                more = parts_of(hit.value, hit.numerals, self._calendar.today)
                english = chars[start : hit.end].isascii()
                if more and _joins(parts, more, english=english, glue=chars[at:begin].strip()):
                    joined = parts | more | ({"glued": 1} if "between" in chars[at:begin] else {})
                    yield hit.end, joined
                    yield from self._extended(start, hit.end, joined)


def _month_before(when: When) -> When:
    """10号之前 is the 1st to the 9th."""
    day = when.period and when.period.start
    period = Period(start=day.replace(day=1), end=day - timedelta(1)) if day and day.day > 1 else None
    return When(period, when.parts, when.parts)


def _joins(parts: Parts, more: Parts, *, english: bool, glue: str) -> bool:
    if parts.keys() & more.keys():
        return False
    if glue in ("-", "/", ",") and not (english or (glue == "," and "day" in parts and "weekday" in more)):
        return False
    if glue in ("-", "/") and "year" in more and ("day" in parts or "month" in more):
        return False  # 03/04/2026 is March or April.
    if glue == "in" and not may_follow(more, parts):
        return False  # "Up on last year in October" holds two dates.
    if parts and more.keys() & SHIFTS:
        return False
    if "bare" in parts and not english:
        return False
    return english or may_follow(parts, more)


def _ends(left: Parts, right: Parts) -> tuple[Parts, Parts] | None:
    """In 1到3月, a bare number is of the other end's smallest unit."""
    first, last = completed(left), completed(right)
    if first and not last:
        last = _like(right, first)
    elif last and not first:
        first = _like(left, last)
    if not (first and last) or "first" in first | last:
        return None
    # 2026-Q3 is one date.
    return None if first.keys() == {"year"} and not is_anchored(last) else (first, last)


def _like(parts: Parts, other: Parts) -> Parts | None:
    unit, parts = chain_of(other)[-1], {"bare": parts["nth"]} if parts.keys() == {"nth"} else parts
    most = {"day": 31, "month": 12, "quarter": 4, "week": 53, "weekday": 7}.get(unit, 0)
    if not 1 <= parts.get("bare", 0) <= most or unit in parts:
        return None
    return completed({unit if name == "bare" else name: value for name, value in parts.items()})


def _edge(start: int, end: int, when: When | partial[When], cost: float) -> Edge:
    return Edge(start, end, (("period", when),), cost)


@cache
def _phrases() -> Phrases[Meaning]:
    holidays = {
        key: (("holiday", holiday),)
        for holiday, rule in known_holidays().items()
        for key in spellings(key_of(",".join((rule["zh"], rule["en"], rule.get("words", "")))))
    }
    return Phrases(dict(entries("dates")) | holidays)


def date_words() -> list[str]:
    return [word for word in _phrases().values if word.isalpha()]
