"""Tables with one column a month, hour, product or expense become one row for each."""

import re
from datetime import date, timedelta
from itertools import groupby

from storelens.dates.period import add_months
from storelens.facts.sql import literal
from storelens.ingest.choices import Inquiry
from storelens.ingest.meaning.claims import could_be_figures, holds_ids
from storelens.ingest.meaning.labels import expense_names, measures_in_rows, named_measure
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.meaning.takings import split_takings
from storelens.ingest.roles import FIGURES, MEASURES
from storelens.ingest.tables.cells import clean_sql
from storelens.ingest.tables.days import DOTTED, days_in, looks_like_day, parse_day
from storelens.ingest.tables.table import Column, Table, is_clock, is_moment
from storelens.ingest.vocabulary import is_total, says, split_ending

HEADS = ("product", "store", "category", "payment", "channel", "staff", "expense_type")

_SUBJECTS = {
    "targets": "target", "expenses": "expenses", "traffic": "visitors", "stock": "stock", "units": "units",
    "sales": "revenue",
}  # fmt: skip
# Counts that may stand beside the spread figures, and belong to none of them.
_OF_THE_ROW = ("orders", "visitors")
# This many different sums are no chance.
_BEYOND_CHANCE = 3
_FEWEST_DAYS = 3
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun", "周一", "周二", "周三", "周四", "周五", "周六", "周日")
_TELLING = {"expense_type": "expense", "payment": "tender", "store": "store_name", "channel": "outlet"}
_PERIOD = re.compile(
    r"(?:\d{2,4}\s*年\s*)?\w{1,2}月份?|\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\b[a-z]{3,9}(?:[ -]\d{2,4})?\b", re.I
)

# The columns under each label, by what they measure. The measure is empty where the header does not say.
Spread = dict[str, dict[str, Column]]


def unfold(table: Table, setting: Setting, inquiry: Inquiry) -> None:
    free = [c for c in table.columns if c.shape in ("number", "empty") and (c.role in ("", "spread") or c.guessed)]
    dated = table.get("business_day", "date", "month", "week")
    if table.stated_kind in ("stores", "products") or (dated and dated.group == "record" and table.get("store_code")):
        return
    if not dated and (spread := _by_period(free)) and not _beside_a_count(table, spread):
        _melt(table, spread, "day" if all(map(_is_day_number, spread)) else "date", setting, inquiry)
    elif len(hours := [column for column in free if is_clock(column.header)]) > 2:
        _melt(table, {column.header: {"": column} for column in hours}, "time", setting, inquiry)
    elif dated and (spread := _by_name(table, free)):
        _melt(table, spread, _heads(table, list(spread), "channel", setting, inquiry), setting, inquiry)
    elif places := _place_columns(table, free, setting):
        _unfold_places(table, places, setting, inquiry)
    elif members := _member_columns(table, free, setting) or split_takings(table, free, inquiry):
        heads = _heads(table, [column.header for column in members], "product", setting, inquiry)
        if heads == "expense_type" or dated:
            _melt(table, {column.header: {"": column} for column in members}, heads, setting, inquiry)


def rota_columns(columns: list[Column]) -> list[Column]:
    """Those headed by a date, a day of the month or a day of the week."""
    days = [column for column in columns if _rota_day(column.header)]
    return days if len(days) >= _FEWEST_DAYS else []


def unfold_rota(table: Table, inquiry: Inquiry) -> None:
    """A row for each person and a column for each day become a row for each shift."""
    columns = table.having("spread")
    labels = [_rota_day(column.header) for column in columns]
    if all(label in _WEEKDAYS for label in labels):
        answer = inquiry.ask_once("date", (), "", "week")
        day = found.first if (found := parse_day(answer)) else date.today()
        labels = [str(day + timedelta(_WEEKDAYS.index(label) % 7 - day.weekday())) for label in labels]
    elif all(label.isdecimal() for label in labels) and labels != sorted(labels, key=int):
        labels = _across_months(table, labels, inquiry)
    table.add(
        ("", "day" if all(map(_is_day_number, labels)) else "date", f"unnest([{', '.join(map(literal, labels))}])"),
        ("", "shift", f"unnest([{', '.join(column.sql for column in columns)}]::VARCHAR[])"),
    )
    for column in table.having("shift", "labour_hours", "labour_cost"):  # A row's own sums are of all its days.
        column.role = column.role if column.virtual else "unused"
    # A line such as 排班人：小王 under the rota names no one's shifts.
    named = (
        f"{clean_sql(table['shift'].sql)} IS NOT NULL AND NOT regexp_matches({clean_sql(table['staff'].sql)}, '[:：]')"
    )
    table.source, table.melted = f"FROM ({table.source}) WHERE {named}", True
    table.resample()


def _across_months(table: Table, numbers: list[str], inquiry: Inquiry) -> list[str]:
    """The dates of a rota that runs from the 21st to the 20th."""
    stated = next((day for title in table.titles for day in days_in(title)), None)
    found = stated or parse_day(inquiry.ask_once("date", (), ""))
    month = (found.first if found else date.today()).replace(day=1)
    return [f"{add_months(month, int(int(number) < int(numbers[0]))):%Y-%m}-{number:0>2}" for number in numbers]


def _rota_day(header: str) -> str:
    weekday = re.sub("星期|礼拜", "周", header).replace("天", "日").lower()
    if weekday in _WEEKDAYS or (re.fullmatch(r"[a-z]+day", weekday) and weekday[:3] in _WEEKDAYS):
        return weekday[:3]
    label, rest = split_period(re.sub(rf"^{DOTTED}$", r"\1月\2日", header))
    day = parse_day(label, "mdy") or parse_day(label)
    return (
        label
        if not is_total(rest) and (_is_day_number(label) or is_moment(label)) and (not day or day.grain == "day")
        else ""
    )


def _by_period(columns: list[Column]) -> Spread:
    spread: Spread = {}
    for column in columns:
        if says("derived", column.header):
            continue
        label, rest = split_period(column.header.replace("_", " "))
        if label and not is_total(rest):
            spread.setdefault(label, {})[rest] = column
    if list(spread) == [str(month) for month in range(1, 13)]:
        return {f"{label}月": parts for label, parts in spread.items()}
    if len(spread) == 1 and all(
        rest and named_measure(rest) == "unused" for parts in spread.values() for rest in parts
    ):
        return {}  # 8月进价 is an attribute with a month in its name.
    return spread if len(spread) > (5 if all(map(_is_day_number, spread)) else 0) else {}


def _beside_a_count(table: Table, spread: Spread) -> bool:
    """A stock list may go on with each month's sales, and is still one count."""
    parts = [column for columns in spread.values() for column in columns.values()]
    return any(not column.guessed and column not in parts for column in table.having("stock"))


def split_period(header: str) -> tuple[str, str]:
    """A header's period, and the rest of it."""
    if is_moment(header) or _is_day_number(header):
        return header, ""
    found = next((match for match in _PERIOD.finditer(header) if looks_like_day(match[0])), None)
    if not found:
        rest, _, last = header.rpartition(" ")
        return (last, rest) if looks_like_day(last) else ("", "")
    rest = header.replace(found[0], "").strip(" -_")
    return (f"{found[0]} {rest}", "") if re.fullmatch(r"\d{4}年?", rest) else (found[0], rest)


def _is_day_number(header: str) -> bool:
    return re.fullmatch(r"([1-9]|[0-3]\d)[日号]?", header) is not None


def _by_name(table: Table, free: list[Column]) -> Spread:
    """Such as 堂食销售额 and 外卖销售额, or each store's revenue and orders, with no other figure than their total."""
    spread: Spread = {}
    for column in free:
        name, measure = split_ending(column.header)
        if measure and named_measure(measure) != "unused" and not (is_total(name) or says("derived", name)):
            spread.setdefault(name, {})[measure] = column
    spread = {name: parts for name, parts in spread.items() if "revenue" in map(named_measure, parts)}
    others = [column for column in table.having("order", "product", *FIGURES) if column not in free]
    takings = [c for parts in spread.values() for name, c in parts.items() if named_measure(name) == "revenue"]
    return spread if len(spread) > 1 and all(is_total(c.header) and _adds_up(takings, c) for c in others) else {}


def _member_columns(table: Table, free: list[Column], setting: Setting) -> list[Column]:
    """Figures under headers that are names, in a table with no figure of its own but their total."""
    beside = _OF_THE_ROW if setting.hint(table, "traffic", "sales") == "sales" else ("orders",)
    own = [column for column in table.having(*FIGURES) if not column.guessed and column.role not in beside]
    members = [c for c in free if not (is_total(c.header) or c.header.startswith("#") or says("derived", c.header))]
    members = [column for column in members if not (says("numbering", column.header) or holds_ids(column))]
    members = _longest_run(table, members)
    if table.get("order", "product") or sum(column.shape == "number" for column in members) < 2:
        return []
    names = [column.header for column in members]
    spent = _share(names, "expense")
    if any(column.role in FIGURES and column.group != "vague" for column in members) and not spent:
        return []
    dated = table.dated
    repeated = dated and len(dated.distinct) < 0.9 * len(dated.values) and not table.get("store", "store_code", "time")
    if repeated and not (spent or _share(names, "tender")):
        return []
    totals = all(is_total(column.header) or (column.role == "expenses" and spent) for column in own)
    return members if totals and all(_adds_up(members, column) for column in own) else []


def _place_columns(table: Table, free: list[Column], setting: Setting) -> list[Column]:
    """A row for each product may have a figure for each store or size, and none of its own but their total."""
    places = [c for c in free if not (is_total(c.header) or c.header.startswith("#") or says("derived", c.header))]
    places = [
        c for c in places if not says("id", c.header) and (c.shape == "empty" or could_be_figures(c) or c.guessed)
    ]
    names = [column.header for column in places]
    if not table.goods or table.get("order") or sum(column.shape == "number" for column in places) < 2:
        return []
    told = _share(names, "store_name") or _share(names, "size") or names[0] in setting.stores or _ending(names)
    subject = table.stated_kind == "stock" or setting.hint(table, "stock", "units", "sales")
    hinted = subject and len(places) > 2 and all(column in places for column in table.having("store", "store_code"))
    if not (told or (hinted and not any(column.role in FIGURES for column in places))):
        return []
    own = (c for c in table.having(*MEASURES, "gross") if c not in places)
    return places if all(_adds_up(places, column) for column in own) else []


def _unfold_places(table: Table, places: list[Column], setting: Setting, inquiry: Inquiry) -> None:
    """A total under a known header, such as 库存, says what its parts are."""
    total = next((c for c in table.having(*MEASURES) if c not in places and c.group != "vague"), None)
    names = [column.header for column in places]
    if _share(names, "size"):
        if not total:
            _melt(table, {column.header: {"": column} for column in places}, "spec", setting, inquiry)
        return
    ending = _ending(names)
    spread = {c.header.removesuffix(ending).strip(): {total.header if total else ending: c} for c in places}
    _melt(table, spread, _heads(table, names, "store", setting, inquiry), setting, inquiry)
    if total:
        total.role = "unused"


def _ending(names: list[str]) -> str:
    """The measure in which all of 北京销量, 上海销量 and 广州销量 end."""
    ending, *others = {split_ending(name)[1] for name in names}
    return ending if len(names) > 2 and not others and named_measure(ending) in MEASURES else ""


def _longest_run(table: Table, columns: list[Column]) -> list[Column]:
    """A lone figure beyond a column of text, such as the temperature after the weather, is not one of the rest."""
    runs = groupby(table.columns, lambda column: column.shape == "text")
    longest = max(([column for column in run if column in columns] for _, run in runs), key=len)
    return longest if len(longest) > 3 and len(columns) == len(longest) + 1 else columns


def _adds_up(members: list[Column], total: Column) -> bool:
    rows = zip(total.numbers, *(column.numbers for column in members), strict=True)
    return all(stated is None or abs(stated - sum(filter(None, parts))) < 1 for stated, *parts in rows)


def _share(names: list[str], pattern: str) -> bool:
    return 2 * sum(says(pattern, name) for name in names) >= len(names) and not all(says("side", n) for n in names)


def _heads(table: Table, names: list[str], likeliest: str, setting: Setting, inquiry: Inquiry) -> str:
    """What the headers name."""
    taken = {column.role for column in table.columns if column.header not in names}
    free = sorted((role for role in HEADS if role not in taken), key=lambda role: role != likeliest)
    if "headers" not in inquiry.given:
        told = [role for role in _TELLING if role in free and _share(names, _TELLING[role])]
        if told or ("store" in free and names[0] in setting.stores):
            return told[0] if told else "store"
    if not (table.goods or table.get("business_day", "date", "month", "week")):
        return free[0]
    return inquiry.ask("headers", free, columns=names[:3])


def _melt(table: Table, spread: Spread, heads: str, setting: Setting, inquiry: Inquiry) -> None:
    for column in table.having(*FIGURES):
        if is_total(column.header) or (column.role, heads) == ("expenses", "expense_type") or column.group == "vague":
            column.role = "unused"
    spread = _without_their_sum(spread)
    added = [("", heads, f"unnest([{', '.join(map(literal, spread))}])")]
    for rest in dict.fromkeys(rest for columns in spread.values() for rest in columns):
        cells = [columns[rest].sql if rest in columns else "NULL" for columns in spread.values()]
        added.append((rest, named_measure(rest), f"unnest([{', '.join(cells)}]::VARCHAR[])"))
    for column in (column for columns in spread.values() for column in columns.values()):
        column.role, column.guessed = "spread", False
    table.add(*added)
    figures = table.columns[1 - len(added) :]
    table.source = f"FROM ({table.source}) WHERE coalesce({', '.join(clean_sql(c.sql) for c in figures)}) IS NOT NULL"
    _count_once(table, heads)
    table.melted = True
    table.resample()
    if not any(column.role in MEASURES for column in figures) and not measures_in_rows(table, figures[0]):
        figures[0].role = _measure(table, figures[0], heads, setting, inquiry)


def _without_their_sum(spread: Spread) -> Spread:
    """全店营业额 beside 堂食营业额 and 外卖营业额 does not call itself a total, but is one."""
    figures = {label: max(columns.values(), key=lambda column: column.total) for label, columns in spread.items()}
    largest = max(figures, key=lambda label: figures[label].total)
    total = figures.pop(largest)
    if sum(bool(part.total) for part in figures.values()) < 2 or len(total.distinct) < _BEYOND_CHANCE:
        return spread
    if not _adds_up(list(figures.values()), total):
        return spread
    for column in spread[largest].values():
        column.role = "unused"
    return {label: spread[label] for label in figures}


def _count_once(table: Table, heads: str) -> None:
    """A row's own figures must not repeat under every header, and belong to no one month or hour."""
    label = table.having(heads)[-1].sql
    for column in (column for column in table.having(*_OF_THE_ROW, "expenses", "target") if not column.virtual):
        once = f"if(row_number() OVER (PARTITION BY row ORDER BY {label}) = 1, {column.sql}, NULL)"
        table.source = f"SELECT * REPLACE ({once} AS {column.sql}) FROM ({table.source}) ORDER BY row, {label}"
        column.role = column.role if heads in HEADS else "unused"


def _measure(table: Table, figures: Column, heads: str, setting: Setting, inquiry: Inquiry) -> str:
    if "figures" not in inquiry.given:
        if heads == "expense_type" or expense_names(table):
            return "expenses"
        if subject := setting.subject(table, *_SUBJECTS):
            # A table of dishes sold is as often called "sales" as one of takings.
            if subject != "sales" or not (heads == "product" or table.get("product")):
                return _SUBJECTS[subject]
        elif heads == "payment":
            return "revenue"
    counts = 2 * sum(number is None or number.is_integer() for number in figures.numbers) > len(figures.numbers)
    likely = "units" if counts and table.goods else "visitors" if counts and heads == "time" else "revenue"
    if (hinted := _SUBJECTS.get(setting.hint(table, *_SUBJECTS))) and (hinted, likely) != ("revenue", "units"):
        likely = hinted
    options = sorted(MEASURES, key=lambda measure: measure != likely)
    # Months head the columns of targets and of expenses alike, so that answer cannot be remembered.
    return inquiry.ask("figures", options) if heads in HEADS else inquiry.ask_once("figures", options, likely)
