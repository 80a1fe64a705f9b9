"""A header gives a figure its first role. The other columns and the title may show that it has another."""

from storelens.ingest.choices import YES, Inquiry
from storelens.ingest.meaning.arithmetic import is_a_count, is_somewhat_less, sums_its_lines, values_the_stock
from storelens.ingest.meaning.claims import is_amount, rivals, unknown_figures
from storelens.ingest.meaning.labels import expense_names, has_income, measures_in_rows
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.roles import FIGURES, MEASURES
from storelens.ingest.tables.table import Column, Table
from storelens.ingest.vocabulary import key_of, meanings, says

# A target this many times the sales beside it is for a longer period.
_FAR_ABOVE = 8
_FEW_UNITS = 30
_CATALOGUE = 100


def reconsider_figures(table: Table, setting: Setting, inquiry: Inquiry) -> None:
    counted = table.get("orders")
    if (
        counted
        and not (counted.is_chosen or table.get("units"))
        and table.goods
        and says("hints_at_units", counted.header)
    ):
        counted.role = "units"  # 订单数量 on a product's line is the quantity ordered.
    for column in table.having(*FIGURES):
        if not column.is_chosen and (column.shape == "empty" or _is_spare(table, column)):
            column.role = column.role if _may_fill_later(table, column) else "unused"
    _reconsider_amount(table, setting, inquiry)
    _read_as_returns(table, setting, inquiry)
    _reconsider_units(table, setting, inquiry)
    _find_quantity(table, inquiry)
    _prefer_weight(table)
    _drop_repeated_target(table, inquiry)
    _reconsider_cost(table, inquiry)


def _may_fill_later(table: Table, column: Column) -> bool:
    """Blank in the sampled rows need not mean blank in the rest."""
    return column.role in ("refund", "discount", "refund_units") or (
        column.role == "cost" and not table.get("unit_cost", "profit")
    )


def _is_spare(table: Table, column: Column) -> bool:
    """A figure whose header says little is used only for want of a better one."""
    if column.role == "orders":  # An order holds several products, so their counts of orders do not add up.
        return table.get("order", "product", "product_code", "category") is not None
    if column.group == "weight" and not table.amount:  # In a catalogue it is that of one piece.
        priced = table.get("price") and table.get("unit_cost") and not is_dated(table)
        if priced or lists_each_once(table):
            return True
    unsure = column.guessed or (column.role, column.group) == ("visitors", "vague")
    if not unsure or column.role in ("refund", "discount") or (column.role, column.group) == ("revenue", "paid"):
        return False
    if column.role == "revenue" and column.group != "vague":
        return table.get("gross", "stock") is not None
    if column.group == "begun" and is_dated(table) and not table.amount:  # Each day's sales, beside its stock.
        return False
    itemised = table.goods or (table.get("order") and says("hints_at_units", column.header))
    if column.role == "units" and itemised and table.get("revenue") and not rivals(table, column):
        return False
    return any(
        other.role != "units" and not other.guessed for other in table.having(*MEASURES, "gross") if other is not column
    )


def _reconsider_amount(table: Table, setting: Setting, inquiry: Inquiry) -> None:
    """An "amount" is not always a sale."""
    amount = table.get("revenue")
    if not amount or amount.is_chosen or measures_in_rows(table, amount):
        return
    vague, itemised = amount.group == "vague", table.get("units", "order")
    subject = setting.subject(table, "targets", "expenses", "stock", "traffic", "sales", "refunds")
    subject = "sales" if table.stated_kind == "sales" else subject
    if "figures" in inquiry.given:
        amount.role = inquiry.ask_once("figures", MEASURES, "revenue")
    elif vague and is_a_count(table, amount):
        amount.role = "units"
        inquiry.confirm("columns")
    elif (
        sums_its_lines(table, amount)
        or values_the_stock(table, amount)
        or (vague and (table.get("stock") or (subject == "stock" and table.get("units"))))
    ):
        amount.role = "unused"
    elif vague and _is_spending(table, subject):
        amount.role = "expenses"
    elif amount.group == "paid" and table.get("expense_type") and _is_spending(table, subject):
        amount.role = "unused"
        as_billed(table, amount).role = "expenses"
        inquiry.confirm("columns")
    elif vague and not itemised and table.get("visitors", "expenses") and subject != "sales":
        if not any(says("tender", column.header) for column in table.columns):
            inquiry.confirm("columns")
    elif not (itemised or table.get("target")) and (subject if vague else setting.hint(table, "targets")) == "targets":
        amount.role = "target" if vague else inquiry.ask_once("figures", MEASURES, "target")
    elif subject == "traffic" and vague and not itemised:
        amount.role = "visitors"
    elif _may_be_units(table, amount):
        amount.role = inquiry.ask("figures", ("units", "revenue"))
        amount.group = "sold" if amount.role == "units" else amount.group


def as_billed(table: Table, amount: Column) -> Column:
    """A bill is a cost before it is paid."""
    billed = (c for c in table.having("", "gross") if is_amount(c) and is_somewhat_less(amount, c))
    return next(billed, amount) if amount.group == "paid" else amount


def _may_be_units(table: Table, amount: Column) -> bool:
    """A bare 销售 or "Sales" of 2, 3 or 4 for each product is likelier a count than money."""
    goods = table.get("product", "product_code", "category")
    if not goods or table.get("units", "price", "cost", "profit") or not says("bare_sales", key_of(amount.header)):
        return False
    numbers = sorted(filter(None, amount.numbers))
    return bool(numbers) and all(n.is_integer() for n in numbers) and numbers[len(numbers) // 2] < _FEW_UNITS


def _read_as_returns(table: Table, setting: Setting, inquiry: Inquiry) -> None:
    """In a list of returns, the amounts are money given back, and the prices make no sale."""
    named = any(says("about_refunds", column.header) for column in table.having("date", "order"))
    amount = table.get("revenue")
    if table.get("status") or not (named or setting.hint(table, "sales", "refunds") == "refunds"):
        return
    if amount and not (amount.is_chosen or table.get("refund")) and min(filter(None, amount.numbers), default=0) > 0:
        amount.role = "refund"
        inquiry.confirm("columns")
    if table.get("refund") and not table.amount and (named or amount or setting.subject(table, "refunds")):
        for price in table.having("price"):
            price.role = "unused"


def _reconsider_units(table: Table, setting: Setting, inquiry: Inquiry) -> None:
    """A "quantity" with no amount beside it may be on the shelf, or at the door."""
    units = table.get("units")
    if not units or units.is_chosen or table.get("revenue", "gross", "refund", "stock", "order", "visitors"):
        return
    subject = setting.subject(table, "stock", "traffic", "units", "sales")
    if subject in ("stock", "traffic") and "figures" not in inquiry.given:
        units.role = "stock" if subject == "stock" else "visitors"
    elif "figures" in inquiry.given or not (
        subject or table.stated_kind or units.group == "sold" or (table.get("price") and is_dated(table))
    ):
        named = not is_dated(table) and any(column.shape == "text" for column in table.having(""))
        itemised = named or table.goods or table.get("category", "member", "staff", "brand", "unit", "price")
        likely = "visitors" if not itemised else "units" if is_dated(table) else "stock"
        likely = "units" if setting.hint(table, "units", "sales", "orders") else likely
        units.role = inquiry.ask_once("figures", ("units", "stock", "visitors"), likely)


def _find_quantity(table: Table, inquiry: Inquiry) -> None:
    """Before prices are simply added up: a column of small counts is likely the quantity, whatever it is called."""
    if not table.get("price") or table.get(*MEASURES, "gross") or not is_dated(table):
        return
    for column in unknown_figures(table):
        counts = set(filter(None, column.numbers))
        if len(counts) > 1 and min(counts) <= _FEW_UNITS and column.mostly(str.isdecimal, 0.9):
            column.role = "units"
            inquiry.confirm("columns")
            return


def _prefer_weight(table: Table) -> None:
    """Goods that are both counted in pieces and weighed are priced by weight."""
    units = table.get("units")
    if not units or units.is_chosen or not table.get("price") or table.amount:
        return
    for column in table.having("") if says("pieces", units.header) else ():
        if any(column.numbers) and any(meaning.group == "weight" for meaning in meanings(column.header)):
            units.role, column.role = "unused" if says("by_weight", table["price"].header) else "", "units"
            return


def _drop_repeated_target(table: Table, inquiry: Inquiry) -> None:
    """A daily report shows the month's target on every row, to be compared with the running total."""
    target, sold, dated = table.get("target"), table.get("revenue"), table.get("business_day", "date", "day")
    if not (target and sold and dated) or target.is_chosen or dated.group == "monthly":
        return
    if len(dated.distinct) > len(target.distinct) and target.total > _FAR_ABOVE * sold.total:
        target.role = "unused"
        inquiry.ask("repeated_target", [YES], column=target.header)


def _reconsider_cost(table: Table, inquiry: Inquiry) -> None:
    """As the only money, a "cost" is an expense, or in a list of receipts the cost to the customer."""
    cost = table.get("cost")
    if not cost or table.get("revenue", "gross", "price", "stock"):
        return
    if not table.get(*MEASURES) and _is_spending(table, ""):
        cost.role = "expenses"
    elif not (cost.is_chosen or table.get("profit")) and table.get("order", "member", "payment"):
        cost.role = "revenue"
        inquiry.confirm("columns")


def _is_spending(table: Table, subject: str) -> bool:
    if table.get("expenses", "units") or has_income(table) or table.stated_kind == "sales":
        return False
    if any(column.mostly(lambda text: says("outgoings", text), 1) for column in table.having("status")):
        return True
    # A repair shop sells what others spend on.
    sells = subject == "sales" or table.get("member", "order")
    return subject == "expenses" or bool(table.get("expense_type") or (expense_names(table) and not sells))


def lists_each_once(table: Table) -> bool:
    """A till sells the same things again and again. Prices of ever different goods are a catalogue."""
    goods = table.get("product_code", "product")
    if not goods or table.stated_kind == "sales" or table.get("order", "payment", "member"):
        return False
    return len(goods.distinct) >= max(_CATALOGUE, 0.9 * len(goods.values))


def is_dated(table: Table) -> bool:
    date = table.get("business_day", "date", "month", "week", "day")
    if not date or ((date.guessed or not date.group) and lists_each_once(table)):
        return False
    return date.group != "record" or table.get("order") is not None
