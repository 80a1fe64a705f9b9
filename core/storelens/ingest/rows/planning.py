"""Put together the plan for an understood table."""

from storelens.facts.schema import COLUMNS, DATED, REQUIRED, Kind, amount_of
from storelens.facts.sql import literal
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.roles import measure_roles
from storelens.ingest.rows.amounts import add_amounts
from storelens.ingest.rows.bills import add_payment_bill, add_platform_bill
from storelens.ingest.rows.currencies import keep_one_currency
from storelens.ingest.rows.dating import add_dates, derive_day
from storelens.ingest.rows.figures import add_figures, choose_decimal_mark, choose_scales
from storelens.ingest.rows.gaps import fill_gaps
from storelens.ingest.rows.goods import add_goods, add_recipes
from storelens.ingest.rows.labelling import mark_labelled, mark_order_headings, mark_summing
from storelens.ingest.rows.naming import add_names, add_store, name_of
from storelens.ingest.rows.plan import Fault, Plan
from storelens.ingest.rows.ratings import add_stars
from storelens.ingest.rows.refunds import add_refunds
from storelens.ingest.rows.repeats import count_once
from storelens.ingest.rows.shifts import add_shifts
from storelens.ingest.rows.statuses import add_state
from storelens.ingest.rows.units import add_units
from storelens.ingest.rows.wallets import add_wallet_state, direction_column
from storelens.ingest.rows.weights import keep_each_products_unit, one_unit
from storelens.ingest.tables.cells import clean_sql
from storelens.ingest.tables.table import Column, Table

_USUALLY = 0.6
_TELLING = (("product", "product_code"), ("order",), ("expense_type",), ("category",), ("time",), ("store",))
_LESS_TELLING = (("city", "region", "staff", "member", "channel", "brand", "extra"),)
_OF_GOODS: tuple[Kind, ...] = ("purchases", "waste", "transfers")
# In these, a row may lack a product or a number and still be no subtotal.
_OFTEN_BARE: tuple[Kind, ...] = ("bills", "shifts", "reviews", "recipes")


def make_plan(table: Table, kinds: list[Kind], hasty: bool, setting: Setting, inquiry: Inquiry) -> Plan:
    plan, kind = Plan(table, kinds, hasty and not table.asides), kinds[0]
    choose_decimal_mark(table, inquiry)
    if kind in DATED:
        add_dates(plan, setting, inquiry)
    add_names(plan)
    choose_scales(table, setting, inquiry)
    add_figures(plan, inquiry)
    mark_labelled(plan)
    states = _add_states(plan, setting, inquiry)
    fill_gaps(plan)
    mark_order_headings(plan)
    mark_summing(plan)
    if kind in DATED:
        derive_day(plan, setting.cutoff_hour)
    if "store" in COLUMNS[kind]:
        add_store(plan, setting, inquiry)
    if "products" in kinds and "product_code" in plan:
        plan.then(product=f"coalesce({plan.first_of('product')}, product_code)")
    if kind in DATED:
        keep_one_currency(plan, setting, inquiry)
        count_once(plan, inquiry)
    if "spec" in COLUMNS[kind]:
        add_units(plan)
    _add_measures(plan, states, setting, inquiry)
    _mark_uncounted(plan, states)
    _judge(plan)
    return plan


def _add_states(plan: Plan, setting: Setting, inquiry: Inquiry) -> set[str]:
    if setting.payment and plan.kinds[0] == "sales" and (direction := direction_column(plan)):
        return add_wallet_state(plan, direction, inquiry)
    return add_state(plan, inquiry) if plan.kinds[0] in ("sales", *_OF_GOODS) else set()


def _add_measures(plan: Plan, states: set[str], setting: Setting, inquiry: Inquiry) -> None:
    match plan.kinds[0]:
        case "sales":
            before, after = one_unit(plan, inquiry)
            plan.then(**before)
            add_amounts(plan, inquiry)
            plan.then(**after)
            keep_each_products_unit(plan, setting)
            add_refunds(plan, states, setting.cutoff_hour, inquiry)
            if setting.payment and "payment" not in plan:
                plan.then(payment=literal(setting.payment))
            if "bills" in plan.kinds:
                add_payment_bill(plan, setting, inquiry)
        case "purchases" | "waste" | "transfers":
            add_goods(plan, states, inquiry)
        case "bills":
            add_platform_bill(plan, setting, inquiry)
        case "shifts":
            add_shifts(plan, setting, inquiry)
        case "reviews":
            add_stars(plan, inquiry)
        case "recipes":
            add_recipes(plan)


def _mark_uncounted(plan: Plan, states: set[str]) -> None:
    marks = ["state = 'void'"] if "void" in states else []
    if marks := marks + (["excluded"] if "excluded" in plan else []):
        plan.then(voided=f"coalesce({' OR '.join(marks)}, false)")
        # An unpaid order has no date of payment, and is no loss.
        plan.faults.insert(0, Fault("voided AND day IS NULL", "other_kind", plan.table.columns[0]))
    if states & {"top_up", "spending"}:
        plan.leave_out("state IN ('top_up', 'spending')", "no_sale" if plan.kinds[0] == "sales" else "other_rows")


def _judge(plan: Plan) -> None:
    """`fault` numbers the reason why a row cannot be read. A `suspect` one can, but may be a total."""
    table, amount = plan.table, plan.amount_column
    if table.grid.delimiter and table.header_cells:
        beyond = table.own_columns[max(map(len, table.header_cells)) :]
        plan.faults[:0] = [Fault(f"{clean_sql(column.sql)} IS NOT NULL", "extra_cells", column) for column in beyond]
    measure = amount or table.get(
        *measure_roles(plan.kinds[0]), "ends_at", *(["price"] if plan.kinds[0] in _OF_GOODS else [])
    )
    plan.faults += _lacking_amount(plan, measure) if measure else _lacking_name(plan)
    plan.faults += plan.watched
    cases = " ".join(f"WHEN {fault.condition} THEN {index}" for index, fault in enumerate(plan.faults))
    suspect = " OR ".join(["labelled", "maybe_total", *_bare(plan)])
    plan.then(fault=f"CASE {cases} END", suspect=suspect, stated=amount.role if amount else "NULL::INTEGER")


def _lacking_amount(plan: Plan, amount: Column) -> list[Fault]:
    values = [name for name in measure_roles(plan.kinds[0]) if name in plan]
    if plan.kinds[0] == "sales":
        values = ["earned" if plan.table.get("revenue", "gross", "price") else amount.role]
    lacking = " AND ".join(
        [*(f"{name} IS NULL" for name in values), f"NOT {plan.first_of('voided', otherwise='false')}"]
    )
    others = [f"{amount_of(kind)} IS NOT NULL" for kind in plan.kinds[1:] if kind in DATED]
    return [
        *(Fault(f"{lacking} AND {other}", "other_kind", amount) for other in others),
        Fault(lacking, "no_amount", amount),
    ]


def _lacking_name(plan: Plan) -> list[Fault]:
    [name] = REQUIRED[plan.kinds[0]]
    cells = ", ".join(clean_sql(column.sql) for column in plan.table.own_columns)
    # A line such as 统计：37 under the list names none of its members.
    remark = f"(regexp_matches({name}, '[:：]') AND concat({cells}) = {name})"
    return [
        Fault(f"{name} IS NULL OR {remark}", "no_name", column) for column in plan.table.having(name, f"{name}_code")
    ]


def _bare(plan: Plan) -> list[str]:
    """Conditions for a row that lacks what the others have, as a subtotal does."""
    table = plan.table
    for roles in _TELLING + (() if table.grid.is_large else _LESS_TELLING):
        columns = [
            c for c in table.having(*roles) if sum(map(bool, c.values)) >= _USUALLY * len(c.values) and not c.virtual
        ]
        if columns and plan.kinds[0] not in _OFTEN_BARE:
            names = [name_of(column) for column in columns]
            return [f"coalesce({', '.join(names)}) IS NULL"]
    return []
