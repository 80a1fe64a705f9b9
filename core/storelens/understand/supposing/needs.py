"""What it takes to reach a goal: the revenue, orders or price to break even, earn an amount or meet the target."""

from typing import NamedTuple

from storelens.answers.reading import Reading
from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import Figure, Operand, Query, Scoped
from storelens.metrics.trees import filled
from storelens.understand.lexing.tokens import Tokens, holds
from storelens.understand.supposing.outcomes import minus, over, plus
from storelens.understand.supposing.plain import Plain, dimension_of
from storelens.understand.supposing.words import ASKING, find, like, refuse, take, without

_PROFIT = "verb:earn|metric:profit|metric:net_profit|metric:gross_profit"
_MARGIN = "metric:net_margin|metric:profit_margin"
_REACHING = "need|modal|to|range|verb:attain|verb:take|over*"
_ORDERS = "measure:orders|loose:orders|metric:orders"
_GUESTS = "measure:people|loose:customers|metric:guests|verb:come"
_REVENUE = "verb:sell|verb:take|verb:order|loose:revenue|metric:revenue|metric:daily_revenue|measure:money"
_MORE, _LESS = "more:high|change:up|change:any|cue:gap|follow:again|and:still", "more:low|change:down|over:>"
_IDLE = "to|range|verb:attain|compare|than|over:>=|over:<|statistic|metric:profit|other|only"


class _Wanted(NamedTuple):
    # 1 for what is lacking, -1 for what there is to spare, and 0 for the whole.
    gap: int
    as_rate: bool
    # The metric that turns the revenue into orders, guests or units.
    per: str
    every: str


def goal_in(words: Tokens) -> Tokens:
    """The words of the goal, if the question asks what it takes to get there."""
    wants = holds(words, "need|modal") and holds(words, ASKING)
    if even := take(list(words), "goal|metric:break_even"):
        listed = find(words, "metric and metric:break_even") or find(words, "metric:break_even and metric")
        tested = holds(words, "which|count") and not holds(words, "ask|most|need|modal")
        asked = holds(words, "ask|what|count|every|fast|metric:break_even") or "本" in even[0].text
        return even if asked and not (listed or tested) else []
    priced = holds(words, "verb:sell|metric:unit_price") and any(map(dimension_of, words))
    lacking = holds(words, "need") and holds(words, "ask") and holds(words, "verb:attain") and holds(words, _REVENUE)
    supposes = holds(words, f"change|levy|{_PROFIT}")
    patterns = {
        f"{_PROFIT} {_REACHING} money|bare {_PROFIT}?": True,
        f"money|bare {_PROFIT}": True,
        "cover name|it* name|metric:expenses|metric:cost": True,
        f"percent {_MARGIN}": holds(words, "need"),
        f"{_MARGIN} {_REACHING} percent": holds(words, "need"),
        "percent metric:gross_margin": priced,
        f"metric:gross_margin {_REACHING} percent": priced,
        "to|verb:attain|verb:take|metric:target verb:sell? to? money|bare": holds(words, "every:day") and not supposes,
        "metric:target|verb:attain": lacking or holds(words, f"every:day|{_ORDERS}"),
    }
    found = next((steps for each, fits in patterns.items() if wants and fits and (steps := find(words, each))), [])
    return [each for step in found for each in step if dimension_of(each) in ("", "expense_type") and each.kind != "it"]


def needed(words: Tokens, goal: Tokens, plain: Plain) -> tuple[Reading, Query]:
    without(words, goal)
    if holds(goal, "metric:gross_margin"):
        return _price_for(words, take(goal, "percent")[0].value, plain)
    aimed = not holds(goal, f"goal|metric:break_even|cover|percent|{_PROFIT}")
    level = next((float(each.value) for each in goal if aimed and each.kind in ("money", "bare")), None)
    ceiling = bool(holds(words, "to") or (not holds(words, "which") and take(words, "most:high")))
    goods = without(words, [each for each in words if dimension_of(each) in PRODUCT_DIMENSIONS])
    spent = without(words, [each for each in words if dimension_of(each) == "expense_type"])
    spent += take(words, "metric:expenses")
    wanted = _wanted(words, goal, bool(goods), plain)
    take(words, "metric:target|verb:remain|recent|until" if aimed else "-")
    asked = "revenue" if level else "target_attainment" if aimed else "break_even"
    before = plain.context.query
    if before and not before.ranking and take(words, "it"):
        words.insert(0, like(plain.anchor, "follow"))
    reading, query = plain.read(words, f"metric:{asked}", month=0 if aimed else -1)
    if not holds(words, "each|which"):
        query = query.replace(group_by=tuple(each for each in query.group_by if each in STORE_DIMENSIONS))
    if query.metrics != (asked,) or (aimed and (goods or spent or query.selects or not query.period.unit)):
        raise refuse(goal)
    if aimed:
        figures = _for_the_target(level or "target", query, wanted, plain)
    elif spent:
        if not (holds(goal, "goal|metric:break_even") and (wanted.gap or ceiling)) or wanted.per or goods:
            raise refuse(spent)
        own = _of("expenses", take(spent, "name"), query, plain)
        room = minus(0.0, "net_profit") if wanted.gap < 0 else "net_profit"
        figures = [plus(own, "net_profit") if ceiling else over(room, own) if wanted.as_rate else room]
        figures += [own, "net_profit"]
    else:
        figures = _to_sell(_revenue_for(goal, goods, query, plain), goods, wanted, query, plain)
    return reading, filled(query, {asked: figures[0]}).replace(metrics=tuple(dict.fromkeys(figures)))


def _wanted(words: Tokens, goal: Tokens, of_goods: bool, plain: Plain) -> _Wanted:
    every = "day" if holds(words, "metric:daily_revenue") else next((each.value for each in take(words, "every")), "")
    as_rate = bool(take(words, "fast|share"))
    less, more = take(words, _LESS) or holds(goal, "change"), take(words, _MORE)
    gap = -1 if less else 1 if more else 0
    gap = -gap if holds(words, "than") else gap  # 营业额比保本点高多少
    far = as_rate or any(each.text.lower().startswith("how far") for each in words)
    gap = gap or (-1 if take(words, "yes_no") else int(far))
    per = "avg_price" if take(words, "measure:units|metric:units") or of_goods else ""
    if take(words, _GUESTS):
        per = "spend_per_guest" if plain.context.catalog.available("guests") else "avg_ticket"
        plain.notes += [plain.context.locale.tr("understand.by_order")] * (per == "avg_ticket")
    per = "avg_ticket" if take(words, _ORDERS) else per
    take(words, f"{_REVENUE}|{_IDLE}" + "|count" * bool(per))
    return _Wanted(gap, as_rate, per, every)


def _price_for(words: Tokens, margin: float, plain: Plain) -> tuple[Reading, Query]:
    take(words, f"{_REVENUE}|{_IDLE}|metric:unit_price|per:unit")
    reading, query = plain.read(words, "metric:gross_margin", month=0 if holds(plain.basis, "recent") else -1)
    if query.metrics != ("gross_margin",) or not 0 < margin < 1:
        raise refuse([plain.anchor])
    each = over("cost", "units")
    return reading, query.replace(metrics=(over(each, round(1 - margin, 9)), each, "unit_price"))


def _of(figure: Figure, names: Tokens, query: Query, plain: Plain) -> Figure:
    return Scoped(figure=figure, filters=plain.rows(names, query.period)) if names else figure


def _revenue_for(goal: Tokens, goods: Tokens, query: Query, plain: Plain) -> Figure:
    """The gross profit that the goal takes, at the margin of what is to be sold."""
    margin, kinds = _of("gross_margin", goods, query, plain), take(list(goal), "name")
    if rates := take(list(goal), "percent"):
        return over("expenses", minus(margin, rates[0].value))
    to_cover: Operand = _of("expenses", kinds, query, plain)
    for earned in take(list(goal), "money|bare"):
        to_cover = earned.value if holds(goal, "metric:gross_profit") else plus("expenses", earned.value)
    return over(to_cover, margin) if goods or to_cover != "expenses" else "break_even"


def _to_sell(revenue: Figure, goods: Tokens, wanted: _Wanted, query: Query, plain: Plain) -> list[Figure]:
    """Each step of the working, the last one first."""
    figures = [revenue]
    if wanted.gap:
        figures = [minus(revenue, "revenue") if wanted.gap > 0 else minus("revenue", revenue), revenue, "revenue"]
    if wanted.as_rate:
        return [over(figures[0], "revenue"), *figures]
    if wanted.per:
        figures.insert(0, over(figures[0], _of(wanted.per, goods, query, plain)))
    if wanted.every == "day":
        return ["daily_break_even"] if figures == ["break_even"] else [over(figures[0], "trading_days"), *figures]
    count = plain.times(wanted.every, query.period) if wanted.every else 1
    return figures if count == 1 else [over(figures[0], count), *figures]


def _for_the_target(target: Operand, query: Query, wanted: _Wanted, plain: Plain) -> list[Figure]:
    """What is lacking, spread over the days that have no sales yet."""
    days_left = min((query.period.end - plain.context.all_time().end).days, query.period.length)
    figures: list[Figure] = [minus(target, "revenue") if wanted.gap or days_left > 0 else "target"]
    if wanted.as_rate or wanted.every not in ("", "day") or (target != "target" and days_left <= 0):
        raise refuse([plain.anchor])
    if wanted.per:
        figures.insert(0, over(figures[0], wanted.per))
    if wanted.every:
        figures.insert(0, over(figures[0], float(days_left if days_left > 0 else query.period.length)))
    return [*figures, *(("target_attainment", "revenue", "target") if target == "target" else ("revenue",))]
