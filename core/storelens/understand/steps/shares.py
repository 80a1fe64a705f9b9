"""The part of some members that others make: 点了主食的单里，加了小吃的占多少."""

from itertools import pairwise

from storelens.answers.reading import Reading
from storelens.metrics.query import Among, Arithmetic, Figure, Scoped, Share
from storelens.understand.discourse.clauses import is_a_place
from storelens.understand.lexing.tokens import Tokens, holds, matches
from storelens.understand.steps import conjuncts
from storelens.understand.steps.figures import figure_if_asked, figure_of
from storelens.understand.steps.stages import Steps
from storelens.understand.steps.words import (
    BREAK,
    FIGURE,
    but,
    groups_in,
    is_a_predicate,
    is_a_word_for,
    is_goods,
    less,
    only,
    period_of,
    says,
    word,
)
from storelens.understand.syntax.nouns import count_of
from storelens.understand.syntax.phrases import BASE, Fig


def share_of(steps: Steps) -> list[Reading] | None:
    """Of the members that the first predicates pick, the part that the later ones do."""
    outer, parts = steps.outer, steps.parts
    words = but(outer, "filler")
    asking = [b for a, b in pairwise(words) if matches(a, "ask|count|share") and is_a_word_for([b], steps.dimension)]
    asking = [each for each in asking if not holds(words[words.index(each) + 1 :][:1], FIGURE)]
    asking += only(outer, "share|fast|ask|count|what")
    shaping = [*groups_in(outer), *only(outer, "most|sort|top|bottom|all|total|dimension:store|apart")]
    more = less(steps.subject.after, [*asking, *shaping])
    named = any(token.kind == "name" and not is_a_place(token) for token in more)
    figured = holds(outer, FIGURE) and not (says(more, "buying") and not holds(outer, "metric"))
    more = but(more, "and:plus")
    of = next((each.start for each in steps.subject.after if matches(each, "share:of")), None)
    wholes = [each for each in more if of is not None and each.start > of and is_goods(each)]
    if (
        steps.dimension != "member"
        and holds(steps.subject.after[:1], "filler:in")
        and holds(more, "dimension:member|sales_of")
    ):
        return figure_of(steps)
    if holds(more, "sales_of") or holds([*steps.subject.said, *more], "verb:void|verb:refund|verb:lose"):
        return None
    if wholes and steps.dimension == "order" and holds(more, "loose:orders|measure:orders"):  # 占牛肉面订单的多少
        parts, whole = [[word("including", "", wholes[0]), *wholes], *parts], 1
    elif (is_a_predicate(more) and not figured) or (named and steps.dimension == "order" and not figured):
        later = steps.split([word("including", "", more[0])] * named + but(more, BREAK))
        parts, whole = [*parts, *later], len(parts)
    elif named:
        return figure_if_asked(steps)
    else:
        unlinked = [at for at, part in enumerate(parts) if at and not conjuncts.is_a_link(part[0])]
        more, whole = [], unlinked[-1] if unlinked and steps.english else 0
    rest = less(outer, [*asking, *more])
    if holds(rest, "each:by") and holds(rest, "sort") and not groups_in(rest):
        return None
    counted = steps.dimension in ("member", "order") or whole or holds(asking, "count")
    base = count_of(steps.dimension, ()) if counted and not figured else BASE
    return _as_a_figure(steps, parts, whole, base, rest)


def _as_a_figure(steps: Steps, parts: list[Tokens], whole: int, base: Figure, rest: Tokens) -> list[Reading] | None:
    """The first `whole` of the predicates pick the whole. The rest of the question may group and rank the share."""
    found = steps.predicates(parts)
    whole = len(steps.predicates(parts[:whole])) if whole else 0
    lent = steps.lent(found, rest)
    period = period_of([*lent, *rest])
    kept, part = (steps.conditions(each, period, rest) for each in (found[:whole], found[whole:]))
    if not part or Among(dimensions=(steps.dimension,)) in part or any(each.query.baseline for each in found):
        return None
    rest = [word("sales_of", "members", each) if matches(each, "dimension:member") else each for each in rest]
    if whole or holds(rest, "sales_of"):
        scoped = Scoped(figure=base, filters=part)
        figures: tuple[Figure, ...] = (Arithmetic(operator="/", left=scoped, right=base), scoped, base)
    else:
        figures, kept = (Share(figure=base, over=(steps.dimension,)), base), part
    named_figure = [word("metric", "revenue", steps.place)] * (base == BASE and not holds(rest, "metric|measure"))
    rest = but(rest, "all|total|verb:take|verb:spend|loose:revenue") if not holds(rest, "which|each") else rest
    rest = [each for each in rest if not (matches(each, "dimension:store") and each not in groups_in(steps.outer))]
    ranks = only(rest, "most|sort|top|bottom")
    figure = word("fig", Fig(figures), steps.place)
    ordered = [*ranks, figure] if steps.english else [figure, *ranks]
    if groups_in(rest) and all(each.query.ranking for each in found) and not ranks:  # The best of each
        rest += [word("each", "", steps.place), word("dimension", steps.dimension, steps.place)]
    own = [*only(rest, FIGURE), *named_figure]
    question = [*lent, *less(rest, [*ranks, *own]), *ordered, *([word("and", "", steps.place), *own] if own else [])]
    return steps.read_rest([word("among", kept, steps.place), *question], grouped=True)
