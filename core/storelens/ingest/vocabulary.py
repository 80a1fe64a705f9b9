"""The words of headers and cells, from the importing/ resources."""

import re
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from storelens.ingest.roles import FIGURES, MONEY, PRICES, ROLES
from storelens.text.characters import folded, simplified
from storelens_resources import read_toml

_BRACKETS = r"[(\[【][^)\]】]*[)\]】]"
_CHINESE = r"[\u3400-\u9fff]"
_SUMMED = "^求和项:|^sum of |(?<=[a-z]) (actual|sum)$"
# Brackets, what a pivot table or a budget adds, and a unit at the end.
_REMARKS = rf"{_BRACKETS}|{_SUMMED}|[/ ]?[万千]?元$|/{_CHINESE}{{1,2}}$| (in )?(k?g|m?l|lbs?)$"
_WEAKER = 1000
# The group of each role that a telling word may give, the most telling first.
_HINTS = {
    "discount": "either", "units": "words", "price": "hinted", "revenue": "vague", "visitors": "words",
    "void_flag": "words",
}  # fmt: skip
# The roles that a partly known header cannot have, if it says this.
_BARRED = {
    "not_sold": ("revenue", "gross", "price", "units"),
    "not_a_discount": ("discount",),
    "not_the_sale_date": ("date",),
}
# The word whose meaning an amount takes, if its header says this.
_BY_REMARK = {
    **{("before_discounts", role): "折前金额" for role in ("revenue", "gross")},
    **{("after_discounts", role): "finalamount" for role in ("revenue", "gross")},
    **{("before_tax", role): "netamount" for role in ("revenue", "gross")},
    **{("after_tax", role): "含税金额" for role in ("revenue", "gross")},
    ("before_tax", "cost"): "不含税成本",
    ("after_tax", "cost"): "含税成本",
}
_OF_GOODS = ("cost", "unit_cost", "profit", "units", "orders")
_BESIDE_REVENUE = (*_OF_GOODS, "expenses", "refund", "visitors", "stock")
_LABOUR = ("labour_cost", "labour_hours")
_STATUSES = ("fine", "spending", "part_refunded", "refunded", "void", "refund", "top_up", "unclear", "counted")


class Meaning(NamedTuple):
    """One thing that a header may mean. Among rival columns, the lowest rank wins."""

    role: str
    group: str
    rank: int

    @property
    def is_partial(self) -> bool:
        """Only part of the header is a known word."""
        return self.rank >= _WEAKER


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_listed(read_toml("importing/cells.toml")["words"][name]))


@cache
def pattern(name: str) -> str:
    """A regular expression for lower-case text, valid in both Python and DuckDB."""
    cues = kind_cues().get(name.removeprefix("about_")) if name.startswith("about_") else None
    return "|".join(cues["says"] if cues else read_toml("importing/cells.toml")["patterns"][name])


def general_roles() -> list[str]:
    return list(read_toml("importing/headers.toml"))


def kind_cues() -> dict[str, Any]:
    """By kind, how it is recognised. Its words are the pattern `about_<kind>`."""
    return read_toml("importing/kinds.toml")


def says(name: str, text: str) -> bool:
    return re.search(pattern(name), simplified(text.lower())) is not None


@lru_cache(maxsize=10_000)
def is_total(text: str) -> bool:
    return says("total", text)


def status_meaning(status: str) -> str:
    return next((meaning for meaning in _STATUSES if says(meaning, folded(status))), "")


@cache
def month_numbers() -> dict[str, int]:
    months = read_toml("importing/cells.toml")["months"]
    return {name: number for number, names in enumerate(months, 1) for name in _listed(names)}


def key_of(header: str) -> str:
    """A header without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", folded(header).replace("#", "no").replace("%", "pct"))


@lru_cache(maxsize=10_000)
def header_keys(header: str) -> tuple[str, ...]:
    """The keys of a header as it stands, spelled out, and without its brackets."""
    text = spelled_out(header)
    return tuple(dict.fromkeys(map(key_of, [header, text, re.sub(_REMARKS, "", text)])))


@lru_cache(maxsize=10_000)
def meanings(header: str) -> tuple[Meaning, ...]:
    """What the whole header means, else the header without its brackets, else one language or a part of it."""
    if qualified := re.fullmatch(r".+\[(.{3,})\]", header):  # Power BI writes Table[Column].
        header = qualified[1] if key_of(qualified[1]) in _known() else header
    text = spelled_out(header)
    if found := _known().get(key_of(header)) or _known().get(key_of(text)):
        return found
    if says("discount_rate", text):
        return tuple(meaning._replace(rank=meaning.rank + _WEAKER) for meaning in _known()["discountrate"])
    if says("derived", text):
        return ()
    if found := _by_remark(text):
        return found
    bare = re.sub(_REMARKS, "", text)
    remark = "".join(re.findall(_BRACKETS, text))
    halves = [re.sub(r"[a-z]", "", bare), re.sub(_CHINESE, "", bare)] if re.search(_CHINESE, bare) else []
    instructed = re.findall(pattern("instructed"), text)
    for key in map(key_of, [remark + bare, bare, *halves, *instructed]):
        if key in _known():
            return _known()[key]
    return _as_paid(bare) or _qualified(bare) or _compound(bare)


def is_known(header: str) -> bool:
    """Ids and figures end in digits, and are many, so they are not looked up."""
    return (
        0 < len(header) < 60
        and not header[-2:].isdecimal()
        and any(not meaning.is_partial for meaning in meanings(header))
    )


@lru_cache(maxsize=10_000)
def is_header_word(text: str) -> bool:
    """Known in any table, or in one of a kind with headers of its own."""
    plausible = 0 < len(text) < 60 and not text[-2:].isdecimal()
    return is_known(text) or (plausible and any(map(_kinds_headers(ROLES).fullmatch, header_keys(text))))


@cache
def _kinds_headers(roles: tuple[str, ...]) -> re.Pattern[str]:
    columns = (cues.get("columns", {}).get(role, ()) for cues in kind_cues().values() for role in roles)
    return re.compile("|".join(each for patterns in columns for each in patterns))


def split_ending(header: str) -> tuple[str, str]:
    """What comes before the longest known ending of a header, and that ending with any brackets after it."""
    bare = re.sub(rf"\s*{_BRACKETS}$", "", header)
    starts = [found.start() for found in re.finditer(rf"{_CHINESE}|[a-z]+|[^\W_]+", bare, re.I)][1:]
    at = next((at for at in starts if len(key := key_of(bare[at:])) > 1 and key in _known()), len(header))
    return header[:at].strip(" -_"), header[at:]


def spelled_out(header: str) -> str:
    """TOT_SalesAmt_USD is "total sales amount"."""
    spaced = folded(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_", " ", header))
    short = read_toml("importing/cells.toml")["abbreviations"]
    return re.sub("[a-z]+", lambda word: short.get(word[0], word[0]), spaced).strip()


def _as_paid(text: str) -> tuple[Meaning, ...]:
    """优惠后销售额 and "actual price" rank with the words for what was paid."""
    roles = _roles_without("as_paid", text)
    return _known()["finalamount"] if roles & {"revenue", "gross"} else _known()["netunitprice"] * ("price" in roles)


def _qualified(text: str) -> tuple[Meaning, ...]:
    """今日客流 and 实收小计 are those figures, where 商品小计 is no product and 总售价 no unit price."""
    bare = re.sub(pattern("adds_nothing"), "", text)
    found = [each for each in _without("adds_nothing", text) if each.role in {*FIGURES, "unused"} - {*PRICES}]
    found = found or [each for each in _without("of_goods", bare) if each.role in _OF_GOODS]
    return tuple(meaning for meaning in found if meaning.group != "vague")


def _by_remark(text: str) -> tuple[Meaning, ...]:
    """The ending of "sales inc. tax" does not make it a tax, and the brackets of 成交金额(优惠前) matter."""
    found = (word for (name, role), word in _BY_REMARK.items() if role in _roles_without(name, text))
    return _known().get(next(found, ""), ())


def _roles_without(qualifier: str, text: str) -> set[str]:
    return {meaning.role for meaning in _without(qualifier, text)}


def _without(qualifier: str, text: str) -> tuple[Meaning, ...]:
    return _known().get(key_of(re.sub(pattern(qualifier), "", text)), ())


def _compound(text: str) -> tuple[Meaning, ...]:
    """After the name of another figure, "amount" is that figure, and "target" is no target for sales."""
    front, ending = map(key_of, split_ending(text))
    last = _known().get(ending, ())
    first = tuple(meaning for meaning in _known().get(front, ()) if meaning.role in _BESIDE_REVENUE)
    if any(meaning.group == "vague" for meaning in last) and (money := [m for m in first if m.role in MONEY]):
        return tuple(money)
    if any(meaning.role == "target" for meaning in last) and (first or _kinds_headers(_LABOUR).fullmatch(front)):
        return ()
    return _partial(text)


def _partial(text: str) -> tuple[Meaning, ...]:
    """By its ending, else by a telling word anywhere in it, else by its beginning."""
    hints = (Meaning(role, group, _WEAKER) for role, group in _HINTS.items() if says(f"hints_at_{role}", text))
    found = _known().get(key_of(split_ending(text)[1])) or ([] if says("id", text) else list(hints)[:1])
    found = found or ([] if says("id", text) else _by_beginning(text))
    if says("about_stock", text) and any(meaning.role == "units" for meaning in found):
        found = _known()["stock"]
    barred = {role for name, roles in _BARRED.items() if says(name, text) for role in roles}
    return tuple(meaning._replace(rank=meaning.rank + _WEAKER) for meaning in found if meaning.role not in barred)


def _by_beginning(text: str) -> list[Meaning]:
    """As 销售量每日 and "price each month". A bare 销售 or "sales" begins too many other things."""
    ends = [found.end() for found in re.finditer(rf"{_CHINESE}|[a-z]+", text)]
    for key in (key_of(text[:end]) for end in reversed(ends)):
        if found := [each for each in _known().get(key, ()) if each.group in ("sold", "words")]:
            return [each._replace(group="begun") for each in found if each.role in ("units", "price")]
    return []


@cache
def _known() -> dict[str, tuple[Meaning, ...]]:
    known: dict[str, tuple[Meaning, ...]] = {}
    composed: dict[str, tuple[Meaning, ...]] = {}
    for role, groups in read_toml("importing/headers.toml").items():
        listed = [(group, word) for group, text in groups.items() for word in _listed(text)]
        for rank, (group, word) in enumerate(listed):
            parts = [part.split("|") for part in re.split("[{}]", word.replace(" ", ""))]
            found = composed if "{" in word else known
            for key in map("".join, product(*parts)):
                found[key] = (*found.get(key, ()), Meaning(role, group, rank))
    return composed | known


def _listed(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]
