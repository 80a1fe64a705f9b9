"""Guesses at columns whose headers say nothing known. A guess at a figure is always put to the user."""

import re
from itertools import combinations, groupby

from storelens.facts.sql import literal
from storelens.ingest.choices import YES, Inquiry
from storelens.ingest.meaning.arithmetic import follows_product, grows_with, multiply_to
from storelens.ingest.meaning.claims import unknown_figures
from storelens.ingest.meaning.completing import BY_VALUES, complete, has_cents
from storelens.ingest.meaning.scoring import Score
from storelens.ingest.roles import DATES, FIGURES, MEASURES
from storelens.ingest.tables.table import Column, Table, is_moment
from storelens.ingest.vocabulary import pattern, says
from storelens.jobs import Job
from storelens.llm.model import ModelError, ModelSource
from storelens.llm.prompt import PromptSection, build_prompt
from storelens_resources import read_text

_OFFERED = ("date", "order", "store", "product", "category", "price", "cost", *MEASURES, "unused")
_MOST_COLUMNS = 40
_FEWEST_ORDERS, _LONGEST_ORDER = 10, 20
_MOST_FACTORS = 8
_PROMPT_TOKENS = 2500


def find_date(table: Table) -> None:
    """A column of dates is the date, whatever it is called."""
    dates = [column for column in table.having("", "refund_date", "end_date", "time") if _holds_dates(column)]
    if dates and not table.get("business_day", "date", "month"):
        dates[0].role, dates[0].guessed = "date", len(dates) > 1
        dates[0].group = "record" if says("not_the_sale_date", dates[0].header) else dates[0].group


def find_other_date(table: Table) -> None:
    """For want of the day of a sale, that of its shipping or the like is proposed."""
    dates = [column for column in table.having("unused") if not column.is_chosen and column.mostly(is_moment, 0.9)]
    named = [column for column in dates if says("hints_at_date", column.header)]
    if named and all(column.group == "monthly" for column in table.having(*DATES, "day")):
        for month in table.having("date"):
            month.role = "month"
        named[0].role, named[0].group = "date", BY_VALUES


def _holds_dates(column: Column) -> bool:
    """Of numbers, only those like 20261001, and not under a header for ids. 1-2 is as likely a shelf."""
    compact = column.mostly(lambda text: re.fullmatch(r"20\d{6}", text) and is_moment(text), 1)
    shelf = not column.header.startswith("#") and column.mostly(lambda text: re.fullmatch(r"\d\d?-\d\d?", text))
    return (column.shape == "date" and not shelf) or (compact and not says("id", column.header))


def find_order(table: Table) -> None:
    """An id whose values come in short runs, each at one moment and of different goods, numbers the orders."""
    dated, goods = table.get("date", "business_day"), table.goods
    if table.get("order", "orders", "stock") or not dated or not goods:
        return
    for column in (each for each in table.having("", "unused") if each.guessed or not each.role):
        runs = sum(1 for _ in groupby(column.values))
        moments, lines = (len(set(zip(column.values, each.values, strict=True))) for each in (dated, goods))
        numbered = says("id", column.header) and runs == moments == len(column.distinct) > len(set(dated.days))
        if numbered and max(_FEWEST_ORDERS, lines / _LONGEST_ORDER) < runs < lines:
            column.role, column.guessed = "order", True
            return


def find_amount(table: Table, inquiry: Inquiry) -> None:
    """With no known amount, it is about the product of two other columns, or grows with the quantity sold."""
    if table.get("revenue", "gross", "stock"):
        return
    units, goods = table.get("units"), table.goods
    unknown = unknown_figures(table)[:_MOST_FACTORS]
    if price := table.get("price"):
        if near := next((column for column in unknown if units and follows_product(price, units, column)), None):
            near.role, near.group = "revenue", BY_VALUES
        return
    pairs = [(units, price) for price in unknown] if units else [_count_first(*two) for two in combinations(unknown, 2)]
    found = [{"units": n, "price": each, "revenue": c} for n, each in pairs for c in unknown if multiply_to(each, n, c)]
    found += [{"revenue": column} for column in unknown if units and goods and grows_with(column, units, goods)]
    for role, column in found[0].items() if found else ():
        column.role, column.guessed = role, False
        inquiry.confirm("columns")


def find_refunds_in_statuses(table: Table) -> None:
    """WeChat's bill has no column for them, and writes 已退款(￥3.00)."""
    for column in table.having("status"):
        if not table.get("refund") and any(says("refunded_amount", value) for value in column.distinct):
            amount = f"nullif(regexp_extract({column.sql}, {literal(pattern('refunded_amount'))}, 1), '')"
            table.add(("已退款", "refund", amount))
            table.resample()


def _count_first(*factors: Column) -> tuple[Column, Column]:
    """Of a count and a price, the count is in whole numbers, or else the smaller."""
    count, price = sorted(factors, key=lambda c: (has_cents(c), c.total))
    return count, price


def propose(table: Table, score: Score, models: ModelSource, inquiry: Inquiry, job: Job) -> None:
    unknown = [column for column in table.having("") if column.distinct][:_MOST_COLUMNS]
    if not any(column.shape == "number" and not says("id", column.header) for column in unknown):
        _count_lines(table, inquiry)
        return
    for column, role in _from_model(unknown, models, job):
        if role in _OFFERED and not table.get(role) and _suits(column, role):
            column.role, column.guessed, column.group = role, True, "chosen"
    if score.kind == "sales" and (table.dated or score.total) and not table.get(*MEASURES):
        _propose_sales(table)


def _propose_sales(table: Table) -> None:
    """Whole numbers beside goods are likelier their quantity than money."""
    if not complete(table, "sales"):
        return
    figure, names = table["revenue"], [column for column in table.having("") if column.shape == "text"]
    if not has_cents(figure) and (table.goods or (names and not table.dated)):
        figure.role = "units"


def _count_lines(table: Table, inquiry: Inquiry) -> None:
    """Some tills write a row for each item scanned, and no figure at all."""
    goods = table.goods
    if table.get("order", "member") and goods and not table.get(*FIGURES):
        table.add(("", "units", f"if({goods.sql} IS NULL, NULL, '1')"))
        table.resample()
        inquiry.ask("one_each", [YES])


def _suits(column: Column, role: str) -> bool:
    return column.mostly(is_moment) if role in DATES else role not in FIGURES or column.shape == "number"


def _from_model(columns: list[Column], models: ModelSource, job: Job) -> list[tuple[Column, str]]:
    if not (model := models.chat()):
        return []
    lines = [f"{column.sql}: {column.header} ({_described(column)})" for column in columns]
    request = read_text("prompts/columns.md").format(roles=", ".join(_OFFERED))
    properties = {column.sql: {"enum": list(_OFFERED)} for column in columns}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    try:
        reply = model.structured(
            build_prompt([PromptSection("Columns", lines)], request, _PROMPT_TOKENS), schema, job, 500
        )
    except ModelError:
        return []
    found = [(column, str(reply.get(column.sql))) for column in columns]
    return found if any(role in MEASURES and _suits(column, role) for column, role in found) else []


def _described(column: Column) -> str:
    """What the values are like. The values themselves stay out of the prompt."""
    numbers = [number for number in column.numbers if number is not None]
    if column.shape != "number":
        return f"{column.shape}, {len(column.distinct)} different in {len(column.values)} rows"
    kind = "whole numbers" if all(number.is_integer() for number in numbers) else "decimals"
    return f"{kind} of up to {len(str(int(max(map(abs, numbers)))))} digits"
