"""What is left of a question once its supposition is taken out, read as any other."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.metrics.query import Among, Condition, Figure, Query
from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse.clauses import split
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.sentences import read_sentence
from storelens.understand.supposing.words import AMOUNT, ASKING, BREAK, like, refuse, take, without
from storelens.understand.times.dates import When

# These are never background.
_TELLING = f"{AMOUNT}|drop|match|levy|goal|cover|heads|steady|if|basis|annual|cue:pace"
_READ_WITH = {"expense_type": "metric:expenses", "ingredient": "metric:purchases", "supplier": "metric:purchases"}
_PICKING = "name|hours|period|top|bottom|most|sales_of|over|number"


@dataclass
class Plain:
    question: str
    context: Context
    # The question's words as an ordinary reading cuts them.
    ordinary: Tokens
    # Where the words that are implied stand.
    anchor: Token
    # It has a word such as "if".
    supposes: bool
    # The figures that the question says to go by, and those that it holds steady.
    basis: Tokens = field(default_factory=list)
    steady: Tokens = field(default_factory=list)
    remarks: Tokens = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def set_remarks_aside(self, words: Tokens, kept: Tokens) -> None:
        """面粉要涨 stays as it was said, for the ordinary reading to take as background or to refuse."""
        for clause in split(words, BREAK):
            told = holds(clause, "unknown|change|aside|qualifier") and not holds(clause, f"{ASKING}|{_TELLING}")
            if told and set(clause).isdisjoint(kept) and holds(words, ASKING):
                without(words, clause)
                self.remarks += (each for each in self.ordinary if clause[0].start <= each.start < clause[-1].end)

    def read(self, words: Tokens, *implied: str, month: int = -1) -> tuple[Reading, Query]:
        """With no period it is about the last complete month, or in a follow-up about the period before."""
        words = [*words, *(like(self.anchor, *each.split(":")) for each in implied)]
        take(words, "if|basis|need|reckon|modal|hint|follow:particle|follow:again|comma|stop|gap")
        if stray := [each for each in words if matches(each, _TELLING) and each.kind != "cue"]:
            raise refuse(stray)
        if not (any(map(is_a_date, [*words, *self.remarks])) or holds(words, "ever") or self.context.query):
            period = self.context.calendar.unit("month", month, self.context.all_time().end + timedelta(-month))
            words.insert(0, like(self.anchor, "period", When(period)))
        before = [each for each in self.remarks if each.start < self.anchor.start]
        after = self.remarks[len(before) :]
        words = [*before, *words, *([like(self.anchor, "comma"), *after] if after else ())]
        kept = {at for each in words for at in range(each.start, each.end)}
        said = "".join(char if at in kept else " " for at, char in enumerate(self.question))
        reading, *others = read_sentence(said, words, self.context)
        counted = holds(words, "count")  # A count comes with the list of what it counts.
        if (others and not counted) or not reading.query or reading.topic or reading.query.baseline:
            raise DoubtError("too_involved")
        if reading.intent not in ("query", "comparison", "trend"):
            raise DoubtError("one_at_a_time")
        return reading, reading.query

    def rows(self, words: Tokens, period: Period) -> tuple[Condition, ...]:
        """The conditions that some words set: 外卖, after 9pm, our top 10 members."""
        if not holds(words, _PICKING):
            if not all(matches(each, "filler|and|dimension:product|dimension:store|dimension:staff") for each in words):
                raise refuse(words)
            return ()
        figure = next((_READ_WITH[each] for each in map(dimension_of, words) if each in _READ_WITH), "loose:revenue")
        alone = replace(self, context=replace(self.context, previous=None, rows=()), remarks=[])
        reading, query = alone.read([like(self.anchor, "period", When(period)), *words], figure)
        if (
            query.sides
            or query.period != period
            or (holds(words, "dimension:day|dimension:week|dimension:month") and not query.selects)
        ):
            raise refuse(words)
        self.notes += reading.assumptions
        if not query.selects:
            return query.filters
        picked = Among(dimensions=query.group_by, filters=query.filters, thresholds=query.thresholds)
        return (picked.replace(ranking=query.ranking),)

    def value(self, figure: Figure, period: Period, filters: tuple[Condition, ...]) -> float:
        """A level that the question names without its number, such as another store's ticket."""
        query = Query(metrics=(figure,), period=period, filters=filters)
        found = next((next(iter(row.values())) for row in self.context.run(query)), None)
        if not found:
            raise DoubtError("too_involved")
        return float(found)

    def times(self, unit: str, period: Period) -> float:
        """How many days, months or years the period has data for."""
        return length_in(unit, period.until(self.context.all_time().end))


def length_in(unit: str, period: Period) -> float:
    months = sum(1 / Period.of_month(day).length for day in period.days())
    return round({"day": period.length, "week": period.length / 7, "month": months, "year": months / 12}[unit], 9)


def is_a_date(token: Token) -> bool:
    """As against the Mondays of "closed on Mondays"."""
    return token.kind == "period" and not token.value.weekdays


def dimension_of(token: Token) -> str:
    return str(token.value[0].dimension) if token.kind == "name" else ""
