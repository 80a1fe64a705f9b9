"""The store, product and other names of each row."""

import re
from collections import Counter

from storelens.facts.schema import EXTRA, NUMBER
from storelens.facts.sql import literal, renamed
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.setting import UNNAMED_STORE, Setting
from storelens.ingest.namesakes import namesake
from storelens.ingest.roles import NAMES
from storelens.ingest.rows.plan import SO_FAR, Plan
from storelens.ingest.rows.spellings import respelled
from storelens.ingest.tables.cells import clean_sql
from storelens.ingest.tables.days import looks_like_day
from storelens.ingest.tables.table import Column, Table
from storelens.ingest.vocabulary import pattern, says, words


def name_of(column: Column) -> str:
    """The name of a column's value in a plan."""
    return {"order": "order_no", "extra": f"x_{column.sql}", "number": f"n_{column.sql}"}.get(column.role, column.role)


def own_columns(table: Table) -> dict[str, str]:
    """The stored name of each column that is kept under its header, and its name in a plan."""
    prefixes = {"extra": EXTRA, "number": NUMBER}
    return {prefixes[column.role] + column.header: name_of(column) for column in table.having(*prefixes)}


def add_names(plan: Plan) -> None:
    for column in plan.table.having(*NAMES, "extra"):
        text = plan.text(column)
        # A program that took ids for numbers has written 1001 as 1001.0.
        decimal = any(re.fullmatch(r"\d+\.0", value) for value in column.distinct[:50]) and column.shape == "number"
        text = rf"regexp_replace({text}, '\.0$', '')" if decimal else text
        if column.role == "member" and (
            guests := [value for value in column.distinct if value.lower() in words("guest")]
        ):
            text = f"if({text} IN ({', '.join(map(literal, guests))}), NULL, {text})"
        plan.read(**{name_of(column): text})


def add_store(plan: Plan, setting: Setting, inquiry: Inquiry) -> None:
    table = plan.table
    named = [role for role in ("store", "store_code") if (column := table.get(role)) and column.distinct]
    if named:
        plan.then(store=f"coalesce({', '.join(named)})")
        others = [name for column in table.having("other_store") for name in column.distinct]
        commonest = [name for name, _ in Counter(filter(None, table[named[0]].values)).most_common()]
        spellings = respelled(commonest, setting.stores) if named[0] == "store" else {}
        own = [name for name in table[named[0]].distinct if name not in spellings]
        plan.then(store=renamed("store", spellings))
        _merge_namesakes(plan, [*own, *spellings.values(), *others], setting, inquiry)
    elif "store" not in inquiry.given and any(store_in(row) for row in table.asides):
        text = f"concat_ws('  ', {', '.join(clean_sql(column.sql) for column in table.own_columns)})"
        heading = f"nullif(regexp_extract({text}, {literal('(?i)' + pattern('store_label'))}, 1), '')"
        above = next(filter(None, map(store_in, ([title] for title in reversed(table.titles)))), None)
        plan.then(store=f"coalesce(last_value({heading} IGNORE NULLS) {SO_FAR}, {literal(above) if above else 'NULL'})")
    else:
        plan.then(store=literal(store := _only_store(plan, setting, inquiry)))
        _merge_namesakes(plan, [store] * ("store" not in inquiry.given), setting, inquiry)


def _merge_namesakes(plan: Plan, names: list[str], setting: Setting, inquiry: Inquiry) -> None:
    """Kept apart, one store's footfall and rent would never meet its sales."""
    absent = [store for store in setting.stores if store not in names]
    found = {name: namesake(name, absent) for name in sorted(setting.new_among(names))}
    pairs = {name: known for name, known in found.items() if known and list(found.values()).count(known) == 1}
    if not pairs:
        return
    key, listed = f"namesakes:{','.join(pairs)}", [f"{name} → {known}" for name, known in pairs.items()]
    if inquiry.ask(key, ("same", "other"), pairs=listed) == "same":
        plan.then(**{name: renamed(name, pairs) for name in ("store", "other_store") if name in plan})


def store_in(cells: list[str]) -> str:
    """The store that a line such as "门店：西单店" names."""
    found = re.search(pattern("store_label"), "  ".join(filter(None, cells)), re.I)
    return found[1].strip() if found and not says("every_store", found[1]) else ""


def _only_store(plan: Plan, setting: Setting, inquiry: Inquiry) -> str:
    table, sheet = plan.table, plan.table.grid.name
    if "store" not in inquiry.given:
        if stated := next(filter(None, (store_in([title]) for title in reversed(table.titles))), ""):
            return stated
        if setting.has_siblings and (sheet in setting.stores or says("store_name", sheet)):
            return sheet
        named = setting.has_siblings and not re.search(r"\d|月", sheet) and not looks_like_day(sheet)
        likely = ("stores", "parts") if plan.kinds[0] != "purchases" else ("parts", "stores")
        if named and inquiry.ask("sheets", likely, sheet=sheet) == "stores":
            return sheet
        if len(setting.stores) < 2:
            return setting.stores[0] if setting.stores else setting.first_store
    mentioned = [store for store in setting.stores if any(store in text for text in setting.captions(table))]
    return inquiry.ask_once("store", setting.stores, max(mentioned, key=len, default="")) or UNNAMED_STORE
