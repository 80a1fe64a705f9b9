"""What one clause is, by its looks: a remark, a condition or a question."""

import re

from storelens.understand.discourse.clauses import SHAPING, SUBJECT
from storelens.understand.lexing.folding import fold, key_of
from storelens.understand.lexing.phrases import listed
from storelens.understand.lexing.tokens import UNKNOWN, UNREADABLE, Token, Tokens, holds, matches
from storelens_resources import read_toml

BREAK = "comma|stop|gap"

# The fewest characters, and English words, of a remark that has no other mark of one.
_SENTENCE, _ENGLISH_SENTENCE = 8, 3
_EMBEDDED = "how|ask|what|which|yes_no"
_RESTRICTION = "only|exclude|including|contains|follow:correct"


def tells(clause: Tokens) -> bool:
    """房租又涨了 and 下午要见供应商 are sentences, where 下雨天 is a qualifier."""
    if restricts(clause):
        return False
    if is_a_verdict(clause):
        return True
    if _asks(clause):
        return False
    return has_a_cue(clause, leads=True) or _is_a_sentence(clause) or is_a_statement(clause)


def is_a_statement(clause: Tokens) -> bool:
    """蓝莓7月涨价了。 and 星期三是会员日。"""
    equates = any(token.text == "是" for token in clause[1:-2]) and not holds(clause, SUBJECT)
    closed = clause[-1].text == "。" and not holds(clause, f"ask|which|what|count|why|how|yes_no|{SHAPING}")
    return (closed and (is_over(clause) or equates)) or (is_over(clause) and is_repriced(clause))


def is_repriced(clause: Tokens) -> bool:
    return all(holds(clause, kind) for kind in ("name", "metric:unit_price", "change")) and not holds(
        clause, "ask|which|yes_no|if"
    )


def is_strange(clause: Tokens) -> bool:
    """Whether the rules could make nothing of it."""
    partial = any(token.kind == "name" and not token.value[0].whole for token in clause)
    return holds(clause, f"{UNKNOWN}|negation") or (partial and not holds(clause, "metric|loose|verb"))


def has_a_cue(clause: Tokens, *, leads: bool) -> bool:
    if (
        leads
        and re.match(patterns()["errand"], _text(clause))
        and _text(clause).endswith("用")
        and not holds(clause, "name")
    ):
        return True
    if any(token.kind == "aside" and (leads or token.value != "lead") for token in clause):
        return True
    # 总部 alone names a place, where 总部在催 tells of something.
    return holds(clause, "qualifier:aside") and (_is_a_sentence(clause) or holds(clause, "unknown"))


def is_over(clause: Tokens) -> bool:
    """找一上午了 tells how long something took, and names no hours."""
    return _text(clause).endswith("了")


def is_a_verdict(clause: Tokens) -> bool:
    """这两天生意一般 tells how a figure is, and does not ask for it."""
    told = holds(clause, SUBJECT) and not holds(clause, f"ask|which|why|how|count|{SHAPING}")
    return told and clause[-1].text not in "?？" and bool(re.search(patterns()["verdict"], _text(clause)))


def is_a_purpose(clause: Tokens) -> bool:
    """排班用 and 要订货 name an analysis, but do not ask for it."""
    bare = all(matches(token, f"topic|filler|aside|{BREAK}") for token in clause)
    return bare and holds(clause, "topic") and bool(re.search(patterns()["purpose"], _text(clause)))


def is_an_afterthought(clause: Tokens) -> bool:
    """After the question, 我做个海报 gives its purpose, where 我要二楼 narrows it."""
    own = re.match(patterns()["afterthought"], " ".join(_english(clause)) or _text(clause))
    return bool(own) and not holds(clause, "period|hours|region|only|exclude")


def opening_of_request(clause: Tokens) -> int:
    """Dictation has no commas, but 你看下 or 帮我 begins a new clause. 0 where none does."""
    for at in range(2, len(clause)):
        opens = _text(clause[at : at + 5]).startswith(listed("clauses", "opening"))
        if opens and _is_a_sentence(_without_asking(clause[:at])) and holds(clause[at:], "period|name"):
            return at
    return 0


def opening_of_afterthought(clause: Tokens) -> int:
    """In 收了多少现金我要去银行存, the purpose begins at 我要. 0 where none does."""
    for at in range(2, len(clause)):
        if clause[at].start > clause[at - 1].start and holds(clause[:at], "ask|count|which|what"):
            own = re.match(patterns()["dictated_purpose"], _text(clause[at:]))
            if own and not holds(clause[:at], UNKNOWN) and not holds(clause[at:], "ask|count|which|what"):
                return at
    return 0


def end_of_remark(clause: Tokens) -> int:
    """In 我要送点礼徐汇店今年…, the question begins at the name or period after the last unknown word."""
    at = max(at for at, token in enumerate(clause) if token.kind in UNREADABLE) + 1
    lead, rest = clause[:at], clause[at:]
    told = re.search(patterns()["dictated_remark"], _text(lead)) and not holds(lead, "ask|count|which|name")
    return at if told and holds(rest[:1], "name|period") and holds(rest, "period") and holds(rest, SUBJECT) else 0


def is_marked(clause: Tokens, kind: str) -> bool:
    text = _text(clause)
    return any(mark in text for mark in listed("clauses", kind))


def sets_an_unknown_subject(clause: Tokens, *, placed: bool) -> bool:
    """南京店在催, 老板问起包间 and 包间生意不好 say what the question is about, in a word that the data lacks."""
    for at, token in enumerate(clause):
        if token.kind not in UNREADABLE:
            continue
        after = [each for each in clause[at + 1 :] if each.text != "的"]
        if not placed and (holds(after[:1], "dimension:store") or _text(after[:1]) == "店长") and len(token.text) > 1:
            return True
        owns = holds(after[:1], "metric|loose:revenue") and not (
            holds(clause[:at], f"aside|{UNKNOWN}") or is_marked(clause[:at], "plan")
        )
        named = is_inquired_about(token, clause) and not holds(after, _EMBEDDED)
        if token.value != "aside" and (owns or named):
            return True
    return holds(clause, "region") and holds(clause, "aside:mine")


def is_inquired_about(token: Token, clause: Tokens) -> bool:
    lead = [each for each in clause[: clause.index(token)] if each.kind not in ("number", "unit", "period")]
    return bool(re.search(patterns()["inquiry"], _text(lead)))


def _without_asking(lead: Tokens) -> Tokens:
    """The 我想 of 我想看看 belongs to the request."""
    while lead and re.fullmatch("[我咱想要]+|麻烦|请", lead[-1].text):
        lead = lead[:-1]
    return lead


def qualified(clause: Tokens) -> Token | None:
    """The word that an unknown one at the clause's end hangs on: 上个月学生, 对比光谷店和下雨天."""
    words = [token for token in clause if not matches(token, f"{BREAK}|{UNKNOWN}|number") and token.text != "的"]
    tail = clause[clause.index(words[-1]) + 1 :] if words else []
    hangs = holds(tail, UNKNOWN) and _text(tail) != "店长" and not is_marked(clause, "plan")
    return words[-1] if hangs and matches(words[-1], "name|period|and|compare|why|each|top") else None


def _asks(clause: Tokens) -> bool:
    """The 咋样 of 领导问会员维护得咋样 asks nothing now."""
    if holds(clause, "aside") and clause[-1].text == "." and not holds(clause, "ask|which|what|how|period"):
        return False  # I have to explain our margin.
    if not is_strange(clause):
        wonders = holds(clause, "yes_no") and holds(clause, SUBJECT)
        return (wonders or holds(clause, f"ask|which|why|count|{SHAPING}")) and not is_marked(clause, "unsure")
    if (
        (clause[-1].text in "?？" or holds(clause, "most") or holds(clause[:1], "which"))
        and holds(clause, "which|what")
        and holds(clause, "dimension")
    ):
        return True
    return holds(clause, "ask|which|why") and holds(clause, SUBJECT) and not is_marked(clause, "unsure")


def _is_a_sentence(clause: Tokens) -> bool:
    text, english = _text(clause), _english(clause)
    if is_marked(clause, "remark") or set(english).intersection(listed("clauses", "english_remark")):
        return True
    if is_a_purpose(clause) or (re.match(patterns()["errand"], text) and not holds(clause, "name|period|hours")):
        return True
    if not holds(clause, UNKNOWN) or "的" in text:
        return False
    if english:
        closed = clause[-1].text in ".:!" or any(word.endswith(("ed", "ing")) for word in english)
        return len(english) >= _ENGLISH_SENTENCE and closed and not holds(clause, "metric|measure|dimension|loose")
    dated = holds(clause[:1], "recent") or (holds(clause[:1], "period") and not holds(clause, SUBJECT))
    narrows = holds(clause, "name|period|why|compare") or holds(clause[-2:], f"{SUBJECT}|dimension")
    return dated or (len(text) >= _SENTENCE and not narrows)


def restricts(clause: Tokens) -> bool:
    """只看女顾客, 超过100元的 and 下雨的时候 are never background."""
    words, text = [token for token in clause if not matches(token, BREAK)], _text(clause)
    if not words or (holds(words, _RESTRICTION) and not re.search(patterns()["rhetoric"], text)):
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
    kinds = [token.kind for token in words if token.kind != "filler" and not matches(token, "qualifier:aside")]
    if kinds[-2:] == ["aside", "qualifier"] and words[-1].kind == "qualifier":
        return True  # 老板要看学生
    if words[0].kind == "unknown" and words[0].text.endswith("ing") and holds(words[1:2], "name|period"):
        return True  # Dropping Campus, …
    begins = listed("clauses", "condition_start")
    starts = key_of(words[0].text) in begins if text.isascii() else text.startswith(begins)
    # 我想看看别人家都咋卖 is a thought of its own.
    muses = re.match("我|i |we ", fold(words[0].text)) and holds(words, f"{_EMBEDDED}|aside|qualifier:aside")
    closes = text.endswith(listed("clauses", "condition_end")) and not re.search(patterns()["emphasis"], text)
    conditional = ((starts and not muses) or closes) and not is_marked(clause, "unsure")
    return conditional and holds(words, f"{UNKNOWN}|name|period|hours")


def _text(tokens: Tokens) -> str:
    places = {token.start: token.text for token in tokens if not matches(token, BREAK)}
    return key_of("".join(places.values()))


def _english(tokens: Tokens) -> list[str]:
    return re.findall("[a-z]+", fold(" ".join({token.start: token.text for token in tokens}.values())))


def patterns() -> dict[str, str]:
    return dict(read_toml("vocabulary/language/clauses.toml")["patterns"])
