"""Amounts in different currencies never add up unasked."""

import re
from collections import Counter

from storelens.facts.sql import literal
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.roles import MONEY
from storelens.ingest.rows.plan import Plan
from storelens.ingest.tables.table import Column

_MARKS = {
    "¥": "[¥￥]|cny|rmb|人民币", "HK$": r"hk\$|hkd|港", "NT$": r"nt\$|twd|台币", "$": r"\$|usd|美[元金]",
    "€": "€|eur|欧元", "£": "£|gbp|英镑", "₹": "₹|inr", "₩": "₩|krw", "JP¥": "円|jpy|日元",
}  # fmt: skip
_NAMED = 5
_SIGNS_READ = 20
# Signs on more of the amounts than this are only a habit of whoever typed them.
_STRAY = 0.1


def keep_one_currency(plan: Plan, setting: Setting, inquiry: Inquiry) -> None:
    """By a column of currencies, else by the signs on the amounts. One with no sign is in the usual currency."""
    for column in (column for column in plan.table.having("unused") if column.group == "currency"):
        found = Counter(_currency(value) or value for value in [*column.values, *column.late] if value)
        plan.watch(column, f"{plan.text(column)} NOT IN ({_listed(column.distinct)})")
        plan.currency = _commonest(found)
        if main := _only_currency(found, inquiry):
            own = [value for value in column.distinct if (_currency(value) or value) == main]
            plan.leave_out(f"{plan.text(column)} NOT IN ({_listed(own)})", "other_currency")
    money = plan.amount_column
    if money and money.role in MONEY:
        _check_signs(plan, money, setting, inquiry)
    signs = (_currency(value) for column in plan.table.having(*MONEY) for value in column.values[:_SIGNS_READ])
    plan.currency = plan.currency or _commonest(Counter(filter(None, signs)))


def _check_signs(plan: Plan, money: Column, setting: Setting, inquiry: Inquiry) -> None:
    found = Counter(_currency(value) for value in [*money.values, *money.late] if value)
    unsigned = found.pop("", 0)
    is_unsigned = found.total() <= _STRAY * unsigned
    plan.currency = plan.currency or (_currency(money.header) if is_unsigned else _commonest(found))
    if is_unsigned:
        found[_currency(money.header) or _currency(setting.currency) or setting.currency] += unsigned + 1
    cases = " ".join(f"WHEN regexp_matches(lower({money.sql}), '{marks}') THEN '{s}'" for s, marks in _MARKS.items())
    # Nearly every amount is a plain number, which shows far more quickly than that it has no sign.
    sign = f"CASE WHEN try_cast({money.sql} AS FLOAT) IS NULL THEN CASE {cases} END END"
    plan.watch(money, f"{sign} NOT IN ({_listed(list(found))})")
    if main := _only_currency(found, inquiry):
        plan.leave_out(f"{sign} != {literal(main)}", "other_currency")


def _only_currency(found: Counter[str], inquiry: Inquiry) -> str:
    """The one to keep. Empty where all rows count."""
    if len(found) < 2:
        return ""
    names = [name for name, _ in found.most_common(_NAMED)]
    answer = inquiry.ask_once("currencies", ("main", "all"), "main", currencies=names, main=names[0])
    return names[0] if answer == "main" else ""


def _commonest(found: Counter[str]) -> str:
    return max(found, key=found.__getitem__, default="")


def _currency(text: str) -> str:
    if text[:1].isdigit() and text[-1:].isdigit():
        return ""
    return next((sign for sign, marks in _MARKS.items() if re.search(marks, text, re.I)), "")


def _listed(values: list[str]) -> str:
    return ", ".join(map(literal, ["", *values]))
