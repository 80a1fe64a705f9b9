"""One named member against the rest: 西湖店比全公司平均高吗."""

from dataclasses import replace

from storelens.metrics.query import Arithmetic, Change, Figure, Scoped, Share, Summary, Total
from storelens.understand.context import DoubtError
from storelens.understand.meaning.ask import Ask
from storelens.understand.meaning.figures import is_ratio
from storelens.understand.syntax.conditions import negated
from storelens.understand.syntax.phrases import SOLD
from storelens.understand.syntax.rules import Scene


def part_of_the_change(ask: Ask, scene: Scene) -> Ask:
    """增长里园区店贡献了多少. It is what the others leave, since a new store has no change of its own."""
    if not scene.has("cue:of_change"):
        return ask
    own = "revenue" if ask.figures[0] == SOLD else ask.figures[0]
    if len(ask.filters) != 1 or ask.groups or not ask.baselines or is_ratio(own, scene):
        raise DoubtError("too_involved")
    whole, others = Change(figure=own), Change(figure=Scoped(figure=own, filters=(negated(ask.filters),)))
    part = Arithmetic(operator="-", left=whole, right=others)
    return replace(ask, figures=(Arithmetic(operator="/", left=part, right=whole), part, own), filters=())


def against_peers(ask: Ask, scene: Scene) -> Ask:
    """A ratio of the peers comes from their sums, and an amount is their mean."""
    if not ask.peers:
        return ask
    named = [each for dimension in ("staff", "store", "city", "product") for each in ask.kept(dimension)]
    if not named or len(named[0].values) > 1 or ask.groups or ask.compared or ask.baselines or ask.tests or ask.intent:
        raise DoubtError("one_at_a_time", *scene.find("peers"))
    own, over = "revenue" if ask.figures[0] == SOLD else ask.figures[0], named[0].dimensions
    own = next((each for each in ask.figures if isinstance(each, Share)), own)
    whole = (is_ratio(own, scene) and own != "daily_revenue") or isinstance(own, Share | Arithmetic)
    mean: Figure = own if whole else Summary(statistic="mean", figure=own, over=over)
    mean = Scoped(figure=mean, filters=(named[0].replace(exclude=True),)) if ask.peers == "others" else mean
    usual = Total(figure=mean, over=over)
    gap = [Arithmetic(operator="-", left=own, right=usual)] if scene.has("cue:gap|cue:how_much") else []
    return replace(ask, figures=tuple(dict.fromkeys((own, usual, *gap, *ask.figures[1:]))))
