"""One question as a whole: the root of its tree, gathered from the phrases that the rules left."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal

from storelens.answers.reading import Intent
from storelens.dates.period import Period
from storelens.metrics import trees
from storelens.metrics.query import PART, Condition, Figure, Filter, Side, Test, Window
from storelens.metrics.trees import found
from storelens.understand.context import DoubtError
from storelens.understand.lexing.tokens import UNKNOWN
from storelens.understand.lexing.topics import Topic
from storelens.understand.syntax.conditions import union
from storelens.understand.syntax.phrases import BASE, Move, Phrase, Pick, Where
from storelens.understand.syntax.rules import Scene
from storelens.understand.times.dates import When

# These intents split the figure for themselves.
ANALYSES = ("diagnosis", "advice", "anomaly")
# Words that part the items of a list, and those that an item may begin with.
_LISTING = ("and", "comma", "stop", "gap", "compare", "than", "ask", "count", "including")
_WITHIN_A_LIST = ("filler", "total", "name", "statistic", "each", "per", "dimension", "verb", "apart", "follow")
# The kinds of phrase that `selections` reads together.
SELECTING = ("noun", "test", "pick", "deed", "standing")


@dataclass(frozen=True)
class Ask:
    """A query in the making. Its figures may still hold the stand-ins of `syntax.phrases`."""

    figures: tuple[Figure, ...] = ()
    # The metric that the question before was about.
    base: Figure | None = None
    period: Period | None = None
    when: When | None = None
    # The last day that counts, as in 截止到4月30日.
    ending: When | None = None
    # Moves the period, as 去年同期 does alone.
    shift: str = ""
    baselines: tuple[When | str, ...] = ()
    filters: tuple[Condition, ...] = ()
    sides: tuple[Side, ...] = ()
    groups: tuple[str, ...] = ()
    # The dimensions whose members were named to be set side by side.
    compared: tuple[str, ...] = ()
    # The dimensions that are picked from, as against those that get a row each.
    focus: tuple[str, ...] = ()
    tests: tuple[Test, ...] = ()
    picks: tuple[Pick, ...] = ()
    moves: tuple[Move, ...] = ()
    # The focus is counted, and not listed.
    counted: bool = False
    # For a run of rises or falls: its unit of time, and its length.
    run: tuple[str, int] | None = None
    along: Window | None = None
    # A named member is set against the "mean" of all, or that of the "others".
    peers: str = ""
    same_store: bool = False
    intent: Intent | None = None
    topic: Topic | None = None
    options: dict[str, str | int | float] = field(default_factory=dict)
    premise: Literal["up", "down"] | None = None
    # What a follow-up lifts: the filters on these dimensions, "groups" or "baseline".
    lifted: frozenset[str] = frozenset()
    continues: bool = False
    notes: tuple[str, ...] = ()

    def kept(self, *dimensions: str) -> list[Filter]:
        plain = (each for each in self.filters if isinstance(each, Filter))
        return [each for each in plain if each.dimension in dimensions and not each.exclude]

    def grouped(self, *dimensions: str) -> "Ask":
        return replace(self, groups=tuple(dict.fromkeys((*self.groups, *dimensions))))

    def rewritten(self, rewrite: Callable[[Any], Any]) -> "Ask":
        """The same change to the figures that are shown, tested and ranked."""
        figures, tests = trees.rewritten((self.figures, self.tests), rewrite)
        picks = tuple(replace(each, shown=trees.rewritten(each.shown, rewrite)) for each in self.picks)
        return replace(self, figures=figures, tests=tests, picks=picks)

    def showing(self, *figures: Figure) -> "Ask":
        return replace(self, figures=tuple(dict.fromkeys((*self.figures, *figures))))

    def narrowed(self, *conditions: Condition) -> "Ask":
        """Names that are left out one by one make one filter."""
        filters = list(self.filters)
        for new in conditions:
            alike = (at for at, old in enumerate(filters) if _both_leave_out(old, new))
            if (at := next(alike, None)) is not None:
                filters[at] = union((Side(filters=(filters[at],)), Side(filters=(new,))))[0]
            elif new not in filters:
                filters.append(new)
        return replace(self, filters=tuple(filters))

    def dated(self, when: When) -> "Ask":
        return replace(self, when=when, period=when.period)


def _both_leave_out(old: Condition, new: Condition) -> bool:
    return isinstance(old, Filter) and isinstance(new, Filter) and old.exclude and old.replace(values=new.values) == new


def gathered(scene: Scene) -> Ask:
    """Raises DoubtError for a phrase that has no place in a question."""
    if unknown := scene.find(UNKNOWN):
        raise DoubtError("unknown", *unknown)
    if stray := [each for each in scene.phrases if each.kind not in (*_ADD, *SELECTING)]:
        raise DoubtError("not_followed", *stray)
    _refuse_unlisted_figures(scene)
    ask = Ask(notes=tuple(each.value for each in scene.find("note")))
    ask = ask.narrowed(*(condition for each in scene.find("among") for condition in each.value))
    for phrase in scene.phrases:
        ask = _ADD[phrase.kind](ask, phrase, scene) if phrase.kind in _ADD else ask
    return ask


def _refuse_unlisted_figures(scene: Scene) -> None:
    """Figures are shown side by side only if they were listed. Otherwise one is said of the other."""
    for first, second in pairwise(scene.find("fig")):
        between = [word for word in scene.words if first.last < word.first < second.first]
        between = between[:-1] if between[-1:] and between[-1].start == second.start else between  # The 多少 of 多少份
        one, other = (set(found(each.value.figures, str)) for each in (first, second))
        related = one & other or BASE in one | other
        listed = any(word.kind in _LISTING for word in between) or all(_may_open_an_item(word) for word in between)
        if not (related or listed):
            raise DoubtError("not_followed", first, second)


def _may_open_an_item(word: Phrase) -> bool:
    return word.kind in _WITHIN_A_LIST and word.tags.isdisjoint(("in", "by", "de"))


def _when(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    """Of two periods, the one that stands with a ranked or tested noun is that noun's own."""
    if ask.period and ask.period != phrase.value.period:
        first = scene.find("when")[0]
        if scene.english or not any(first.last < each.first <= phrase.first for each in scene.find("noun:picked")):
            raise DoubtError("which_period", *scene.find("when"))
    return ask.dated(phrase.value)


def _where(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    rows: Where = phrase.value
    options = tuple(dict.fromkeys(rows.options))
    apart = scene.has("apart|cue:apart|cue:comparing|cue:which|move|pick|noun:which")
    dated = any(option.period for option in options)
    # Saturdays and Sundays make one part, and so do "these five".
    if (rows.dimension == "weekday" or scene.has("cue:pointed")) and scene.has("fig:share") and not apart:
        return ask.narrowed(*union(options))
    if len(options) == 1 or not (dated or apart or not (rows.joined or scene.has("total"))):
        return ask.narrowed(*union(options))
    if rows.joined and not (dated or scene.has("apart|cue:apart")):
        return ask.narrowed(*union(options))
    together, *others = union(options) or (None,)
    named = all(len(getattr(each, "values", ())) == 1 for each in rows.conditions)
    match together:
        case Filter(dimension=dimension, match="equals", exclude=False) if named and not (dated or others):
            if dimension != "member_status":
                return replace(ask.narrowed(together), compared=(*ask.compared, dimension))
    if dated and scene.has("when"):
        raise DoubtError("which_period", *scene.find("when"), phrase)
    if ask.sides:
        raise DoubtError("one_at_a_time", *scene.find("where:listed"))
    return replace(ask, sides=options, compared=(*ask.compared, PART))


def _topic(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    topic: Topic = phrase.value
    if ask.topic and "template" not in (topic.topic, ask.topic.topic) and topic.topic != ask.topic.topic:
        raise DoubtError("one_at_a_time", *scene.find("topic"))
    if ask.topic and topic.topic == "template":
        return ask
    return replace(ask, topic=topic, intent=topic.intent, options=ask.options | topic.options)


def _intent(ask: Ask, phrase: Phrase, scene: Scene) -> Ask:
    """A cause is asked for before odd days, and those before advice."""
    order = ("trend", "forecast", "advice", "anomaly", "diagnosis")
    wanted = max((each.value for each in scene.find("intent")), key=order.index)
    if scene.has("topic") and wanted not in ("advice", "forecast", "trend"):
        raise DoubtError("one_at_a_time", *scene.find("topic"), phrase)
    return ask if scene.has("topic") else replace(ask, intent=wanted)


def _along(ask: Ask, phrase: Phrase, _: Scene) -> Ask:
    window, step = phrase.value
    return replace(ask.grouped(step), along=window)


_ADD: dict[str, Callable[[Ask, Phrase, Scene], Ask]] = {
    "fig": lambda ask, phrase, _: ask.showing(*phrase.value.figures),
    "when": _when,
    "ending": lambda ask, phrase, _: replace(ask, ending=phrase.value),
    "earlier": lambda ask, phrase, _: replace(ask, shift=phrase.value),
    "against": lambda ask, phrase, _: replace(ask, baselines=(*ask.baselines, phrase.value)),
    "where": _where,
    "move": lambda ask, phrase, _: replace(ask.showing(*phrase.value.shown), moves=(*ask.moves, phrase.value)),
    "along": _along,
    "peers": lambda ask, phrase, _: replace(ask, peers=phrase.value),
    "within": lambda ask, phrase, _: ask.grouped(phrase.value),
    "same_store": lambda ask, *_: replace(ask, same_store=True),
    "lift": lambda ask, phrase, _: replace(ask, lifted=ask.lifted | {phrase.value}),
    "topic": _topic,
    "option": lambda ask, phrase, _: replace(ask, options=ask.options | dict([phrase.value])),
    "intent": _intent,
}
