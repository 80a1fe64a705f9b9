"""Every analysis, by name. Each is imported only when it is asked for, since some need numpy."""

from collections.abc import Callable, Iterator
from functools import cache
from pkgutil import resolve_name

from storelens.analysis.study import Study
from storelens.answers.events import Event

Analysis = Callable[[Study], Iterator[Event]]

PLAIN = "figures"
# The analysis that answers each intent, where the reading names no topic.
OF_INTENT = {"diagnosis": "diagnosis", "anomaly": "odd_days", "advice": "advice", "forecast": "forecast"}
# Each is "module:function" within this package.
ANALYSES = {
    PLAIN: "plain.answer:run",
    "advice": "advice.answer:run",
    "diagnosis": "diagnosis.answer:run",
    "odd_days": "odd_days.answer:run",
    "report": "briefing.answer:run",
    "abc": "topics.abc:run",
    "basket": "topics.basket:run",
    "channel_profit": "topics.channel_profit:run",
    "complaints": "topics.complaints:run",
    "dead_stock": "topics.dead_stock:run",
    "dish_costs": "topics.dish_costs:run",
    "forecast": "topics.forecast:run",
    "health_score": "topics.template:run",
    "heat_map": "topics.heat_map:run",
    "lapsed_members": "topics.lapsed_members:run",
    "leaks": "topics.leaks:run",
    "low_stock": "topics.low_stock:run",
    "members": "topics.members:run",
    "menu": "topics.menu:run",
    "month_end": "topics.month_end:run",
    "prep": "topics.prep:run",
    "promotion": "topics.promotion:run",
    "reconciliation": "topics.reconciliation:run",
    "reorder": "topics.reorder:run",
    "rota": "topics.rota:run",
    "short_staffed": "topics.short_staffed:run",
    "sold_out": "topics.sold_out:run",
    "statement": "topics.statement:run",
    "stock_health": "topics.stock_health:run",
    "suggested_targets": "topics.suggested_targets:run",
    "supplier_prices": "topics.supplier_prices:run",
    "template": "topics.template:run",
    "true_cost": "topics.true_cost:run",
}


@cache
def analysis(name: str) -> Analysis:
    run: Analysis = resolve_name(f"{__package__}.{ANALYSES[name]}")
    return run
