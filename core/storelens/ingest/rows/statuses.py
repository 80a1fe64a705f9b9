"""What status columns say of each row: `state` is void, refund, refunded, top_up, spending or nothing."""

import re

from storelens.facts.sql import literal
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.claims import is_coded
from storelens.ingest.roles import MARKS
from storelens.ingest.rows.plan import Plan
from storelens.ingest.tables.cells import clean_sql
from storelens.ingest.tables.table import Column
from storelens.ingest.vocabulary import pattern, says, status_meaning, words

# Of several columns' verdicts on a row, the first of these holds.
_STATES = ("void", "top_up", "spending", "refund", "refunded")
_MOST_STATUSES = 40


def add_state(plan: Plan, inquiry: Inquiry) -> set[str]:
    """Returns the states that occur."""
    tests: dict[str, list[str]] = {state: [] for state in _STATES}
    for column in plan.table.having(*MARKS):
        for state, test in _tests(plan, column, inquiry):
            tests[state].append(test)
    _direct_refunds(plan, tests)
    tests["void"] += _struck(plan, inquiry)
    if plan.kinds[0] == "sales":
        tests["void"] += [] if plan.table.get("status") else _unpaid(plan)
        if excluded := _uncharged(plan, inquiry):
            plan.then(excluded=f"coalesce({' OR '.join(excluded)}, false)")
    cases = " ".join(f"WHEN {' OR '.join(found)} THEN '{state}'" for state, found in tests.items() if found)
    if cases:
        given = ", ".join(map(plan.text, plan.table.having(*MARKS))) or "NULL"
        plan.read(state=f"CASE {cases} WHEN coalesce({given}) IS NOT NULL THEN '' END")
    return {state for state, found in tests.items() if found}


def _direct_refunds(plan: Plan, tests: dict[str, list[str]]) -> None:
    """In a cash book, a refund that goes out is a customer's, and one that comes in is a supplier's."""
    sides = (
        c
        for c in plan.table.having("status")
        if c.mostly(lambda text: says("income", text) or says("outgoings", text), 0.9)
    )
    if (side := next(sides, None)) and tests["refund"] and tests["spending"]:
        refund, going_out = (
            f"coalesce({' OR '.join(tests['refund'])}, false)",
            f"regexp_matches(lower({plan.text(side)}), {literal(pattern('outgoings'))})",
        )
        tests["spending"] = [f"if({refund}, NOT {going_out}, {' OR '.join(tests['spending'])})"]


def _unpaid(plan: Plan) -> list[str]:
    """With no amount paid, only its blank time of payment shows that an order was never paid."""
    table = plan.table
    dated, amount = table.get("date"), table.get("revenue")
    if not dated or (amount and amount.group == "paid"):
        return []
    paid = (c for c in table.own_columns if says("paid_at", c.header) and c.shape == "date" and not all(c.values))
    return [f"({plan.text(c)} IS NULL AND {plan.text(dated)} IS NOT NULL)" for c in paid if c is not dated]


def _struck(plan: Plan, inquiry: Inquiry) -> list[str]:
    """作废 outside the statuses is put to the user. Every row is watched for it."""
    tests = []
    for column in plan.table.having("unused", "extra", "delivery_status", "channel", "payment", "reason"):
        if column.is_chosen or column.shape not in ("text", "empty"):
            continue
        text, remarks = plan.text(column), column.role == "unused" or says("remarks", column.header)
        marked: dict[str, list[str]] = {}
        for value in column.distinct:
            within = re.search(pattern("struck_within"), value, re.I) if remarks else None
            if word := value if value.lower() in words("struck") else within and (within[1] or within[2]):
                marked.setdefault(word, []).append(value)
        seen = [value for values in marked.values() for value in values]
        plan.watch(column, f"{_says_struck(text, remarks)} AND {text} NOT IN ({_listed(['', *seen])})")
        for word, values in marked.items():
            if not _is_told_by_status(plan, column, values) and _is_void(word, column, inquiry):
                tests.append(f"{text} IN ({_listed(values)})")
    return tests


def _says_struck(text: str, remarks: bool) -> str:
    spellings = sorted({form(word) for word in words("struck") for form in (str.lower, str.upper, str.title)})
    within = f" OR regexp_matches({text}, {literal('(?i)' + pattern('struck_within'))})" if remarks else ""
    return f"(list_contains([{_listed(spellings)}], {text}){within})"


def _is_told_by_status(plan: Plan, column: Column, values: list[str]) -> bool:
    """Whether all such rows are void or refunded by their status or their amount, which the word only repeats."""
    statuses, amount = plan.table.having("status"), plan.table.amount
    rows = [row for row, value in enumerate(column.values) if value in values]
    return set(values).isdisjoint(column.late) and all(
        (amount and (amount.numbers[row] or 0) < 0)
        or any(status_meaning(status.values[row]) in (*_STATES, "part_refunded") for status in statuses)
        for row in rows
    )


def _uncharged(plan: Plan, inquiry: Inquiry) -> list[str]:
    """A gift at its price, a set meal's dishes beside it, or tax among the goods asks. "Salad (Voided)" is no sale."""
    tests = []
    for column in plan.table.having("status", "unused", "extra", "channel", "payment", "category", "product"):
        text = plan.text(column)
        for value in column.distinct:
            word = column.header if value.lower() in words("yes") else value
            goods = column.role == "product"
            named = (
                says("not_goods", value) and _stands_beside_goods(plan, column, value)
                if goods
                else says("uncharged", word)
            )
            if named and _amounts_of(plan, column, value) and _is_void(word, column, inquiry, shown=value):
                tests.append(f"{text} = {literal(value)}")
        if column.role == "product":
            struck = f"ends_with(product, ')') AND regexp_matches(product, {literal('(?i)' + pattern('struck_name'))})"
            if any(says("struck_name", value) for value in column.distinct):
                tests.append(f"({struck})")
            else:
                plan.watch(column, struck)
    return tests


def _stands_beside_goods(plan: Plan, column: Column, value: str) -> bool:
    """A tax or a payment is a line of a receipt, and never the whole order."""
    if not (order := plan.table.get("order")):
        return "units" in plan
    numbers = [number for number, own in zip(order.values, column.values, strict=True) if own == value]
    return any(not number or order.values.count(number) > 1 for number in numbers[:_MOST_STATUSES])


def _is_void(word: str, column: Column, inquiry: Inquiry, shown: str = "") -> bool:
    return inquiry.ask(f"status:{word}", ("void", "counted"), column=column.header, status=shown or word) == "void"


def _listed(values: list[str]) -> str:
    return ", ".join(map(literal, values))


def _amounts_of(plan: Plan, column: Column, value: str) -> list[float]:
    """Those of the sampled rows that have this value."""
    amount = plan.table.get("revenue", "gross", "price")
    rows = zip(column.values, amount.numbers, strict=True) if amount else ()
    return [number for own, number in rows if number and own == value]


def _tests(plan: Plan, column: Column, inquiry: Inquiry) -> list[tuple[str, str]]:
    counted = (
        f"SELECT {column.sql} AS cell, count(*) AS n FROM ({plan.table.source}) WHERE NOT {_aside(plan)} GROUP BY ALL"
    )
    values = (
        f"SELECT {clean_sql('cell')} AS text FROM ({counted}) WHERE text IS NOT NULL GROUP BY ALL ORDER BY sum(n) DESC"
    )
    found = [text for (text,) in plan.table.select(f"{values}, text LIMIT 1000") if text not in _headers(plan)]
    text = plan.text(column)
    if column.role != "status":
        unset = [value for value in found if value.lower() in words("no") or re.match("[未无非]|0000", value)]
        if column.group == "paid":
            return [("void", f"{text} = {literal(value)}") for value in unset]
        state = "void" if column.role == "void_flag" else "refunded"
        return [(state, f"{text} NOT IN ({_listed(['', *unset])})")] if len(unset) < len(found) else []
    meant = _state if plan.kinds[0] == "sales" else _state_of_goods
    states = {value: meant(plan, column, value, found, inquiry) for value in found}
    if plan.kinds[0] == "sales" and any(says("delivery", value) for value in found) and "delivery_status" not in plan:
        plan.read(delivery_status=text)
    return [(state, f"{text} = {literal(value)}") for value, state in states.items() if state in _STATES]


def _state(plan: Plan, column: Column, value: str, found: list[str], inquiry: Inquiry) -> str:
    meaning, key = status_meaning(value), f"status:{value}"
    if meaning == "part_refunded" and not plan.table.get("refund"):
        inquiry.note("part_refunded", status=value)
    if says("about_refunds", column.header) and (meaning == "void" or says("done", value)):
        return "" if meaning == "void" else "refunded"  # It is the refund that was cancelled, or made.
    if meaning == "void" and max(_amounts_of(plan, column, value), default=0) < 0 < len(found) - 1:
        # Such rows may take back sales that are still listed, and would then be wrong to leave out.
        return inquiry.ask(key, ("refund", "void"), column=column.header, status=value)
    if column.guessed and column.group == "kind" and meaning in ("void", "refund"):
        # Under a header such as "Customer type", the word may not be about the sale at all.
        return inquiry.ask(key, (meaning, "counted"), column=column.header, status=value)
    if column.group == "kind" and not meaning.startswith(("void", "refund")) and _is_other_entry(value, found):
        return inquiry.ask(key, ("void", "counted"), column=column.header, status=value)
    usual = value == found[0] and not any(status_meaning(other) == "counted" for other in found)
    # Beside "sale", any other kind of row is likely none. Beside "cash", "payment" is only a way to pay.
    tenders = any(says("tender", other) and status_meaning(other) != "refund" for other in found)
    exclusive = any(says("sale", other) for other in found) and not tenders
    loose = column.group == "kind" or (column.guessed and meaning != "unclear")
    optional = (loose and not exclusive and not is_coded(column)) or len(found) > _MOST_STATUSES
    if inquiry.known(key) or (not optional and (meaning == "unclear" or not (meaning or usual))):
        likely = ("void", "counted") if says("unfinished", value) and not usual else ("counted", "void")
        return inquiry.ask(key, (*likely, "refund"), column=column.header, status=value)
    return meaning


def _is_other_entry(value: str, found: list[str]) -> bool:
    """A day book has each sale again as an order, a delivery and a receipt."""
    return says("other_entry", value) and any(
        says("invoiced", each) and not says("other_entry", each) for each in found
    )


def _state_of_goods(plan: Plan, column: Column, value: str, found: list[str], inquiry: Inquiry) -> str:
    """Among purchases, waste or transfers, a row of another kind does not count, and one that is not yet done asks."""
    meaning, kind = status_meaning(value), plan.kinds[0]
    meaning = "refund" if meaning == "spending" and says("refund", value) else meaning
    if meaning in ("void", "refund", "refunded") and not says("about_sales", value):
        return meaning
    foreign = any(says(f"about_{other}", value) for other in ("sales", "purchases", "waste", "transfers", "stock"))
    own = says(f"about_{kind}", value) and not (kind == "purchases" and says("not_bought", value))
    if len(found) > 1 and (((foreign or says("outgoing", value)) and not own) or says("not_received", value)):
        answer = inquiry.ask(f"status:{value}", ("void", "counted"), column=column.header, status=value)
        return "spending" if answer == "void" else ""
    return ""


def _aside(plan: Plan) -> str:
    """A row with no date has no status either, only some footnote's text in that column."""
    dated = plan.table.dated
    return f"coalesce(NOT regexp_matches({dated.sql}, '\\d'), false)" if dated else "false"


def _headers(plan: Plan) -> set[str]:
    return {cell for row in plan.table.header_cells for cell in row}
