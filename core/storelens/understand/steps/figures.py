"""A figure of the members that were picked: 营业额最高的那天，什么卖得最好."""

from storelens.answers.reading import Reading
from storelens.metrics.dimensions import TIME_DIMENSIONS
from storelens.understand.context import family
from storelens.understand.discourse.clauses import is_a_place, sort_of
from storelens.understand.lexing.tokens import holds, matches
from storelens.understand.steps.stages import Steps
from storelens.understand.steps.words import (
    FIGURE,
    PADDING,
    RANKING,
    TEST,
    but,
    groups_in,
    period_of,
    periods,
    word,
)


def figure_if_asked(steps: Steps) -> list[Reading] | None:
    """The rest is a question of its own about their sales."""
    return figure_of(steps) if _asks_more(steps, ranked=holds(steps.subject.said, RANKING)) else None


def figure_of(steps: Steps) -> list[Reading] | None:
    outer, ranked = steps.outer, holds(steps.subject.said, RANKING)
    if steps.dimension in TIME_DIMENSIONS and not holds(steps.subject.said, TEST):
        return None
    if not ranked:
        steps.parts[0] = [*filter(is_a_place, steps.subject.before), *steps.parts[0]]
    found = steps.predicates(steps.parts)
    if any(each.query.baseline for each in found):
        return None
    lent = steps.lent(found, outer)
    if steps.dimension not in ("member", "order") and not holds(outer, "metric|loose|total:whole"):
        sorts = set(map(sort_of, outer))
        names = (each for each in steps.subject.said if each.kind == "name" and not is_a_place(each))
        lent += [each for each in names if sort_of(each) not in sorts and sort_of(each) != family(steps.dimension)]
    measure = next((each.query.ranking.metric for each in found if each.query.ranking), None)
    if holds(outer, "sort:standing") and isinstance(measure, str) and not holds(outer, FIGURE):
        lent += [word("metric", measure, steps.place), word("each", "", steps.place), *steps.subject.noun[-1:]]
    kept = steps.conditions(found, period_of([*lent, *outer]), outer)
    rest = [each for each in but(outer, "it:person|it:plural|it:among|comma|range") if each.text != "那"]
    rest = [each for each in rest if not (matches(each, "each:") and not groups_in(rest))]
    if steps.dimension == "member":
        lent += [word("sales_of", "members", steps.place)] * holds(rest, "verb:spend|verb:come|statistic|per")
    elif steps.dimension == "order" and holds(rest, "statistic") and not holds(rest, "per|each|metric"):
        rest = [*rest, word("per", "order", steps.place)]
    elif steps.dimension == "order" and holds(rest, "share") and not holds(rest, FIGURE):
        lent += [word("metric", "orders", steps.place)]
    apart = holds(outer, "apart|each:") and not groups_in(outer) and not holds(outer, "which|what|most")
    one = ranked and all(each.query.ranking and each.query.ranking.limit == 1 for each in found)
    if apart or (
        one
        and not periods(outer)
        and not any(map(is_a_place, outer))
        and not holds(outer, f"which|each|{RANKING}|share|sort|dimension")
        and steps.dimension != "order"
    ):
        lent += [word("each", "", steps.place), word("dimension", steps.dimension, steps.place)]
    return steps.read_rest(
        [word("among", kept, steps.place), *lent, *rest], grouped=bool(groups_in(steps.subject.before))
    )


def _asks_more(steps: Steps, *, ranked: bool) -> bool:
    """Whether the rest is a question, and one that the rules could take for part of the noun's own."""
    before, after = but(steps.subject.before, "filler:"), steps.subject.after
    if ranked and (groups_in(steps.subject.before) or steps.dimension == "order"):
        return False  # The best of each
    if steps.english and ranked:
        led = holds(before[-1:], "filler:at|filler:of")
        owns = bool(after) and holds(after[:2], "it:person|range|comma") and holds(after, RANKING)
        verb = but(after, "filler|period")[:1]
        acts = holds(before, "what|ask|count|which") and holds(verb, "verb|loose:orders|sort")
        if not (led or owns or acts) or holds(before, "and|change"):
            return False
    outer = [each for at, each in enumerate(steps.outer) if not holds(steps.outer[at - 1 : at], "each:by")]
    if not holds(outer, f"ask|count|{FIGURE}|loose|verb|dimension|share|busy|sort:standing") or holds(
        outer, "change|more"
    ):
        return False
    if not but(outer, f"{PADDING}|which|dimension|apart"):
        return False  # 分别是哪家店
    shaped = holds(outer, f"{RANKING}|sort|period|name|hours|trend|than") or groups_in(steps.outer)
    if ranked:
        return bool(shaped) or (holds(steps.subject.said, "busy") and holds(outer, "metric"))
    averaged = steps.dimension == "member" and holds(outer, "statistic|per|verb:spend|metric:member_spend")
    return steps.is_involved() or averaged or (bool(shaped) and (steps.dimension != "order" or holds(outer, "most")))
