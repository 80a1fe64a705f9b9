"""The profit of delivery is asked about for the sake of the platforms' fees, so it is given after them."""

from dataclasses import replace

from storelens.metrics.query import Filter
from storelens.metrics.trees import filled
from storelens.understand.lexing.topics import Topic
from storelens.understand.meaning.ask import Ask
from storelens.understand.meaning.figures import PROFITS
from storelens.understand.syntax.rules import Scene

_TOPIC = Topic("channel_profit", ("channel profitability",))
_GROSS = {"profit": "gross_profit", "profit_margin": "gross_margin"}


def after_fees(ask: Ask, scene: Scene) -> Ask:
    """For a plain "profit" of a delivery channel, once there are bills. A gross profit stays what was asked."""
    catalog = scene.context.catalog
    channels = [each for each in ask.filters if isinstance(each, Filter) and each.dimension == "channel"]
    is_plain = all(each in PROFITS for each in ask.figures) and ask.intent in (None, "query")
    is_plain &= not ask.sides
    if not (ask.figures and is_plain and catalog.available("channel_fees")):
        return ask
    is_delivered = any(not each.exclude and {*each.values} <= {*catalog.delivery_channels} for each in channels)
    if not (ask.topic.topic == _TOPIC.topic if ask.topic else is_delivered):
        return ask
    picks = tuple(replace(each, shown=filled(each.shown, _GROSS)) for each in ask.picks)
    figures, tests = filled((ask.figures, ask.tests), _GROSS)
    return replace(ask, topic=ask.topic or _TOPIC, figures=figures, tests=tests, picks=picks)
