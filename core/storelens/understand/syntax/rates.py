"""One figure held against another: wages for every 100 yuan, or the gross profit less the rent."""

from storelens.metrics.query import Arithmetic, Figure, Scoped
from storelens.understand.syntax.conditions import union
from storelens.understand.syntax.figures import scoped
from storelens.understand.syntax.phrases import SOLD, Made, Phrase, fig
from storelens.understand.syntax.rules import Result, Rules, Scene

RULES = Rules()
# Once the figures are known.
WIDE = Rules()


@RULES.on(
    "metric|loose:revenue exclude:deduct|after|minus where:expense_type and? where:expense_type? and? "
    "where:expense_type? afterwards? >!where:expense_type|metric:cost"
)
def less_some_expenses(scene: Scene, base: Phrase, _: Phrase, *rest: Phrase | None) -> Result:
    """毛利扣掉房租和人工 takes off those two, and no other."""
    if base.value not in ("gross_profit", "revenue"):
        return None
    kinds = union(option for each in rest if each and each.kind == "where" for option in each.value.options)
    less = Scoped(figure="expenses", filters=kinds)
    return [fig(Arithmetic(operator="-", left=base.value, right=less), base.value, less), Made("cue", "after_costs")]


@WIDE.on("for_each where:expense_type? fig ... where:expense_type? fig")
def for_each_yuan(_: Scene, size: Phrase, *phrases: Phrase | None) -> Result:
    """每卖100元有多少净利, 每1元房租带来多少收入"""
    kind, whole, own_kind, own = phrases
    assert own
    assert whole
    top, bottom = scoped(_plain(own), own_kind), scoped(_plain(whole), kind)
    ratio = Arithmetic(operator="/", left=top, right=bottom)
    each = ratio if size.value == 1 else Arithmetic(operator="*", left=ratio, right=float(size.value))
    return fig(*dict.fromkeys((each, ratio, top, bottom)))


@WIDE.on("where:expense_type? fig ... for_each where:expense_type? fig")
def per_yuan(scene: Scene, own_kind: Phrase | None, own: Phrase, size: Phrase, *rest: Phrase | None) -> Result:
    """Revenue per yuan of marketing"""
    return for_each_yuan(scene, size, *rest, own_kind, own)


@RULES.on("each verb|metric|loose? amount:money verb|metric|loose?")
def every_yuan(_: Scene, __: Phrase, before: Phrase | None, size: Phrase, after: Phrase | None) -> Result:
    word = before or after
    sold = word and word.value in ("sell", "take")
    return [
        Made("for_each", size.value.value),
        *filter(None, [Made("metric", "revenue") if sold else word, before and after]),
    ]


def _plain(figure: Phrase) -> Figure:
    own: Figure = figure.value.figure
    return "revenue" if own == SOLD else own
