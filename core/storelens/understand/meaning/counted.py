"""A follow-up about the orders or the members that the last question counted."""

from storelens.metrics.query import Among, Filter, Query, Summary, Threshold
from storelens.understand.meaning.ask import Ask
from storelens.understand.meaning.figures import base_of
from storelens.understand.syntax.figures import counted_in
from storelens.understand.syntax.nouns import count_of
from storelens.understand.syntax.phrases import SOLD
from storelens.understand.syntax.rules import Scene

# What "how many" is taken for, when it is read by itself.
_HOW_MANY = {SOLD, "units", "orders", "customers", "visitors"}


def those_who_also(ask: Ask, scene: Scene, query: Query) -> Ask | None:
    """其中有多少也点了米饭 and 其中多少人11月又来了 count the same ones again, with one more condition."""
    dimension = counted_in(query)
    again = scene.has("filler:also|follow:again|filler:=又|filler:=还") and set(ask.figures) <= _HOW_MANY
    if not (dimension and again and scene.has("follow:it")) or ask.groups or ask.picks or ask.tests or ask.baselines:
        return None
    if not all(isinstance(each, Filter) for each in ask.filters) or not (ask.filters or ask.period):
        return None
    if any(word.kind == "measure" and word.value in ("units", "money") for word in scene.words):
        return None
    if ask.period and dimension == "order":
        return None
    also = Among(dimensions=(dimension,), filters=ask.filters, period=ask.period)
    whole = uncounted(query, ask, figured=True, pointed=True)
    return Ask(figures=(count_of(dimension, ()),), period=query.period, filters=(*whole.filters, also), continues=True)


def uncounted(query: Query, ask: Ask, *, figured: bool, pointed: bool) -> Query:
    """After 有几天过万, 是哪几天 and 其中外卖多少 are about those that were counted."""
    match query.metrics:
        case ("new_members" | "returning_members" as counted,) if pointed and figured:
            those = Filter(dimension="member_status", values=(counted.removesuffix("_members"),))
            return query.replace(metrics=("customers",), filters=(*query.filters, those))
        case (Summary(statistic="count", figure=figure, over=over, thresholds=(_, *_) as tests),):
            if not ask.tests and (figured or set(over) & set(ask.groups)):
                picked = Among(dimensions=over, filters=() if "order" in over else query.filters, thresholds=tests)
                tested = next((each.metric for each in tests if isinstance(each, Threshold)), figure)
                if set(over) & set(ask.groups):
                    return query.replace(metrics=(tested,), group_by=(*query.group_by, *over), thresholds=tests)
                return query.replace(metrics=(base_of(tested),), filters=(*query.filters, picked))
    return query
