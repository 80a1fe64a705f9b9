"""Among columns of money, the figures show which is the revenue, whatever the headers suggest."""

from itertools import product

from storelens.ingest.choices import Inquiry, Message
from storelens.ingest.meaning.arithmetic import differ_by, is_somewhat_less, multiply_to
from storelens.ingest.meaning.claims import claim, is_amount, rivals
from storelens.ingest.roles import MARKS
from storelens.ingest.tables.table import Column, Table
from storelens.ingest.vocabulary import is_total, meanings, says, status_meaning

# From the total paid to the amount before the tip, before tax, and after discounts.
_MOST_STEPS = 3
_FEW_LACKING = 0.05


def prefer_telling_amount(table: Table, inquiry: Inquiry) -> None:
    """A header such as "Approx. revenue" is likelier than "Value", though only a part of it is known."""
    vague = table.get("revenue")
    if not vague or vague.group != "vague" or is_total(vague.header):
        return
    claims = ((column, claim(column, "revenue", partial=True)) for column in table.having(""))
    telling = [column for column, said in claims if said and said.group != "vague" and any(column.numbers)]
    if len(telling) == 1 and telling[0].values != vague.values:
        vague.role, telling[0].role, telling[0].group = "unused", "revenue", "plain"
        inquiry.confirm("columns")


def prefer_complete_amount(table: Table, inquiry: Inquiry) -> None:
    """An amount that lacks rows which another has, with nothing to say why, is only a part: the taxed, or the paid."""
    own, order = table.get("revenue"), table.get("order")
    if not own or own.is_chosen or (order and len(order.distinct) < len(order.values)):
        return
    for other in (column for column in table.having("", "gross") if is_amount(column)):
        rows = enumerate(zip(own.numbers, other.numbers, strict=True))
        lacking = [a for row, (a, b) in rows if b and not a and not _is_explained(table, row)]
        if len(lacking) > max(1, _FEW_LACKING * len(own.numbers)):
            inquiry.confirm("columns")
            if own.group == "untaxed" or not any(number == 0 for number in lacking):  # An unpaid order says 0.
                own.role, other.role, other.group = "unused", "revenue", "vague"
            return


def _is_explained(table: Table, row: int) -> bool:
    """Whether the row was given away, given back, paid in advance, or is marked as anything but an ordinary sale."""
    offs = (c for c in table.columns if c.role in ("refund", "discount") or says("prepaid", c.header))
    marks = filter(None, (column.values[row] for column in table.having(*MARKS)))
    return any(column.numbers[row] for column in offs) or any(status_meaning(mark) != "counted" for mark in marks)


def prefer_lower_amount(table: Table, inquiry: Inquiry) -> None:
    """Where no discount is given, an amount a little below the list amount is likely what was left after one."""
    gross = table.amount
    if not gross or gross.role != "gross" or gross.is_chosen or table.get("discount"):
        return
    for column in table.having(""):
        named = any(claim(column, role, partial=True) for role in ("gross", "revenue"))
        if named and is_somewhat_less(column, gross):
            column.role, column.group = "revenue", "paid"
            inquiry.confirm("columns")
            return


def prefer_converted_amount(table: Table) -> None:
    """Beside amounts in several currencies, "Amount (GBP)" has them all in one."""
    amount = table.get("revenue")
    if not amount or amount.is_chosen:
        return
    for currency, other in product(table.having("unused"), rivals(table, amount)):
        codes = currency.distinct if currency.group == "currency" else []
        if len(codes) > 1 and any(code in other.header for code in codes):
            amount.role, other.role, other.group, currency.group = "unused", "revenue", "paid", "words"
            return


def prefer_whole_amount(table: Table, role: str, inquiry: Inquiry) -> None:
    """Where 金额 × 数量 gives 总金额, the first is only the price of one."""
    amount, units = table.get(role), table.get("units")
    if not amount or not units or amount.is_chosen:
        return
    named = (c for c in table.having("", "unused") if not c.is_chosen and claim(c, "revenue", partial=False))
    if whole := next((column for column in named if multiply_to(amount, units, column, share=0.5)), None):
        if not multiply_to(amount, units, whole):
            inquiry.confirm("columns")
        for price in table.having("price"):
            price.role = "unused"
        whole.role, whole.group, whole.guessed = role, amount.group, False
        amount.role, amount.group = "price", "words"


def weigh_charges(table: Table) -> None:
    """Revenue is the amount after discounts and change, and before tax, tips and a payment service's fee."""
    for _ in range(_MOST_STEPS):
        revenue = table.get("revenue")
        if not revenue or revenue.is_chosen or not (truer := _truer_amount(table, revenue)):
            return
        revenue.role, truer.role, truer.group, truer.guessed = "unused", "revenue", "paid", False


def _truer_amount(table: Table, revenue: Column) -> Column | None:
    tax, tip, change, fee = (
        [column for column in table.having("unused") if column.group == group]
        for group in ("tax", "tip", "change", "fee")
    )
    # The tax may stand both in its parts and as their total.
    taken_off = [tax, *([each] for each in tax), tip, tax + tip, change, table.having("discount")]
    for other in table.having("", "gross", "unused"):
        named = other.role == "gross" or any(claim(other, "revenue", partial) for partial in (False, True))
        if not other.is_chosen and (named or (other.shape == "number" and not meanings(other.header))):
            if charges := next((each for each in taken_off if differ_by(revenue, other, *each)), None):
                other.proof = _proof("less", revenue, charges)
                return other
            if named and differ_by(other, revenue, *fee):
                other.proof = _proof("plus", revenue, fee)
                return other
    return None


def _proof(sign: str, amount: Column, charges: list[Column]) -> Message:
    return Message(f"proof_{sign}", {"amount": amount.header, "charges": [column.header for column in charges]})


def add_other_tenders(table: Table) -> None:
    """What was "paid" may leave out the part that came from a stored-value card or an insurer."""
    paid = table.get("revenue")
    tenders = [column for column in table.having("", "unused") if says("prepaid", column.header) and column.total]
    if not paid or not (paid.group == "paid" or paid.guessed) or not tenders:
        return
    for due, discounts in product(table.having("", "gross", "price", "unused"), ([], table.having("discount"))):
        if due not in tenders and differ_by(due, paid, *tenders, *discounts):
            for column in table.having("revenue", "gross"):
                column.role = "unused"
            due.role, due.group = ("gross", "words") if discounts else ("revenue", "paid")
            due.proof = _proof("plus", paid, tenders + discounts)
            return


def prove_factors(table: Table) -> None:
    """Where a price times a quantity gives the amount, all three are what they seem, whatever their headers."""
    amount = table.amount
    if not amount or amount.is_chosen:
        return
    prices = [*table.having("price"), *(c for c in table.having("") if claim(c, "price", partial=True))]
    counts = [*table.having("units"), *(c for c in table.having("") if c.shape == "number")]
    proven = ((price, count) for price in prices for count in counts if multiply_to(price, count, amount))
    for role, column in zip(("price", "units"), next(proven, ()), strict=False):
        held = table.get(role) or column
        if not held.is_chosen:
            held.role = "unused"
            column.role, column.guessed = role, False
        amount.guessed = amount.guessed and bool(rivals(table, amount))
