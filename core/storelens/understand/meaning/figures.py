"""From the stand-ins of a question to the figures of its query."""

from collections.abc import Sequence

from storelens.metrics.query import Change, Figure, Rank, Ranking, Summary
from storelens.metrics.trees import filled, nodes
from storelens.understand.context import Context
from storelens.understand.syntax.phrases import MAIN, SOLD, Pick
from storelens.understand.syntax.rules import Scene

# "Profit" is net where the expenses are known at the level that is asked about.
PROFITS = ("profit", "profit_margin")


def usual_figure(context: Context) -> Figure:
    """What "best" is measured in, where the question does not say."""
    query = context.query
    return (query.ranking.metric if query.ranking else query.metrics[0]) if query else "revenue"


def base_of(figure: Figure) -> Figure:
    """The first metric in a figure."""
    return next((each for each in nodes(figure) if isinstance(each, str)), figure)


def ranking_of(pick: Pick, main: Figure, dimension: str, context: Context) -> Ranking:
    sold = "units" if dimension == "product" and context.catalog.available("units") else "revenue"
    own = pick.shown[0] if pick.shown else usual_figure(context) if pick.usual else main
    figure = filled(own, {MAIN: main, SOLD: sold})
    if isinstance(figure, Summary) and figure.statistic == "mean" and figure.over == (dimension,):
        figure = figure.figure  # The mean day is the same for every day.
    figure = "order_value" if dimension == "order" and figure == "revenue" else figure
    measured = base_of(figure) if getattr(figure, "operator", "/") == "/" else figure
    known = context.catalog.metrics.get(measured) if isinstance(measured, str) else None
    less_is_better = bool(known and known.good == "down") or (isinstance(figure, Rank) and not pick.aspect)
    descending = {"high": True, "low": False, "best": not less_is_better, "worst": less_is_better}[pick.direction]
    if pick.aspect:
        figure = Change(figure=figure, rate=pick.aspect == "rate")
    return Ranking(metric=figure, descending=descending, limit=pick.limit, fraction=pick.fraction, nth=pick.nth)


def profits(levels: Sequence[str], context: Context) -> dict[str, str]:
    kind = "net" if context.catalog.available("net_profit", levels) else "gross"
    return {"profit": f"{kind}_profit", "profit_margin": f"{kind}_margin"}


def is_percent(figure: Figure, scene: Scene) -> bool:
    known = scene.context.catalog.metrics.get(figure) if isinstance(figure, str) else None
    return bool(known and known.unit == "percent") or figure == "profit_margin"


def is_ratio(figure: Figure, scene: Scene) -> bool:
    known = scene.context.catalog.metrics.get(figure) if isinstance(figure, str) else None
    return bool(known and known.is_ratio) or figure == "profit_margin"


def is_an_average(figure: Figure) -> bool:
    return figure == "daily_revenue" or isinstance(figure, Summary)
