"""What one clause is, by its looks: a condition, a question, a remark, or a few loose words."""

import re

from storelens.understand.discourse.clauses import SHAPING, SUBJECT
from storelens.understand.lexing.folding import fold, key_of
from storelens.understand.lexing.phrases import listed
from storelens.understand.lexing.tokens import UNKNOWN, UNREADABLE, Token, Tokens, holds, matches
from storelens_resources import read_toml

BREAK = "comma|stop|gap"
EMBEDDED = "how|ask|what|which|yes_no"
_RESTRICTION = "only|exclude|including|contains|follow:correct"
# Unknown words of so many characters, in a clause with no name or figure, are more than a qualifier.
_SENTENCE = 8


def is_a_remark(clause: Tokens) -> bool:
    """It restricts nothing, asks for no figure, and is a sentence or an occasion, where 下雨天 is a qualifier."""
    return not restricts(clause) and (is_a_verdict(clause) or (not _asks(clause) and _is_a_sentence(clause)))


def is_strange(clause: Tokens) -> bool:
    """Whether the rules could make nothing of it."""
    partial = any(token.kind == "name" and not token.value[0].whole for token in clause)
    return holds(clause, f"{UNKNOWN}|negation") or (partial and not holds(clause, "metric|loose|verb"))


def gives_a_reason(clause: Tokens, *, leads: bool) -> bool:
    """明天开会, 排班用 and "for a price review" say why it is asked, although the rules know their words."""
    if any(token.kind == "aside" and (leads or token.value != "lead") for token in clause):
        return True
    if holds(clause, "qualifier:aside") and (holds(clause, "unknown") or says("sentence", clause)):
        return True  # 总部 alone names a place, where 总部在催 tells of something.
    return bool(says("purpose", clause)) and (is_marked(clause, "occasion") or holds(clause, "topic|qualifier:aside"))


def is_a_verdict(clause: Tokens) -> bool:
    """这两天生意一般 tells how a figure is, and does not ask for it."""
    told = holds(clause, SUBJECT) and not holds(clause, f"ask|which|why|how|count|{SHAPING}")
    return told and clause[-1].text not in "?？" and bool(says("verdict", clause))


def is_a_statement(clause: Tokens) -> bool:
    """蓝莓7月涨价了。 and 星期三是会员日。"""
    equates = any(token.text == "是" for token in clause[1:-2]) and not holds(clause, SUBJECT)
    closed = clause[-1].text == "。" and not holds(clause, f"ask|which|what|count|why|how|yes_no|{SHAPING}")
    over = text_of(clause).endswith("了")
    return (closed and (over or equates)) or (over and is_repriced(clause))


def is_repriced(clause: Tokens) -> bool:
    told = all(holds(clause, kind) for kind in ("name", "metric:unit_price", "change"))
    return told and not holds(clause, "ask|which|yes_no|if")


def _asks(clause: Tokens) -> bool:
    """奖金有没有戏 and 看圣诞用哪种 wonder about what no figure tells, and 领导问会员维护得咋样 asks nothing now."""
    if is_marked(clause, "unsure"):
        return False
    if holds(clause, "count") or any(matches(each, "ask:") and each.text != "多大" for each in clause):
        some = text_of(clause)[0] == "我" and holds(clause, "count") and not holds(clause, "period|metric|verb:sell")
        return not (some or says("reported", clause) or says("intention", clause))  # 我想砍几个菜
    if gives_a_reason(clause, leads=True) and not holds(clause, "ask|which|what|how|why|each|most|top"):
        return False  # I have to explain our margin.
    if not is_strange(clause):
        return holds(clause, f"ask|why|{SHAPING}") or (holds(clause, "yes_no|which") and holds(clause, SUBJECT))
    picks = holds(clause, "which|what") and holds(clause, "most|top|bottom|period|over|share|name")
    picks = picks and not holds(clause, "negation")  # 没什么人
    picks = picks or holds(clause, "top|bottom") or (holds(clause[:1], "which") and holds(clause, "dimension"))
    compares = holds(clause, "than|compare|share") and not says("sentence", clause)
    return (
        picks
        or compares
        or holds(clause[:1], "why")
        or (holds(clause, "ask|which|why|each:per|most") and holds(clause, "metric|loose|measure"))
    )


def _is_a_sentence(clause: Tokens) -> bool:
    text = text_of(clause)
    if (
        says("sentence", clause)
        or says("purpose", clause)
        or gives_a_reason(clause, leads=True)
        or is_a_statement(clause)
    ):
        return True
    if not holds(clause, UNKNOWN) or "的" in text:
        return False
    if is_marked(clause, "occasion") and not holds(clause, "metric|measure"):
        return True
    if clause[-1].text in "?？" and holds(clause, f"{EMBEDDED}|and:or"):
        return True
    if text.isascii():
        return " " in text and clause[-1].text in ".:!" and not holds(clause, "metric|measure|dimension|loose|period")
    dated = holds(clause[:1], "recent") or (holds(clause[:1], "period") and not holds(clause, SUBJECT))
    narrows = holds(clause, "name|period|why|compare") or holds(clause[-2:], f"{SUBJECT}|dimension")
    return dated or (len(text) >= _SENTENCE and not narrows)


def restricts(clause: Tokens) -> bool:
    """只看女顾客, 超过100元的 and 下雨的时候 are never background."""
    words, text = [token for token in clause if not matches(token, BREAK)], text_of(clause)
    if not words or (holds(words, _RESTRICTION) and not says("rhetoric", clause)):
        return True
    if words[1:] and words[-2].text.endswith("的") and holds(words[-1:], "dimension:member|dimension:product"):
        return not holds(words, UNKNOWN)  # 去年来过的会员
    if holds(words, "if") and holds(words, "number|verb:shut"):
        return True
    if holds(words, "most|top|bottom") and holds(words, "number|top|bottom|what") and holds(words, "dimension|name"):
        return True  # 买得最多的五样东西
    if (
        holds(words, "over|bound")
        and holds(words, "number")
        and not (holds(words, "unit:things|aside") or text[-1] == "了")
    ):
        return True
    if is_marked(clause, "unsure") or (
        is_marked(clause, "occasion") and not holds(words[:1] + words[2:], "name|hours")
    ):
        return False
    if words[0].kind == "unknown" and words[0].text.endswith("ing") and holds(words[1:2], "name|period"):
        return True  # Dropping Campus, …
    # 我想看看别人家都咋卖 is a thought of its own.
    muses = re.match("我|看|i |we ", text) and holds(words, f"{EMBEDDED}|aside:|aside:noun|qualifier:aside")
    opens = says("condition", clause) and not muses
    closes = text.endswith(listed("clauses", "condition_end")) and not says("emphasis", clause)
    return bool(opens or closes) and holds(words, f"{UNKNOWN}|name|period|hours" + "|verb" * closes)


def names_an_unknown_subject(clause: Tokens, *, scoped: bool) -> bool:
    """南京店在催, 老板问起包间 and 包间生意不好 say what the question is about, in a word that the data lacks."""
    for at, token in enumerate(clause):
        if token.kind not in UNREADABLE or token.value == "aside" or is_marked([token], "occasion"):
            continue
        after = [each for each in clause[at + 1 :] if each.text != "的"]
        if not scoped and (holds(after[:1], "dimension:store") or text_of(after[:1]) == "店长") and len(token.text) > 1:
            return True
        owns = holds(after[:1], "metric|loose:revenue|dimension:table") and not (
            holds(clause[:at], f"aside|{UNKNOWN}") or is_marked(clause[:at], "plan")
        )
        if owns or (is_inquired_about(token, clause) and not holds(after, EMBEDDED) and not scoped):
            return True
    return holds(clause, "region") and holds(clause, "aside:mine")


def is_inquired_about(token: Token, clause: Tokens) -> bool:
    lead = [each for each in clause[: clause.index(token)] if each.kind not in ("number", "unit", "period")]
    return bool(re.search(patterns()["inquiry"], key_of(text_of(lead))))


def is_marked(clause: Tokens, kind: str) -> bool:
    text = key_of(text_of(clause))
    return any(mark in text for mark in listed("clauses", kind))


def says(pattern: str, clause: Tokens) -> re.Match[str] | None:
    return re.search(patterns()[pattern], text_of(clause))


def text_of(tokens: Tokens) -> str:
    """Folded, with a space after each English word but the last."""
    words = {token.start: fold(token.text) for token in tokens if not matches(token, BREAK)}.values()
    return "".join(word + " " * (word.isascii() and word[-1].isalpha()) for word in words).replace(" '", "'").strip()


def patterns() -> dict[str, str]:
    return dict(read_toml("vocabulary/language/clauses.toml")["patterns"])
