"""The figures that could be worked out of a plain one: shares, ratios, means, sums and what-ifs."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from storelens.metrics.dimensions import CALENDAR_DIMENSIONS, PRODUCT_DIMENSIONS
from storelens.metrics.query import (
    Aggregate,
    Among,
    Arithmetic,
    Change,
    Figure,
    Operand,
    Scoped,
    Share,
    Summary,
    WhatIf,
    Window,
)
from storelens.metrics.trees import first_metric
from storelens.understand.assisted.guessing.clues import DENIAL, MEMBERS, ORDERS, Amount, Clues
from storelens.understand.assisted.guessing.drafts import Draft
from storelens.understand.assisted.guessing.figures import SALES, named_figures
from storelens.understand.lexing.tokens import Tokens, holds

_DIVISORS = {"orders": f"{ORDERS}|per:order", "units": "measure:units|metric:units|per:unit", "customers": MEMBERS}
_DOWN, _MOVES = "change:down|more:low|verb:lose", "change|more|including|and:plus"
_GAP = "than|compare|cue:gap|more|over"
_NET = ("net_profit", "net_margin", "break_even")
_PROFITS = ("gross_profit", "gross_margin", *_NET)
# What a what-if can change: the words for it, and the figures that it moves.
_LEVERS = {
    "price": ("metric:unit_price|metric:avg_price", ("revenue", "avg_ticket", *_PROFITS)),
    "cost": ("metric:cost|verb:spend|dimension:ingredient", ("cost", *_PROFITS)),
    "volume": (f"{SALES}|metric:revenue|metric:units|{ORDERS}", ("revenue", "units", "orders", *_PROFITS)),
}


def worked_figures(draft: Draft, clues: Clues) -> Iterator[Draft]:
    """The draft as it is, and with its figure worked into another."""
    yield draft
    if len(draft.query.metrics) > 1:
        return
    adds_up = not clues.describe(draft.figure).is_ratio
    for work in (_shares, _ratios, _means) * adds_up + (_between_names, _counts, _typical_order, _over_time):
        yield from work(draft, clues)
    for amount in (each for each in clues.amounts if draft.spare(each.words)):
        if any(amount.words[0] in bound.words for bound in clues.bounds):
            continue
        yield from _sums(draft, amount, clues) if adds_up and amount.value != 1 else ()
        yield from _suppositions(draft, amount, clues)


def _shares(draft: Draft, clues: Clues) -> Iterator[Draft]:
    cues = clues.find("share|lean|rate|fast|retention") or draft.spare(clues.find("unit:percent"))
    wholes = {
        "share_of_noun": [each.dimension for each in clues.nouns],
        "share_of_name": [clues.names[word].dimension for word in draft.spare(clues.names)],
        "share_of_picked": [each.dimensions[0] for each in draft.query.filters if isinstance(each, Among)],
        "share_of_time": ["hour"] * clues.says("hours") + ["weekday"] * (clues.find("period") != clues.dates),
    }
    for step, dimensions in wholes.items() if cues and draft.figure != "target" else ():
        for dimension in dict.fromkeys(dimensions):
            share = draft.showing(Share(figure=draft.figure, over=(dimension,)))
            yield share.then(step, cues, clues.find("count|total|it")).noting(share_over_stores=dimension == "store")


def _ratios(draft: Draft, clues: Clues) -> Iterator[Draft]:
    if not (cues := clues.find("share|rate|divide|times|per|each:per|cue:ratio")):
        return
    divisors = {figure: ("ratio", words) for figure, words in named_figures(clues).items() if draft.spare(words)}
    for metric, pattern in _DIVISORS.items():
        if nouns := [each for each in clues.find(pattern) if each.kind == "per" or clues.before(each, 2, "each")]:
            divisors[metric] = ("per", nouns)
    # Drinks per order are over all orders, and not only those with a drink.
    goods = [word for word in draft.spare(clues.names) if clues.names[word].dimension in PRODUCT_DIMENSIONS]
    for divisor, (step, words) in divisors.items():
        if divisor == draft.figure or clues.describe(divisor).is_ratio:
            continue
        scales = draft.spare(each for word in words for each in clues.before(word, 1, "number"))
        for names in ([], *([word] for word in goods)):
            figure = Scoped(figure=draft.figure, filters=(clues.names[names[0]],)) if names else draft.figure
            ratio = _worked(figure, "/", divisor)
            ratio = _worked(ratio, "*", scales[0].value) if scales else ratio
            made = draft.then(step, cues, words, scales, names, metrics=(ratio, figure))
            yield made.noting(of_goods=names, of_revenue=draft.figure == "revenue", over_revenue=divisor == "revenue")


def _between_names(draft: Draft, clues: Clues) -> Iterator[Draft]:
    for names in combinations(draft.spare(clues.names), 2):
        one, other = (clues.names[each] for each in names)
        if one.dimension != other.dimension or one == other:
            continue
        left, right = (Scoped(figure=draft.figure, filters=(each,)) for each in (one, other))
        both, gap = draft.using(names, metrics=(left, right)), _worked(left, "-", right)
        if cues := clues.find("each|times|divide|cue:ratio|share|unit:multiple|measure:times"):
            ratio = both.showing(_worked(left, "/", right)).then("name_ratio", cues)
            yield ratio.noting(for_each=clues.before(names[1], 1, "each"))
        if cues := clues.find(_GAP):
            yield both.showing(gap).then("name_gap", cues)
        if clues.says("fast"):
            yield both.showing(_worked(gap, "/", right)).then("name_lead", clues.find(f"fast|{_GAP}"))


def _counts(draft: Draft, clues: Clues) -> Iterator[Draft]:
    for dimension, words in clues.nouns:
        if counts := [each for word in words for each in clues.before(word, 2, "count")]:
            yield draft.then("count_of_noun", words, counts, metrics=(Aggregate(statistic="count", column=dimension),))


def _means(draft: Draft, clues: Clues) -> Iterator[Draft]:
    cues = clues.find("statistic")
    for dimension, words in (each for each in clues.nouns if cues or holds(each.words, "each:per")):
        mean = Summary(statistic=cues[-1].value if cues else "mean", figure=draft.figure, over=(dimension,))
        is_daily = (draft.figure, dimension, mean.statistic) == ("revenue", "day", "mean")
        step = "mean_per_time" if dimension in CALENDAR_DIMENSIONS else "mean_per_noun"
        made = draft.then(step, words, cues, metrics=("daily_revenue" if is_daily else mean,))
        yield made.noting(marked_mean=any(clues.before(word, 1, "each|statistic") for word in words))


def _typical_order(draft: Draft, clues: Clues) -> Iterator[Draft]:
    is_of_orders = draft.figure in ("revenue", "avg_ticket", "orders") and clues.says(f"{ORDERS}|metric:avg_ticket")
    if is_of_orders and clues.says("statistic"):
        median = Summary(statistic="median", figure="order_value", over=("order",))
        figure: Figure = median if clues.says("statistic:median") else "avg_ticket"
        yield draft.then("typical_order", clues.find(f"statistic|{ORDERS}|each:per"), metrics=(figure,))


def _over_time(draft: Draft, clues: Clues) -> Iterator[Draft]:
    if draft.query.baseline:
        rates = clues.find("fast|share|unit:percent")
        yield draft.showing(Change(figure=draft.figure, rate=bool(rates))).then("change", rates, clues.find("change"))
    if cues := clues.find("total:running"):
        steps = [each for each in clues.nouns if each.dimension in (*CALENDAR_DIMENSIONS, "hour")]
        dimension, words = steps[0] if steps else ("day", [])
        running = draft.showing(Window(function="running", figure=draft.figure))
        yield running.then("running", cues, words, group_by=(dimension,))


def _sums(draft: Draft, amount: Amount, clues: Clues) -> Iterator[Draft]:
    """With a rate, a price or a goal that the question brings along itself."""
    figure, value = draft.figure, amount.value
    if amount.is_fraction:
        factor = round(1 - value if clues.says(_DOWN) else 1 + value, 6)
        sums = {
            "fraction_of": (_worked(figure, "*", value), "qualifier:levy|verb:take"),
            "raised_by_fraction": (_worked(figure, "*", factor), "change|more|including"),
        }
    else:
        sums = {
            "times_number": (_worked(figure, "*", value), "times|each|per"),
            "over_number": (_worked(figure, "/", value), "divide|share|range|count"),
            "less_number": (_worked(figure, "-", value), "after|verb:remain|exclude"),
            "short_of_number": (_worked(value, "-", figure), "more|verb:attain"),
        }
    for step, (worked, cues) in sums.items():
        made = draft.showing(worked).then(step, amount.words, clues.find(f"if|measure:money|{cues}"))
        yield made.noting(cued_sum=clues.says(cues), money_rate=(amount.unit, step) == ("money", "times_number"))


def _suppositions(draft: Draft, amount: Amount, clues: Clues) -> Iterator[Draft]:
    if not (cues := clues.find("if|change|more|modal|steady")):
        return
    near = clues.before(amount.words[0], 4) + clues.after(amount.words[-1], 2)
    falls = any(holds([each], _DOWN) and not clues.before(each, 1, DENIAL) for each in near)
    for lever, words, rows in _levers(draft, clues):
        if lever == "volume" and not amount.is_fraction:
            continue
        by = -amount.value if falls else amount.value
        supposed = WhatIf(figure=draft.figure, changed=lever, by=by, relative=amount.is_fraction, filters=rows)
        made = draft.then(f"suppose_{lever}", cues, words, amount.words, metrics=(supposed,))
        made = made.noting(supposed=clues.says("if"), by_an_amount=not amount.is_fraction, moved=holds(near, _MOVES))
        yield made
        for name in draft.spare(clues.names)[:1] if not rows else ():
            of_some = supposed.replace(filters=(clues.names[name],))
            yield made.then("of_some", [name], clues.find("total"), metrics=(of_some,))


def _levers(draft: Draft, clues: Clues) -> Iterator[tuple[Any, Tokens, Any]]:
    """Each that is spoken of and would move the figure, with its words and the rows that it holds for."""
    metric = first_metric(draft.figure)
    for lever, (pattern, moved) in _LEVERS.items():
        if metric in moved and clues.says(pattern):
            yield lever, clues.find(pattern), ()
    for figure, words in named_figures(clues).items() if metric in ("expenses", *_NET) else ():
        if first_metric(figure) == "expenses":
            yield "expenses", words, getattr(figure, "filters", ())


def _worked(left: Operand, operator: Any, right: Operand) -> Arithmetic:
    return Arithmetic(operator=operator, left=left, right=right)
