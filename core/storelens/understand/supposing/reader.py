"""Finds a question's suppositions, wherever they stand, and reads the rest as an ordinary question about a figure."""

import re
from dataclasses import replace

from storelens.answers.reading import Reading
from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse.clauses import is_a_place, split
from storelens.understand.lexicon import Lexicon
from storelens.understand.lexing.folding import fold
from storelens.understand.lexing.phrases import Text
from storelens.understand.lexing.tokens import Token, Tokens, holds, matches
from storelens.understand.sentences import assuming
from storelens.understand.supposing.changes import DOWN, UP, change_in, what_if
from storelens.understand.supposing.levies import is_a_levy, is_a_projection, levied, projected
from storelens.understand.supposing.needs import goal_in, needed
from storelens.understand.supposing.outcomes import PROFITS
from storelens.understand.supposing.pace import at_that_pace, is_about_pace
from storelens.understand.supposing.plain import Plain, dimension_of, is_a_date
from storelens.understand.supposing.what_ifs import changed, lend_places, under, with_another_amount
from storelens.understand.supposing.words import (
    AMOUNT,
    ASKING,
    BREAK,
    edges,
    find,
    like,
    refuse,
    take,
    with_amounts,
    with_implied_names,
    without,
)

_SIGNS = "if|number|percent|goal|cover|drop|steady|metric:break_even|verb:attain|cue:pace|pace|annual"
_FIGURE = "metric|loose|measure:units|measure:orders"
# What may follow the amount or the verb within its supposition, where no comma ends that.
_TRAILING = "filler|per|if|measure|dimension|drop|match|after_a_name|reckon"
_OPENS = re.compile(r"(?:^|[.,:?] )(?:say|had) ")
_HAPPENED = re.compile("[涨降跌加少多高低]了")


def read_supposing(question: str, tokens: Tokens, lexicon: Lexicon, context: Context) -> list[Reading] | None:
    """None for a question that supposes nothing, or that may mean something else."""
    text = Text(fold(question))
    own = list(edges(text))
    if holds(tokens, "agreed"):  # The bills say what such a rate is taken of.
        return None
    said = [*tokens, *(Token(kind, value, *each[:2], "") for each in own for kind, value in each.meaning)]
    if not (holds(said, _SIGNS) or (holds(said, "every|exclude") and holds(said, "need|modal"))):
        return None
    words = with_implied_names(with_amounts(lexicon.tokens_with(question, context.calendar, own)), context)
    if not all(each.value.period for each in words if is_a_date(each)):
        return None  # 30 February
    if opening := _OPENS.search(text.chars):
        words = [like(each, "if") if each.end == opening.end() - 1 else each for each in words]
    if holds(words, "modal") and (steps := find(words, "exclude name name")) and steps[0][0].text == "without":
        at = words.index(steps[0][0])  # What would it have been without Lakeside's repairs?
        words[at : at + 1] = [like(words[at], "if"), like(words[at], "drop")]
    plain = Plain(question, context, tokens, (take(list(words), ASKING) or words)[-1], holds(words, "if"))
    goal = goal_in(words)
    sure = (holds(words, "if|levy") and holds(words, AMOUNT)) or (plain.supposes and holds(words, "drop|change:down"))
    sure = sure or holds(goal, "goal|percent") or bool(goal and holds(words, "count"))
    sure = sure and not holds(words, "knowledge|advice|why|how")
    try:
        reading = _read(words, plain)
    except DoubtError:
        if sure:
            raise
        return None
    return assuming([reading], list(dict.fromkeys(plain.notes))) if reading else None


def _read(words: Tokens, plain: Plain) -> Reading | None:
    if find(words, "each verb|levy|metric|loose? money") and not plain.supposes:
        return None  # 每卖100元 is a ratio.
    amounts = take(list(words), AMOUNT)
    if len(amounts) == 1 and (again := with_another_amount(words, amounts[0], plain)):
        return again
    if is_about_pace(words, plain) and (
        not amounts or holds(words, "annual") or (len(amounts) == 1 and not holds(words, "ask|what"))
    ):
        plain.set_remarks_aside(words, [])
        return at_that_pace(words, plain)
    _take_what_holds(words, plain)
    goal = goal_in(words)
    plain.set_remarks_aside(words, goal)
    if len(amounts) == 1 and not goal:
        if is_a_projection(words):
            return projected(words, amounts[0], plain)
        if is_a_levy(words):
            _keep_one_period(words, plain)
            return levied(words, amounts[0], plain)
    clauses = _suppositions(words, goal, plain)
    if not (clauses or goal):
        return None
    changes = [change_in(clause, words, plain) for clause in clauses]
    _keep_one_period(words, plain)
    if not goal:
        return changed(words, changes, plain)
    lend_places(words, changes, whole=holds(words, "total"))
    reading, query = needed(words, goal, plain)
    if changes:
        first = under([what_if(each, query, plain) for each in changes], query.metrics[0])
        if first == query.metrics[0] or query.selects:
            raise refuse(goal)
        query = query.replace(metrics=(first,))
    return reading.replace(query=query)


def _take_what_holds(words: Tokens, plain: Plain) -> None:
    """销量不变 says what is held steady, and 按10月的量 which figures to go by. Both go without saying."""
    today = plain.context.calendar.today
    held = f"{_FIGURE}|other|measure:people|dimension:product|and|all"
    for pattern in (f"if? {held}* steady", f"same {_FIGURE}|and*"):
        while steps := find(words, pattern):
            plain.steady += without(words, *steps)
    steps = find(words, f"{_FIGURE}+ and period match") or []  # 生意跟10月一样
    past = [each for each in words if is_a_date(each) and each.value.period.start <= today]
    if steps and steps[2] == past:
        plain.steady += without(words, steps[0], steps[1], steps[3])
    without(words, (find(words, "metric:units|measure:units|metric:orders basis period reckon") or [[]])[0])
    for opening in [each for each in words if each.kind == "basis" or each.text.lower() in ("at", "on")]:
        after = [like(opening, "basis"), *words[words.index(opening) + 1 :]]
        steps = find(after, f"basis period|recent|name|it|total|verb:sell* per|statistic|{_FIGURE}|and*") or []
        dated, figures = steps[1], _listed(steps[2])
        following = [each for each in words if figures and each.start >= figures[-1].end and each.kind != "filler"][:1]
        if holds(figures[-1:], PROFITS) and holds(following, "ask|verb:remain|more|change|modal"):
            figures = figures[:-1]  # 按10月毛利是多少
        if holds(dated, "period|recent") and (figures or opening.kind == "basis"):
            plain.basis += without(words, [opening], figures, take(list(dated), "recent|it|total|verb:sell"))
            plain.basis += filter(is_a_date, dated)
            if dimension_of(dated[-1]) == "expense_type" and not figures:
                without(words, dated[-1:])


def _listed(figures: Tokens) -> Tokens:
    """In 按11月的量和成本毛利是多少, the list ends before 毛利."""
    ends = (at for at in range(1, len(figures)) if all(matches(each, _FIGURE) for each in figures[at - 1 : at + 1]))
    return figures[: next(ends, None)]


def _suppositions(words: Tokens, goal: Tokens, plain: Plain) -> list[Tokens]:
    """Takes out each clause, or part of one, that supposes a change. With no "if", what has not happened is."""
    said = plain.supposes or bool(plain.steady or goal)
    past = _HAPPENED.search(plain.question) or (
        plain.question.isascii() and not holds(words, "modal|change:any") and not plain.basis
    )
    wonders = (
        (holds(words, f"modal|need|change:any|{PROFITS}") or plain.basis)
        and holds(words, f"{ASKING}|change:any")
        and not past
    )
    less = holds(words, "more|change|verb:lose")
    found = []
    if hired := find(words, f"heads comma|gap every? name|metric|change? every? {AMOUNT}"):  # 再招一个人，月薪4500
        without(words, hired[1])
    for clause in split([each for each in words if each not in goal], BREAK) if said or wonders else ():
        for part in _parts(clause):
            marks = f"{AMOUNT}|match" if said else AMOUNT if holds(part, f"{UP}|{DOWN}|and:plus|to") else "-"
            marks += "|drop|verb:shut" if plain.supposes or (less and holds(words, "modal")) else ""
            marks += "|negation|change:down|verb:void" + "|exclude" * less if holds(part, "if") else ""
            anchors = [each for each in part if matches(each, marks)]
            others = sum(map(is_a_place, words)) + bool(find(part, "each dimension:store")) > 1 and holds(
                part, f"{_FIGURE}|spent|verb:take"
            )
            if not anchors and holds(part, "if") and others and not holds(part, f"and|exclude|{ASKING}"):
                anchors = part[-1:]  # If Campus had Drumtower's ticket
            if anchors and (holds(anchors, f"{AMOUNT}|drop") or holds(part, "if") or not holds(part, ASKING)):
                found += _cut(part, anchors)
    return [without(words, each) for each in found]


def _parts(clause: Tokens) -> list[Tokens]:
    """English opens a supposition with "if" and a question with "what", and Chinese ends one with 的话."""
    for at, token in enumerate(clause[1:], 1):
        before = clause[:at]
        opens = (
            holds(before, f"{ASKING}|{_FIGURE}")
            if token.kind == "if"
            else matches(token, ASKING) and holds(before, "if")
        )
        ended = before[-1].text.endswith("话") and token.kind not in ("comma", "stop")
        if token.start != before[-1].start and ((opens and token.text.isascii()) or ended):
            return [before, *_parts(clause[at:])]
    return [clause]


def _cut(part: Tokens, anchors: Tokens) -> list[Tokens]:
    """One supposition for each amount. Where the question runs on from it, it ends with its own last word."""
    amounts = take(list(anchors), AMOUNT)
    if len(amounts) < 2 and not holds(part, f"{ASKING}|change:any"):
        return [part]
    end = part.index((amounts or anchors)[0]) + 1
    # What would a 5% price rise add?
    start = max(
        (
            at + 1
            for at in range(end)
            if holds(part[:end], f"{ASKING}|change:any") and matches(part[at], f"{ASKING}|modal|{PROFITS}")
        ),
        default=0,
    )
    trailing = _TRAILING + ("" if amounts else "|name|hours|and|verb:discount|verb:refund|verb:sell|metric:discount")
    if all(each.text.isascii() for each in part if each.kind != "name"):
        subject = "|name|every|metric:unit_price|metric:cost|metric:avg_ticket|metric:expenses|loose"
        ways = [at for at in range(end, min(end + 4, len(part))) if matches(part[at], f"{UP}|{DOWN}")]
        if ways and not holds(part[start:end], f"{UP}|{DOWN}"):
            end, trailing = ways[0] + 1, trailing + subject * (ways[0] == end)
    while holds(part[end : end + 1], trailing):
        end += 1
    later = [each for each in amounts if each in part[end:]]
    # Costs up 3% and wages by 5%
    alike = [
        replace(each) for each in part[start:end] if each.kind == "change" and not holds(part[end:], f"{UP}|{DOWN}|to")
    ]
    return [part[start:end], *(_cut([*alike, *part[end:]], later) if later else ())]


def _keep_one_period(words: Tokens, plain: Plain) -> None:
    """Next year's rent is worked out on the figures of a period that has some."""
    today, dates = plain.context.calendar.today, list(filter(is_a_date, words))
    aimed = holds(words, "metric:target|verb:attain")
    past = [each for each in dates if aimed or not each.value.period or each.value.period.start <= today]
    kept = next((each for each in past if each in plain.basis), past[0] if past else None)
    for each in past:
        running = kept in plain.basis and not aimed and each.value.period and today in each.value.period
        if kept and each.value.period != kept.value.period and not running:
            raise DoubtError("which_period", *past)
    without(words, dates)
    words[:0] = filter(None, [kept])
