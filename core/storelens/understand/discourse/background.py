"""Telling the question from its background: the remarks around it, which it does not depend on.

A clause is left out if it is a remark, the rest is a whole question, and the rest does not lean on a word of it that
cannot be handed over. The names, the period and the figure that the rest lacks are lent to it.
"""

from dataclasses import replace
from itertools import pairwise

from storelens.understand.context import family
from storelens.understand.discourse import remarks
from storelens.understand.discourse.clauses import OF_GOODS, SHAPING, SUBJECT, is_a_place, sort_of, split
from storelens.understand.discourse.framing import without_labels
from storelens.understand.discourse.remarks import BREAK, is_strange, says, text_of
from storelens.understand.discourse.repeats import is_restated
from storelens.understand.lexing.tokens import UNKNOWN, UNREADABLE, Token, Tokens, holds, matches
from storelens.understand.times.calendar import Calendar
from storelens.understand.times.parts import is_anchored

_ANALYSIS = "why|advice|improve|anomaly"
_FIGURE = f"{SUBJECT}|busy|share|statistic|top"
_ASKING = "ask|count|which|what"
_QUESTION = f"{_ASKING}|how|knowledge|{SHAPING}|{_ANALYSIS}"
# A question with one of these needs no period from a remark.
_STANDS_ALONE = "period|each|which|metric:stock|verb:remain|topic"
_FOLLOW_UP = "follow|only|apart|exclude|including|each|top|bottom|than"
# Even where the rules fail, a clause with one of these is sooner a part of the question than a remark.
_SUBSTANCE = f"metric|loose|measure|share|name|period|hours|number|if|topic|{SHAPING}"


def without_background(
    tokens: Tokens, calendar: Calendar, *, follows: bool, unread: bool = False
) -> tuple[Tokens, list[Tokens]]:
    """The tokens of the question itself, and the clauses that were left out although they said something.

    With `unread`, the rules have failed on the whole, so a remark may go although they know its words.
    """
    if not holds(tokens[:-1], f"{BREAK}|aside|{UNKNOWN}"):
        return tokens, []
    tokens = without_labels(tokens)
    clauses = [part for clause in split(_with_antecedents(tokens), BREAK) for part in _cut(clause)]
    listing = [clause for clause, following in pairwise(clauses) if _runs_on(clause, following)]
    told = [clause for clause in clauses if len(clauses) > 1 and remarks.is_a_remark(clause) and clause not in listing]
    strange = [clause for clause in told if is_strange(clause) or (unread and not holds(clause, _SUBSTANCE))]
    background: list[Tokens] = []
    for clause in told:
        rest = [token for each in clauses if each is not clause and each not in strange + background for token in each]
        if not (rest and _is_whole(rest, clause, follows=follows)) or _leans_on(rest, clause, tokens):
            continue
        if clause in strange or _adds_nothing(clause, rest):
            background.append(clause)
    rest = [token for clause in clauses if clause not in background for token in clause]
    if not background or not holds(rest, f"{SUBJECT}|{_QUESTION}|name" + "|period" * follows):
        return tokens, []
    if not holds(rest, "topic"):
        # Once 我要排班 is gone, nothing accounts for the 时段 of 各时段.
        rest = [token.value if isinstance(token.value, Token) else token for token in rest]
    lent = [token for clause in background for token in clause if _is_lent(token, clause, rest, calendar)]
    dropped = [clause for clause in background if clause in strange or holds(clause, "name|period")]
    return sorted([*rest, *lent], key=lambda token: token.start), dropped


def _runs_on(clause: Tokens, following: Tokens) -> bool:
    """The comma of "Prepare revenue, gross profit and net profit" parts a list."""
    words = [token for token in clause if not matches(token, BREAK)]
    return holds(words[-1:], "metric") and holds(following[:1], "metric") and not is_strange(clause)


def _with_antecedents(tokens: Tokens) -> Tokens:
    """In 大连刚开不久，把它拿掉, what is left out is 大连."""
    words = [token for token in tokens if token.kind != "filler"]
    for at, token in enumerate(words):
        names = [each for each in words[:at] if each.kind == "name"]
        if token.kind == "it" and len(names) == 1 and holds(words[at - 1 : at + 2], "exclude"):
            return [replace(each, kind="name", value=names[0].value) if each is token else each for each in tokens]
    return tokens


def _cut(clause: Tokens) -> list[Tokens]:
    """Dictation has no commas."""
    starts = [at for at in range(1, len(clause)) if clause[at].start > clause[at - 1].start]
    for begins in (_a_request, _an_afterthought, _the_question) if holds(clause, f"{UNKNOWN}|aside") else ():
        if at := next((at for at in starts if begins(clause[:at], clause[at:])), None):
            return [*([clause[:at]] if begins is _a_request else _cut(clause[:at])), *_cut(clause[at:])]
    return [clause]


def _a_request(lead: Tokens, rest: Tokens) -> bool:
    """店长说退单多你看下光谷的毛利, and 大连是新店不算它"""
    if holds(rest[:1], "exclude") and holds(rest[1:2], "name"):
        return is_restated(rest[1], lead)
    own = [token for token in lead if token.text.strip("我咱你您想要麻烦请帮给")]
    asked = own and says("request", rest) and holds(rest, "period|name")
    return bool(asked) and holds(own, f"{UNKNOWN}|aside") and remarks.is_a_remark(own)


def _an_afterthought(lead: Tokens, rest: Tokens) -> bool:
    """收了多少现金我要去银行存"""
    asked = holds(lead, f"{_ASKING}|period") and holds(lead, SUBJECT) and not holds(lead, UNKNOWN)
    return asked and not holds(rest, _ASKING) and bool(says("afterthought", rest))


def _the_question(lead: Tokens, rest: Tokens) -> bool:
    """明天开会要用上个月营收, "the bank wants last year's turnover", and 我要送点礼徐汇店今年…"""
    if not (holds(rest, "period") and holds(rest, f"{SUBJECT}|ask")) or holds(lead, f"name|and|{_ASKING}"):
        return False
    if holds(lead[-1:], "aside") and lead[-1].value != "noun" and not holds(rest, "aside"):
        narrowed = any(matches(each, f"{UNKNOWN}|{SUBJECT}") and each.value != "aside" for each in lead)
        reported = holds(lead, "qualifier:aside") and rest[0].text != "to"
        return lead[-1].value == "finding" or (not narrowed and (reported or not lead[-1].text.isascii()))
    ended = lead[-1].kind in UNREADABLE and holds(rest[:1], "name|period") and not holds(rest, UNKNOWN)
    return ended and bool(says("intention", lead))


def _is_whole(rest: Tokens, clause: Tokens, *, follows: bool) -> bool:
    """Whether the rest is a question, if need be with the clause's figure: 商场催我报销售额了，10月的."""
    scope = f"{_STANDS_ALONE}|ever|recent|most|top|dimension:day" + f"|name|{_ANALYSIS}" * is_strange(clause)
    if holds(rest, _FIGURE if holds(clause, SUBJECT) else f"{_FIGURE}|{_ANALYSIS}"):
        if holds(rest, scope):
            return True
    elif holds(clause, "metric") and not holds(clause, "change"):
        return holds(rest, "period") and holds(clause, f"aside|{UNKNOWN}")
    if holds(clause, f"{SUBJECT}|{SHAPING}|change"):
        return False
    leads = clause[0].start < rest[-1].start
    continued = holds(clause, UNKNOWN) and holds(rest, _FOLLOW_UP + "|name|period|metric" * follows)
    return continued or remarks.gives_a_reason(clause, leads=leads)


def _adds_nothing(clause: Tokens, rest: Tokens) -> bool:
    """A remark in known words alone may just as well be part of the question."""
    leads = clause[0].start < ([token for token in rest if matches(token, SUBJECT)] or rest)[-1].start
    if remarks.gives_a_reason(clause, leads=leads):
        return True
    kept = set() if holds(rest, "exclude") else set(map(sort_of, rest))
    adds = holds(clause, "dimension" if text_of(clause).endswith("了") else "hours|dimension") or any(
        sort_of(token) not in kept for token in clause if matches(token, "name|period")
    )
    judges = holds(clause, "change|poor|more") or remarks.is_a_verdict(clause) or remarks.is_a_statement(clause)
    return leads and (judges or not (adds or holds(clause, "metric|loose|measure|which")))


def _leans_on(rest: Tokens, clause: Tokens, tokens: Tokens) -> bool:
    """上周进了榴莲，卖了多少 asks about the durians without naming them."""
    scoped = holds(rest, "name|each|which|total|all|dimension|top")
    if remarks.names_an_unknown_subject(clause, scoped=any(map(is_a_place, rest)) or holds(rest, "each|which|top")):
        return True
    if holds(clause, "unit:money|unit:percent|unit:tenths") or (holds(clause, "number") and holds(clause, "metric")):
        rate = holds(clause, "unit:percent|unit:tenths") and not holds(
            clause, "change|more|period|metric"
        )  # 我有30%的股份
        if rate or holds(rest, "modal|metric:break_even|verb:remain|verb:spend"):
            return True  # Knock 1 yuan off: what would that cost?
    if holds(clause, f"{SUBJECT}|number") and holds(clause, "name") and holds(rest, "modal"):
        return True  # Say Jingan's sales move to Xuhui. What would it take?
    if clause[0].start > rest[-1].start:
        return _narrows_afterwards(clause)
    named = clause[0].kind == "name" and not is_a_place(clause[0]) and not holds(clause, "aside:done")
    if named and not (scoped or holds(rest, f"it|{OF_GOODS}") or remarks.is_repriced(clause)):
        return True  # 美团涨佣金了，上个月多少单 may be about 美团 or about all.
    if not holds(clause, UNKNOWN):
        return False
    if pointer := next((token for token in rest if token.kind == "it"), None):
        at_a_time = any(each.start == pointer.start and each.value in ("day", "month") for each in rest)
        return not any(t.kind == ("period" if at_a_time else "name") and t.start < pointer.start for t in tokens)
    if holds(clause, "period") and not holds(rest, f"{_STANDS_ALONE}|name" if says("sentence", clause) else "period"):
        return True  # 上个月学生，…
    unnamed = not named and any(t.kind == "unknown" or (t.kind == "qualifier" and not t.value) for t in clause)
    about_goods = remarks.is_marked(clause, "goods") or not holds(rest, "period")
    return holds(rest, OF_GOODS) and unnamed and about_goods and not (scoped or holds(clause, "aside"))


def _narrows_afterwards(clause: Tokens) -> bool:
    """After the question, a clause that gives no purpose adds to it: 我要二楼, 跟雨天比呢."""
    if holds(clause, "than|compare") and holds(clause, "period|name"):
        return True
    if (
        remarks.is_marked(clause, "occasion")
        or remarks.is_marked(clause, "unsure")
        or remarks.gives_a_reason(clause, leads=False)
    ):
        return False
    adds = holds(clause, f"period|hours|region|than|compare|over|what|{SUBJECT}") and not says("speaker", clause)
    return adds or bool(says("narrowing", clause))


def _is_lent(token: Token, clause: Tokens, rest: Tokens, calendar: Calendar) -> bool:
    """In 老板问起北京店，上个月营收多少 the background says which store, but in 明天开会 not which day."""
    if holds(clause, "aside:done") or token.start > rest[-1].start:
        return False
    if token.kind == "period":
        return _dates_the_question(token, clause, rest, calendar)
    if token.kind == "hours":
        return any(map(str.isdigit, token.text)) and "到" in token.text and not holds(rest, "hours|dimension:hour")
    if token.kind != "name":
        return token.kind == "metric" and not holds(rest, SUBJECT)
    alike = [each for each in rest if sort_of(each) == sort_of(token)]
    than = next((each.start for each in rest if each.kind == "than"), None)
    if alike and (
        (than and all(each.start > than for each in alike)) or (holds(rest, "it") and holds(rest, "share:of"))
    ):
        return not is_restated(token, alike)  # 采荷店虽然小，是不是比庆春店多
    if not alike and holds(rest, "which:") and not holds(rest, "dimension"):
        return sum(sort_of(each) == sort_of(token) for each in clause) > 1  # A和B不知道进哪个，哪个销量大
    related = family(token.value[0].dimension)
    split_by = any(each.kind == "dimension" and each.value in related for each in rest)
    if is_a_place(token) or related in (("staff",), ("supplier",)):
        return not (alike or (split_by and holds(rest, "each|which|all|most|sort|top")))
    if related == ("expense_type",) and holds(rest, "verb:spend") and not (alike or split_by):
        return True  # 房租涨了，每家店多交多少
    others = any(each.kind == "name" and not is_a_place(each) for each in rest)
    of_goods = holds(rest, f"it|{OF_GOODS}|measure:units|verb:refund") or remarks.is_repriced(clause)
    implied = of_goods and not (others or holds(rest, "dimension:product|dimension:category|what|all"))
    return implied or (not alike and remarks.is_inquired_about(token, clause))


def _dates_the_question(token: Token, clause: Tokens, rest: Tokens, calendar: Calendar) -> bool:
    # The 月底 of 月底要盘点 is the coming one.
    dated = is_anchored(token.value.parts) or "month" in token.value.parts or not remarks.is_marked(clause, "plan")
    periods = [each for each in clause if each.kind == "period" and each.value.period]
    first = next((each for each in periods if each.value.period.start < calendar.today), None)
    words = [token, *(each for each in rest if each.kind != "filler")]
    own = any(matches(each, "period|recent") and before.kind != "than" for before, each in pairwise(words))
    return dated and token is first and not own
