"""The periods and rows that a question could be about."""

from collections.abc import Iterator

from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import PART, Among, Filter, NumberFilter, Ranking, Side
from storelens.understand.assisted.guessing.clues import DENIAL, MEMBERS, ORDERS, Clues
from storelens.understand.assisted.guessing.drafts import Draft
from storelens.understand.lexing.tokens import Tokens, holds

_COMPARING = "than|compare|earlier|more"
_GONE = f"{DENIAL}|verb:lose|retention:lost"
# What can be picked by its other rows, and the words for it.
_SUBJECTS = {"order": f"{ORDERS}|metric:avg_ticket", "member": MEMBERS, "product": "dimension:product"}
# The figure that a sum of money, or else a count, is a test of.
_TESTED = {"order": ("order_value", "units"), "member": ("revenue", "orders")}


def periods(draft: Draft, clues: Clues) -> Iterator[Draft]:
    dates, comparing, compares = clues.dates, clues.find(_COMPARING), clues.says(f"{_COMPARING}|change")
    if not dates:
        yield draft.noting(undated=clues.says("ever|first"))
        if span := clues.catalog.span():
            yield draft.then("ever" if clues.says("ever|first") else "all_time", clues.find("ever"), period=span)
    named = list(dict.fromkeys(each.value.period for each in dates))
    for period in named:
        own = [each for each in dates if each.value.period == period]
        yield draft.using(own, period=period).noting(later_date=period != named[0])
    if len(named) == 2:
        earlier, later = sorted(named, key=lambda period: period.start)
        made = draft.then("two_dates", dates, comparing, period=later, baseline=earlier)
        yield made.noting(uncompared=not compares, unlike_dates=not 0.5 < earlier.length / later.length < 2)
    said = list(dict.fromkeys(each.text for each in (*dates, *clues.find("earlier"))))
    if compares and (piece := clues.piece(f"revenue growth {' vs '.join(said)}")) and piece.baseline:
        step = "across_a_range" if dates and dates[0].value.until else "against_unsaid"
        step = "against_earlier" if clues.says("earlier") or len(dates) > 1 else step
        yield draft.then(step, dates, comparing, period=piece.period, baseline=piece.baseline)


def picked_rows(draft: Draft, clues: Clues) -> Iterator[Draft]:
    """The draft as it is, and held to the orders, members or products that something else picks."""
    yield draft
    for subject, pattern in _SUBJECTS.items():
        if nouns := clues.find(pattern):
            verbs = clues.find("verb:sell|verb:come|including|filler:both")
            about = draft.using((each for each in nouns if each.kind != "metric"), verbs)
            for picking in (_by_names, _by_another_period, _by_a_test):
                yield from picking(about, subject, clues)
    yield from _by_rank(draft, clues)
    for bound in clues.bounds if clues.says("metric:unit_price") else ():
        tests = (NumberFilter(column="unit_price", operator=sign, value=value) for sign, value in bound.limits)
        yield draft.then("priced", bound.words, clues.find("metric:unit_price")).keeping(*tests)


def _by_names(draft: Draft, subject: str, clues: Clues) -> Iterator[Draft]:
    """Orders with a drink, or members who came to one store and not to another."""
    names = clues.first_mentions(draft.spare(clues.names))
    goods = [word for word in names if clues.names[word].dimension in PRODUCT_DIMENSIONS]
    held = goods if subject == "order" else names if len(names) > 1 else []
    for step, chosen in [("holding", held)] * bool(held) + [("also_holding", held[-1:])] * (len(held) > 1):
        denials = {word: clues.denial_of(word) for word in chosen}
        picks = (Among(dimensions=(subject,), filters=(clues.names[w],), exclude=bool(denials[w])) for w in chosen)
        made = draft.then(f"{subject}_{step}", clues.namesakes(chosen), *denials.values()).keeping(*picks)
        yield made.noting(denied=any(denials.values()))


def _by_another_period(draft: Draft, subject: str, clues: Clues) -> Iterator[Draft]:
    if subject != "order" and (dates := draft.spare(clues.dates)):
        stores = tuple(each for each in clues.names.values() if each.dimension in STORE_DIMENSIONS)[:1]
        gone = {each: holds(clues.before(each, 4) + clues.after(each, 2), _GONE) for each in dates}
        picks = (Among(dimensions=(subject,), filters=stores, period=w.value.period, exclude=gone[w]) for w in dates)
        yield draft.then(f"{subject}_in_another_period", dates, clues.find(_GONE)).keeping(*picks)


def _by_a_test(draft: Draft, subject: str, clues: Clues) -> Iterator[Draft]:
    for bound in (each for each in clues.bounds if subject in _TESTED and not each.amount.is_fraction):
        figure = _TESTED[subject][bound.amount.unit in ("times", "orders", "things", "units")]
        picked = Among(dimensions=(subject,), thresholds=bound.on(figure))
        before = clues.before(min(bound.words, key=lambda word: word.start), 2, _SUBJECTS[subject])
        yield draft.then(f"{subject}_passing", bound.words).keeping(picked).noting(beside_its_noun=before)


def _by_rank(draft: Draft, clues: Clues) -> Iterator[Draft]:
    for noun in clues.nouns:
        for marks, descending, limit in clues.ends(noun.words):
            measure = "order_value" if noun.dimension == "order" else "revenue"
            ranking = Ranking(metric=measure, descending=descending, limit=limit or 1)
            picked = Among(dimensions=(noun.dimension,), ranking=ranking)
            if any(mark in clues.before(word, 3) for mark in marks for word in noun.words):
                own = (word for word in noun.words if word.kind not in ("which", "what"))
                yield draft.then("of_the_top" if limit else "of_the_best", marks, own).keeping(picked)
            if limit and (dates := draft.spare(clues.dates)) and (both := clues.find("filler:both")):
                split = draft.then("top_in_both", marks, noun.words, dates, both, group_by=(noun.dimension,))
                yield split.keeping(picked, picked.replace(period=dates[0].value.period))


def named_rows(draft: Draft, clues: Clues) -> Iterator[Draft]:
    """The draft with the names, hours and weekdays that are left as its filters, or all of the names but one."""
    for word in draft.spare(clues.find("hours|sales_of|period")):
        if word not in clues.dates and (piece := clues.piece(f"revenue {word.text} last month")) and piece.filters:
            draft = draft.using([word]).keeping(*piece.filters)
    names = clues.first_mentions(w for w in draft.spare(clues.names) if clues.names[w].dimension != "expense_type")
    for each in (draft, *_with_and_without(draft, clues)):
        yield from _filtered(each, names, clues)
    for left_out in names:
        yield from _filtered(draft, [word for word in names if word is not left_out], clues)


def _with_and_without(draft: Draft, clues: Clues) -> Iterator[Draft]:
    """Two rows: what the last condition keeps, and the rest."""
    cues, rest = clues.find("than|compare|more|and:or"), clues.find(f"{DENIAL}|other|afterwards|after")
    if cues and rest and draft.query.filters and not isinstance(last := draft.query.filters[-1], NumberFilter):
        sides = tuple(Side(filters=(last.replace(exclude=each),)) for each in (False, True))
        others = draft.query.filters[:-1]
        yield draft.then("with_and_without", cues, rest, filters=others, sides=sides, group_by=(PART,))


def _filtered(draft: Draft, names: Tokens, clues: Clues) -> Iterator[Draft]:
    alike: dict[tuple[str, bool], Tokens] = {}
    for word in names:
        alike.setdefault((clues.names[word].dimension, bool(clues.denial_of(word))), []).append(word)
    for (dimension, exclude), words in alike.items():
        values = tuple(dict.fromkeys(value for word in words for value in clues.names[word].values))
        kept = Filter(dimension=dimension, values=values, exclude=exclude)
        draft = draft.using(clues.namesakes(words), *map(clues.denial_of, words)).keeping(kept)
    several = [dimension for (dimension, exclude), words in alike.items() if len(words) > 1 and not exclude]
    yield draft.noting(lumped=several)
    if several and not draft.query.group_by:
        yield draft.then("side_by_side", clues.find("compare|than|more|and|which|each"), group_by=(several[0],))
