"""Refunds, however the file shows them, become negative rows on their own dates."""

from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.arithmetic import differ_by
from storelens.ingest.meaning.claims import other_amounts
from storelens.ingest.rows.amounts import list_amount
from storelens.ingest.rows.figures import number_sql, product_of
from storelens.ingest.rows.plan import Plan
from storelens.ingest.tables.cells import CENT
from storelens.ingest.tables.table import Table
from storelens.ingest.vocabulary import meanings, says

_SIGNED = ("units", "cost")


def add_refunds(plan: Plan, states: set[str], cutoff_hour: int, inquiry: Inquiry) -> None:
    """Leaves `revenue` on each row, and `returned` where a sale's own row also tells of its refund."""
    returns = plan.table.get("refund_units")
    if returns and any(returns.numbers) and "units" in plan and "refund" not in plan:
        plan.then(refund=product_of("sold", "refund_units / nullif(units, 0)"))
    given = "abs(coalesce(refund, 0))" if "refund" in plan else "0"
    marked = bool(states & {"refund", "refunded"})
    plan.then(is_free=(free := _is_free(plan)))
    is_return = f"(sold < 0 AND NOT is_free) OR {_marked_return(plan, inquiry) if marked else 'false'}"
    if "units" in plan:
        is_return += f" OR CASE WHEN units < 0 THEN NOT ({_keeps_its_sign(plan)}) END"
    net = "refund" in plan and _is_net(plan, inquiry)
    if "refund" in plan and not net:
        is_return += f" OR (coalesce(sold, 0) = 0 AND {given} > 0)"
    plan.then(is_return=f"coalesce({is_return}, false)")
    amount = f"if(sold < 0, -sold, coalesce(nullif({given}, 0), sold))" if "refund" in plan else "abs(sold)"
    plan.then(
        earned=f"if(is_return, -{amount}, sold)",
        **{name: f"if(is_return, -abs({name}), {name})" for name in (*_SIGNED, "discount_amount") if name in plan},
    )
    if marked or "refund" in plan:
        whole = "if(state IN ('refund', 'refunded'), sold, 0)" if marked else "0"
        # A refund in full may include the tax and shipping, which were never revenue.
        part = f"if(state = 'refunded' AND sold > 0, least({given}, sold), {given})" if marked and not net else given
        plan.then(returned=f"if(is_return, 0, coalesce(nullif({part}, 0), {whole}, 0))")
    if net:
        restored = (
            {"units": "units + abs(coalesce(refund_units, 0))"} if "refund_units" in plan and "units" in plan else {}
        )
        plan.then(earned=f"earned + if(is_return, 0, {given})", **restored)
    if "returned" in plan or free != "false":
        plan.then(refunded="if(is_free, 0, greatest(-earned, 0))")
    if "refund_date" in plan:
        dated = _refund_moment(plan, cutoff_hour)
        plan.then(**{name: f"if(is_return, {sql}, {name})" for name, sql in dated.items() if name in plan})


def _keeps_its_sign(plan: Plan) -> str:
    """Some tills sign only the quantity of a return. Where another amount is negative, a positive one is meant."""
    others = (number_sql(plan.table, column) for column in other_amounts(plan.table))
    return " OR ".join(f"coalesce({other} < 0, false)" for other in others) or "false"


def _is_free(plan: Plan) -> str:
    """A free item may bear a share of its order's discount, which leaves it just below zero and is no return."""
    listed = plan.first_of("gross", otherwise=list_amount(plan))
    if "discount_amount" not in plan or "units" not in plan:
        return "false"
    worth = f" AND -sold < {listed} / 2" if listed else ""
    return f"coalesce(sold < 0 AND units > 0 AND -sold <= discount_amount{worth}, false)"


def refund_side(plan: Plan, cutoff_hour: int) -> dict[str, str]:
    """What differs on the negative row that follows a sale with something `returned`."""
    share = "(returned >= earned)::INTEGER"
    if "refund_units" in plan and "units" in plan:
        share = f"coalesce(abs(refund_units) / nullif(units, 0), {share})"
    side = {"revenue": "-returned", "refund": "returned", "discount": "0", "order_count": "0"}
    side |= {name: product_of(f"-{name}", share) for name in _SIGNED}
    return side | (_refund_moment(plan, cutoff_hour) if "refund_date" in plan else {})


def _refund_moment(plan: Plan, cutoff_hour: int) -> dict[str, str]:
    hours = cutoff_hour if plan.table["refund_date"].has_clock else 0
    return {"day": f"coalesce((refund_date - INTERVAL {hours} HOUR)::DATE, day)", "time": "coalesce(refund_date, time)"}


def _marked_return(plan: Plan, inquiry: Inquiry) -> str:
    """A row marked as refunded is either the refund itself, or a sale that was later given back."""
    goods = plan.first_of("product", "product_code")
    order = f"OVER (PARTITION BY store, order_no, {goods})"
    if "order_no" in plan:
        plan.then(
            has_sale=f"order_no IS NOT NULL AND bool_or(sold > 0 AND coalesce(state, '') = '') {order}",
            has_return=f"order_no IS NOT NULL AND bool_or(sold < 0) {order}",
        )
        # The refund has its own row, so the sale stands.
        plan.then(state="if(has_return AND sold > 0 AND state = 'refunded', '', state)")
    paired = plan.first_of("has_sale", otherwise="false")
    positive = f"sold > 0 AND NOT labelled AND coalesce({plan.first_of('units')}, 1) > 0"
    found = dict(
        plan.table.select(f"SELECT state, bool_or({paired}) FROM ({plan.rows()}) WHERE {positive} GROUP BY ALL")
    )
    # "Refunded" is said of a sale, where "is return" may as well be said of the refund.
    flagged = any(not says("refunded", column.header) for column in plan.table.having("refund_flag"))
    typed = "was_sold" in plan or any(column.group == "kind" for column in plan.table.having("status"))
    unpaired = [state for state in ("refund", "refunded") if found.get(state) is False]
    if "refund_rows" in inquiry.given or ("refund" in unpaired and not typed) or ("refunded" in unpaired and flagged):
        options = ("refund", "sale") if "refund" in unpaired and "refund" not in plan else ("sale", "refund")
        if inquiry.ask("refund_rows", options) == "refund":
            return "state IN ('refund', 'refunded')"
        return f"(state IN ('refund', 'refunded') AND {paired})"
    return f"(state = 'refund' OR (state = 'refunded' AND {paired}))"


def _is_net(plan: Plan, inquiry: Inquiry) -> bool:
    """Whether the refund column has been taken off the amount already."""
    table = plan.table
    refund = table.get("refund") or table["refund_units"]
    counted = refund.role == "refund_units"
    amount = table.get("revenue", "units") if counted else table.get("revenue")
    if not amount:
        return False
    if "refunds" not in inquiry.given:
        if known := inquiry.known("refunds"):
            return known == "net"
        if refund.virtual and table.get("status"):  # It was read from a status, which leaves the amount as it was.
            return False
        if any(meaning.group == "net" for meaning in meanings(amount.header)):
            return True
        others = [column for column in table.having("unused", "number", "gross") if column.shape == "number"]
        if any(differ_by(other, table["units"] if counted else amount, refund) for other in others):
            return bool(inquiry.learn("refunds", "net"))
        if not counted and any(differ_by(amount, other, refund) for other in others):
            inquiry.learn("refunds", "subtract")
            return False
        if not counted and (proven := _evidence(plan, table)):
            return proven == "net"
    return inquiry.ask("refunds", ("subtract", "net"), amount=amount.header, refund=refund.header) == "net"


def _evidence(plan: Plan, table: Table) -> str:
    if others := other_amounts(table):
        plan.read(other_amount=number_sql(table, others[0]))
    priced = list_amount(plan) or plan.first_of("other_amount")
    listed = f"({plan.first_of('gross', otherwise=priced)})::DOUBLE - coalesce({plan.first_of('discount_amount')}, 0)"
    [(count, net, gross, equal, short, nothing)] = table.select(f"""
        SELECT count(*), count(*) FILTER (abs({listed} - abs(refund) - sold) < {CENT}),
               count(*) FILTER (abs({listed} - sold) < {CENT}), count(*) FILTER (sold = abs(refund)),
               count(*) FILTER (sold > 0 AND sold < abs(refund)), count(*) FILTER (coalesce(sold, 0) = 0)
        FROM ({plan.rows()}) WHERE refund != 0 AND coalesce(sold, 0) >= 0 AND NOT labelled""")
    if bool(net) != bool(gross):
        return "net" if net else "subtract"
    # A refund of the whole amount could not have been taken off it already.
    # Nor is it taken off what the header says that the customer paid.
    paid = says("customer_paid", table["revenue"].header)
    return "subtract" if not count or ((equal or paid) and not short and not nothing) else ""
