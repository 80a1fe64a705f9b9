"""The findings of an answer among which the model picks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from storelens.answers.answer import Answer
from storelens.answers.parts import Finding
from storelens.metrics.query import Filter

_BEFORE_THE_HEADLINE = 4


@dataclass(frozen=True)
class Point:
    text: str
    # The rows that it is about, within the question's own. Empty for all of them, and None where that is not known.
    where: tuple[Filter, ...] | None = None
    # The kinds of all the findings about those rows.
    kinds: frozenset[str] = frozenset()
    # The computed advice that follows from it.
    step: str = ""
    # The day on which it began, where that is known.
    since: date | None = None


def points_of(answer: Answer) -> list[Point]:
    """Findings that have advice or can be looked into come first, then the headline, then the rest, bad news first.

    There are none where a diagnosis puts the change down to chance, since anything more would read as its cause.
    """
    findings = [*answer.findings, *(finding for section in answer.sections for finding in section.findings)]
    if answer.intent == "diagnosis" and not (answer.drivers or _kinds(findings, ())):
        return []
    # Later findings about the same rows only qualify the first.
    leading = {finding.where: finding for finding in reversed(findings) if finding.where}
    located = [
        Point(each.text, each.where, _kinds(findings, each.where))
        for each in findings
        if leading.get(each.where) is each
    ]
    first = [*_advised(answer, located), *located]
    rest = sorted((each for each in findings if not (each.where or each.kind)), key=lambda each: each.tone != "bad")
    # No split of the sales is behind a sum of leaks, or a count of odd days.
    is_tally = answer.intent == "anomaly" or (answer.reading and answer.reading.topic == "leaks")
    whole = Point(answer.headline, None if is_tally else (), _kinds(findings, ()))
    return _distinct([*_distinct(first)[:_BEFORE_THE_HEADLINE], whole, *(Point(each.text) for each in rest)])


def _advised(answer: Answer, located: list[Point]) -> Iterator[Point]:
    """Each piece of advice joins the finding about its rows, or else stands with its own reason."""
    for advice in answer.advice:
        kinds = frozenset(filter(None, [advice.kind]))
        same = (each for each in located if each.text == advice.because or {*(each.where or ())} <= {*advice.where})
        if point := next(same, None):
            yield replace(point, kinds=point.kinds | kinds, step=advice.text, since=advice.since)
        elif advice.because:
            yield Point(advice.because, advice.where or None, kinds, advice.text, advice.since)


def _distinct(points: list[Point]) -> list[Point]:
    first = {point.text: point for point in reversed(points)}
    return [point for point in points if first[point.text] is point]


def _kinds(findings: list[Finding], where: tuple[Filter, ...]) -> frozenset[str]:
    return frozenset(finding.kind for finding in findings if finding.kind and finding.where == where)
