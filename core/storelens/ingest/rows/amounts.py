"""What each line of a sale brought in, before refunds: `sold`."""

from itertools import pairwise

from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.arithmetic import adds_up_by_order, growth_steps
from storelens.ingest.meaning.claims import other_amounts
from storelens.ingest.rows.discounts import discounted, is_before_discount, is_rate
from storelens.ingest.rows.figures import number_sql, product_of, weight_factor
from storelens.ingest.rows.plan import Plan
from storelens.ingest.tables.cells import CENT
from storelens.ingest.tables.table import Column, Table
from storelens.ingest.vocabulary import says

# This many rows or orders that all agree leave no doubt.
_PROOF = 5
# This many in the sample spare a pass over the whole file.
_SAMPLE_PROOF = 20
_NEARLY_ALL = 0.97
_MOSTLY = 0.7
_SAME, _ROUGHLY = 0.001, 0.2


def list_amount(plan: Plan) -> str:
    """Price × quantity. Empty where there is no price."""
    return product_of("price", plan.first_of("units", otherwise="1")) if "price" in plan else ""


def add_amounts(plan: Plan, inquiry: Inquiry) -> None:
    table = plan.table
    if "offer_price" in plan and "price" in plan:
        plan.then(price="coalesce(nullif(offer_price, 0), price)")
    stated = table.amount
    scope = _scope(plan, stated, inquiry) if stated else "line"
    if stated and scope == "order":
        _share_out(plan, stated, inquiry)
    elif stated and (scope == "line" or "units" not in plan):
        plan.then(sold=discounted(plan, stated.role, inquiry) if is_before_discount(table, stated) else stated.role)
    elif price := stated or table.get("price"):
        each = "units" in plan and (price is stated or not _is_for_the_line(plan, price, "amounts", inquiry))
        listed = product_of(price.role, "units", *weight_factor(price, table["units"])) if each else price.role
        plan.then(sold=listed if price.group == "paid" else discounted(plan, listed, inquiry))
    else:
        plan.then(sold="0" if "refund" in plan else "NULL::DECIMAL(18, 6)")
    if "expenses" in plan and "state" in plan and "expenses" not in plan.kinds:
        # A statement of account has its refunds among the money going out.
        plan.then(sold="if(state = 'refund' AND coalesce(sold, 0) = 0, -abs(expenses), sold)")
    _add_cost(plan, inquiry)
    if "discount" in plan:
        plan.then(discount_amount="NULL" if is_rate(table["discount"]) else "abs(discount)")


def _scope(plan: Plan, amount: Column, inquiry: Inquiry) -> str:
    """Whether the amount is that of its line, of one unit, or of the whole order."""
    options = ["line", "unit", "order"]
    if "amounts" in inquiry.given:
        return inquiry.ask("amounts", options, column=amount.header)
    for scope, (agree, differ) in (("order", _repeats(plan, amount)), ("unit", _per_unit(plan, amount))):
        # That an amount does not grow with the quantity is no proof against a header that names it as the line's.
        credible = scope == "order" or amount.group in ("vague", "chosen") or "price" in amount.header.lower()
        if credible and _proves(agree, differ) and inquiry.known("amounts") != "line":
            inquiry.note(f"amount_{scope}", column=amount.header)
            return inquiry.learn("amounts", scope)
        if agree > differ:
            likely = "line" if scope == "unit" and agree < _PROOF and says("of_the_line", amount.header) else scope
            return inquiry.ask("amounts", sorted(options, key=lambda option: option != likely), column=amount.header)
        if differ >= _PROOF and inquiry.known("amounts") == scope:
            return inquiry.learn("amounts", "line")
    return inquiry.known("amounts") or "line"


def _proves(agree: int, differ: int) -> bool:
    return agree >= _PROOF and agree >= _NEARLY_ALL * (agree + differ)


def _repeats(plan: Plan, amount: Column) -> tuple[int, int]:
    """Orders of several products or payments that show one amount on all lines, and those that show several."""
    goods = plan.first_of("product", "product_code", "category", "payment", otherwise="")
    if not goods or not plan.order_key or _varies(plan.table, amount, _SAMPLE_PROOF):
        return 0, 0
    own = f"coalesce(bool_and(abs({amount.role} - ({list_amount(plan) or 'NULL'})::DOUBLE) < {CENT}), false)"
    orders = f"""
        SELECT count(DISTINCT {amount.role}) = 1 AS same, max({amount.role}) AS amount, {own} AS priced
        FROM ({plan.rows()})
        WHERE coalesce({amount.role}, 1) > 0 AND NOT labelled AND {plan.order_key.split()[-1]} IS NOT NULL
        GROUP BY {plan.order_key} HAVING count(DISTINCT {goods}) > 1 AND count({amount.role}) > 0"""
    counts = "count(*) FILTER (same AND NOT priced), count(*) FILTER (NOT same), count(DISTINCT amount)"
    [(agree, differ, amounts)] = plan.table.select(f"SELECT {counts} FROM ({orders})")
    # A shop where everything costs the same proves nothing.
    return (agree if amounts > 2 else min(agree, _PROOF - 1)), differ


def _varies(table: Table, amount: Column, fewest: int = 0) -> bool:
    """Whether the amount mostly differs between the sampled lines of one order."""
    key = table.get("order", "time", "date")
    rows = list(zip(key.values, amount.numbers, strict=True)) if key else []
    pairs = [(a[1], b[1]) for a, b in pairwise(rows) if a[0] == b[0] and a[1] and b[1]]
    return sum(a != b and min(a, b) > 0 for a, b in pairs) > max(len(pairs) / 3, fewest)


def _per_unit(plan: Plan, column: Column) -> tuple[int, int]:
    """Lines of several units whose figure is that of one unit of the product, and those where it grows."""
    steps = growth_steps(column, plan.table.get("units"), plan.table.goods)
    return sum(abs(growth - 1) < _SAME for _, growth in steps), sum(growth > more**0.5 for more, growth in steps)


def _is_for_the_line(plan: Plan, column: Column, key: str, inquiry: Inquiry) -> bool:
    """Whether a figure headed as that of one unit is the whole line's. Only exact multiples settle it unasked."""
    table, options = plan.table, ("line", "unit")
    if key in inquiry.given:
        return inquiry.ask(key, options, column=column.header) == "line"
    steps = growth_steps(column, table.get("units"), table.goods)
    if not steps:  # The prices of a category, or of unnamed goods, differ anyway, so only an exact multiple is a sign.
        alike = table.get("category") or (None if table.goods else Column("", "", values=[""] * len(column.values)))
        found = growth_steps(column, table.get("units"), alike)
        steps = [(more, more if abs(growth - more) < _SAME else 1) for more, growth in found]
    exact, near = (sum(abs(growth / more - 1) < slack for more, growth in steps) for slack in (_SAME, _ROUGHLY))
    if not column.is_chosen and _proves(exact, len(steps) - exact):
        inquiry.note("amount_line", column=column.header)
        return bool(inquiry.learn(key, "line"))
    if not column.is_chosen and near >= max(_PROOF, _MOSTLY * len(steps)):
        return inquiry.ask(key, options, column=column.header) == "line"
    return inquiry.known(key) == "line" and 2 * near >= len(steps)


def _share_out(plan: Plan, total: Column, inquiry: Inquiry) -> None:
    """Divide an order's amount among its lines by their prices. With no prices, it stays with the order as a whole."""
    key = plan.order_key or "row"
    # Two orders may share a minute, and an order its number with its refund. Their totals tell them apart.
    plan.then(order_total=f"last_value({total.role} IGNORE NULLS) OVER (PARTITION BY {key} ORDER BY row)")
    order = f"OVER (PARTITION BY {key}, order_total)"
    weight = _weight(plan, total)
    excluded = plan.first_of("excluded", otherwise="false")
    first = f"(row = min(row) FILTER (NOT {excluded}) {order})::INTEGER"
    if weight:
        weight = f"if({excluded}, 0, {weight})"
        plan.then(share=f"coalesce(coalesce({weight}, 0)::DOUBLE / nullif(sum({weight}) {order}, 0), {first})")
    else:
        plan.then(share=first, unpriced="true")
        inquiry.note("unpriced")
    whole = [name for name in ("refund", "discount") if name in plan]
    plan.then(
        sold=product_of("order_total", "share"),
        **{
            n: f"if(min({n}) {order} = max({n}) {order}, {product_of(f'max({n}) {order}', 'share')}, {n})"
            for n in whole
        },
    )
    if total.role == "gross" and is_before_discount(plan.table, total):
        plan.then(sold=discounted(plan, "sold", inquiry))


def _weight(plan: Plan, total: Column) -> str:
    """What an order's amount is shared by: best the lines' own amounts, else their prices."""
    table = plan.table
    line = next((c for c in table.having("unused", "number", "gross") if adds_up_by_order(table, c, total)), None)
    line = line or next((c for c in table.having("gross") if c is not total and _varies(table, c)), None)
    if not line and "price" not in plan:
        line = next((c for c in other_amounts(table) if _varies(table, c)), None)
    if line:
        plan.read(weight=number_sql(table, line))
    return "weight" if line else list_amount(plan)


def _add_cost(plan: Plan, inquiry: Inquiry) -> None:
    if cost := plan.table.get("cost"):
        flat, growing = _per_unit(plan, cost)
        options = ("unit", "line")
        if "costs" in inquiry.given or (growing < flat and not _proves(flat, growing)):
            scope = inquiry.ask("costs", options, column=cost.header)
        else:
            scope = inquiry.learn("costs", options[flat <= growing]) if flat or growing else inquiry.known("costs")
        if scope == "unit" and "units" in plan:
            plan.then(cost=product_of("cost", "units"))
    elif "unit_cost" in plan and "units" in plan:
        whole = _is_for_the_line(plan, plan.table["unit_cost"], "costs", inquiry)
        plan.then(cost="unit_cost" if whole else product_of("unit_cost", "units"))
    elif "profit" in plan:
        plan.then(cost="sold - profit")
