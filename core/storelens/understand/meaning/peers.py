"""One named member against the rest: 西湖店比全公司平均高吗."""

from dataclasses import replace

from storelens.metrics.query import Arithmetic, Figure, Scoped, Summary, Total
from storelens.understand.context import DoubtError
from storelens.understand.meaning.ask import Ask
from storelens.understand.meaning.figures import is_ratio
from storelens.understand.syntax.phrases import SOLD
from storelens.understand.syntax.rules import Scene


def against_peers(ask: Ask, scene: Scene) -> Ask:
    """A ratio of the peers comes from their sums, and an amount is their mean."""
    if not ask.peers:
        return ask
    named = [each for dimension in ("staff", "store", "city", "product") for each in ask.kept(dimension)]
    if not named or len(named[0].values) > 1 or ask.groups or ask.compared or ask.baselines or ask.tests or ask.intent:
        raise DoubtError("one_at_a_time", *scene.find("peers"))
    own, over = "revenue" if ask.figures[0] == SOLD else ask.figures[0], named[0].dimensions
    whole = is_ratio(own, scene) and own != "daily_revenue"
    mean: Figure = own if whole else Summary(statistic="mean", figure=own, over=over)
    mean = Scoped(figure=mean, filters=(named[0].replace(exclude=True),)) if ask.peers == "others" else mean
    usual = Total(figure=mean, over=over)
    return replace(ask, figures=(own, usual, Arithmetic(operator="-", left=own, right=usual), *ask.figures[1:]))
