"""Score a table against every kind. None is the default, and a close call is a question."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress, repeat

from storelens.facts.schema import KINDS, Kind
from storelens.ingest.choices import NO_KIND, Choices, Inquiry, Message
from storelens.ingest.meaning.claims import unknown_figures
from storelens.ingest.meaning.completing import proposed_roles, unmet_needs
from storelens.ingest.meaning.kind_columns import Roles, columns_as, has_own_columns, is_borrowed
from storelens.ingest.meaning.labels import expense_names
from storelens.ingest.meaning.reconsidering import lists_each_once
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.roles import MEASURES, TAKINGS, measure_roles
from storelens.ingest.tables.table import Column, Table
from storelens.ingest.vocabulary import key_of, kind_cues, says, spelled_out

KIND_OPTIONS = (*KINDS, NO_KIND)

_NAME_POINTS, _WORD_POINTS, _SELLING_POINTS = 2, 3, 4
# A kind needs this many points from the table itself, and this many more than any other, to go unasked.
_CLEAR = 2
_KEY_ROLES = ("business_day", "date", "order", "units", "revenue", "gross", "price", "orders")
_CLUES_SHOWN = 3
_LONGEST_RECIPE = 60


@dataclass
class Score:
    kind: str
    # Of a kind with headers of its own.
    roles: Roles = field(default_factory=dict)
    # The columns among them that were proposed by their values.
    proposed: Roles = field(default_factory=dict)
    # By the header, title or cell that gave them.
    clues: dict[str, int] = field(default_factory=dict)
    against: int = 0
    # From the file's name, which may raise a question and never settles one.
    name_points: int = 0

    @property
    def points(self) -> int:
        return max(sum(self.clues.values()) - self.against, 0)

    @property
    def is_general(self) -> bool:
        """It is read by the roles of headers.toml."""
        return self.kind != NO_KIND and not has_own_columns(self.kind)

    @property
    def total(self) -> int:
        return self.points + self.name_points

    @property
    def rank(self) -> tuple[int, int, int]:
        """Of equal totals, what the table itself says counts first, and then the strongest single clue."""
        return self.total, self.points, max(self.clues.values()) if self.points else 0

    @property
    def best_clues(self) -> list[Message]:
        best = sorted(self.clues, key=lambda clue: -self.clues[clue])[:_CLUES_SHOWN]
        return [Message("quoted", {"text": clue}) for clue in best]


@dataclass(frozen=True)
class Verdict:
    score: Score
    # The user has said so, or is being asked.
    is_stated: bool = False


def choose_kind(table: Table, choices: Choices, setting: Setting, inquiry: Inquiry) -> Verdict:
    scores = {kind: _score(table, kind, choices, setting) for kind in kind_cues()}
    fitting = [score for score in scores.values() if score.kind == "sales" or _fits(table, score)]
    _discount_shared_clues(scores["sales"], fitting)
    _add_name_points(table, fitting, setting)
    best = max(fitting, key=lambda score: score.rank)
    rival = max((each for each in fitting if _competes(each, best)), key=lambda each: each.total, default=None)
    # An answer holds for tables of this layout that give the same impression.
    impression = best.kind if best.total else ""
    memory, key = f"looks_like:{impression}", _key(setting, impression)
    if given := _given_kind(table, key, choices, inquiry):
        return Verdict(scores[inquiry.learn(memory, given)], is_stated=True)
    if (known := inquiry.known(memory)) in scores:
        return Verdict(scores[known], is_stated=True)
    if setting.layout_kind:
        return Verdict(scores[setting.layout_kind])
    # The first release remembered no kind, and had none of those with headers of their own.
    was_otherwise = setting.is_known and not (best.is_general or inquiry.known("read_as"))
    if _is_clear(best, rival) and not was_otherwise:
        return Verdict(best)
    clues = best.best_clues or [Message("the_name")]
    close = rival is not None and rival.total > 0 and best.total - rival.total < _CLEAR
    wording = "kind_none" if best.kind == NO_KIND else "kind_close" if close else "kind"
    values = {"clues": clues, "kind": Message.of_kind(best.kind), "rival": Message.of_kind(rival.kind) if rival else ""}
    inquiry.learn(memory, inquiry.ask_once(key, KIND_OPTIONS, best.kind, wording, sheet=table.grid.name, **values))
    return Verdict(best, is_stated=True)


def is_backed(table: Table, score: Score) -> bool:
    """One weak sign, such as an order's number or a line's total, is on a supplier's invoice too."""
    return score.total >= _CLEAR or (table.amount is not None and table.amount.group in TAKINGS)


def confirm_sales(table: Table, setting: Setting, inquiry: Inquiry) -> None:
    """For a table with the columns of sales, which purchases or waste would have as well."""
    inquiry.ask_once(_key(setting, ""), KIND_OPTIONS, "sales", "kind_unknown", sheet=table.grid.name)
    inquiry.learn("looks_like:", "sales")


def _key(setting: Setting, impression: str) -> str:
    """Sheets of one layout that look alike share their question."""
    return f"kind:{setting.layout}/{impression}"


def _given_kind(table: Table, key: str, choices: Choices, inquiry: Inquiry) -> str:
    """Said outright, or by naming a column as a measure that only one kind has."""
    if given := inquiry.given.get(f"kind:{table.grid.name}") or inquiry.answer(key, KIND_OPTIONS):
        return given
    named = {role for header, role in choices.roles.items() if key_of(header) in inquiry.mapped}
    return next((kind for kind in KINDS if named & set(measure_roles(kind)[:1]) - {"units"}), "")


def _is_clear(best: Score, rival: Score | None) -> bool:
    """With no points at all it is left to the roles of the columns, and asked only if they make sales."""
    if not (rival and rival.total) and best.kind == "sales":
        return True
    return best.kind != NO_KIND and best.points >= _CLEAR and best.total - (rival.total if rival else 0) >= _CLEAR


def _competes(score: Score, best: Score) -> bool:
    """Sales, footfall, stock, expenses and targets may share a table, where each has a column of its own."""
    return score is not best and not (score.is_general and best.is_general and best.points >= _CLEAR)


def _discount_shared_clues(sales: Score, fitting: list[Score]) -> None:
    """An order's number, time or discount says nothing for sales in a table that is well explained as a bill."""
    for score in (score for score in fitting if score.roles and score.points >= 2 * _CLEAR):
        for column, role in score.roles.items():
            if role != "unused" and not (column.role in ("revenue", "units") and says("about_sales", column.header)):
                sales.clues.pop(column.header, None)


def _add_name_points(table: Table, fitting: list[Score], setting: Setting) -> None:
    """The file's name yields to a title or a sheet's name, and among general kinds to any clear header."""
    if any(clue in setting.own_captions(table) for score in fitting for clue in score.clues):
        return
    clear = any(score.is_general and score.points >= _CLEAR for score in fitting)
    for score in fitting:
        if any(says(f"about_{score.kind}", spelled_out(name)) for name in setting.file_names(table)):
            score.name_points = 0 if clear and score.is_general and score.points < _CLEAR else _NAME_POINTS


def _fits(table: Table, score: Score) -> bool:
    if score.kind in ("stores", "products"):
        return not (table.amount or (score.kind == "stores" and table.get("price", "unit_cost")))
    if not has_own_columns(score.kind):
        return any(column.shape == "number" for column in table.columns)
    return not unmet_needs(score.kind, _telling(score.roles))


def _telling(roles: Roles) -> set[str]:
    """Prices with no date are a price list, and record nothing."""
    found = {role for column, role in roles.items() if role != "ingredient" or _is_filled(column, role)}
    return found if "date" in found else found - {"price"}


def _score(table: Table, name: str, choices: Choices, setting: Setting) -> Score:
    kind: Kind | None = next((kind for kind in KINDS if kind == name), None)
    own = columns_as(table, kind, choices.unused) if kind and has_own_columns(kind) else {}
    roles = own if has_own_columns(name) else {column: column.role for column in table.columns}
    signs, score = kind_cues()[name].get("signs", {}), Score(name, own)
    for role in signs:
        if column := next((c for c in roles if roles[c] == role and _is_sign(c, name, role)), None):
            score.clues[column.header] = signs[role]
    keys = (*_KEY_ROLES, *(measure_roles(kind) if kind else ()), "reason", "bill_day")
    headers = [
        column.header for column in table.columns if roles.get(column) in keys and _is_filled(column, roles[column])
    ]
    if not (own or table.get(*MEASURES, "gross", "price")):
        headers += [column.header for column in unknown_figures(table)]
    points = _SELLING_POINTS if name == "sales" else _WORD_POINTS
    captions = setting.headings(table)
    for texts in (headers, captions, types := _types(table)):
        if text := next((text for text in texts if _speaks_of(name, text, is_type=texts is types)), ""):
            sign = score.clues.get(text, 0) if score.is_general else 0
            score.clues[text] = sign + (points if texts is headers else _WORD_POINTS)
    score.clues |= _clues_in_values(table, name)
    if own and any(says(f"about_{name}", spelled_out(text)) for text in [*captions, *setting.file_names(table)]):
        free = [column for column in table.having("", "stock", *_KEY_ROLES) if column not in own]
        score.proposed = proposed_roles(name, _telling(own), [column for column in free if not column.is_chosen])
        score.roles = own | score.proposed
    score.against = _CLEAR if _is_unlike(table, score) else 0
    return score


def _speaks_of(kind: str, text: str, is_type: bool) -> bool:
    """In a column of types, a "purchase" is the customer's."""
    return kind == "sales" if is_type and says("sale", text) else says(f"about_{kind}", spelled_out(text))


def _is_unlike(table: Table, score: Score) -> bool:
    """Purchases have money or a supplier, and more than a price list has. Reviews and recipes have no takings."""
    if score.kind == "purchases":
        roles = set(score.roles.values())
        undated = "date" not in roles or any(column.group == "record" for column in table.having("date"))
        priced = (table.get("price") and table.get("unit_cost")) or lists_each_once(table)
        lists_prices = priced and undated and roles.isdisjoint({"purchases", "order"})
        return bool(lists_prices) or roles.isdisjoint({"purchases", "price", "supplier"})
    if score.kind == "recipes" and {"product", "product_code"}.isdisjoint(score.roles.values()):
        listed = (column for column, role in score.roles.items() if role == "ingredient")
        if any(len(column.distinct) > _LONGEST_RECIPE for column in listed):
            return True  # With no dish named, so many ingredients are a list of them.
    amount = table.amount
    if score.kind == "expenses":  # Beside goods with their quantities, prices and amounts, it is freight or the like.
        return bool(amount and table.goods and table.get("units") and table.get("price") and table.get("expenses"))
    return (
        score.kind in ("reviews", "recipes")
        and amount is not None
        and amount not in score.roles
        and any(amount.numbers)
    )


def _is_sign(column: Column, kind: str, role: str) -> bool:
    """A column for each day shows a rota only where it holds shifts, as it may as well hold each person's sales."""
    telling = role != "spread" or column.shape != "number"
    telling = telling and (role, column.group) != ("visitors", "vague")
    return telling and _is_filled(column, role) and not is_borrowed(column, kind, role)


def _is_filled(column: Column, role: str) -> bool:
    """A ledger of movements gives the balance only here and there, and is no count of stock."""
    often = 4 * sum(map(bool, column.values)) > len(column.values)
    return often if role in ("stock", "ingredient") else bool(column.distinct)


def _types(table: Table) -> list[str]:
    """The commonest type among the rows that have an amount."""
    typed = (column for column in table.having("status") if column.group == "kind" and column.distinct)
    amounts = table.amount.numbers if table.amount else repeat(1)
    commonest = (Counter(filter(None, compress(column.values, amounts))).most_common(1) for column in typed)
    return [value for found in commonest for value, _ in found]


def _clues_in_values(table: Table, name: str) -> dict[str, int]:
    amount, dated = table.amount, table.dated
    if name == "sales" and amount:
        paid = {amount.header: 1} if amount.group != "vague" and not says("about_sales", amount.header) else {}
        return paid | ({dated.header: 1} if dated and dated.has_clock and not says("about_sales", dated.header) else {})
    if name == "expenses" and not table.get("units", "expense_type") and (names := expense_names(table)):
        return {names.distinct[0]: _WORD_POINTS}
    if name == "stock" and table.get("units") and not table.get("stock", "order", "revenue", "gross"):
        return {c.header: _CLEAR for c in table.columns if says("only_in_stock", spelled_out(c.header))}
    balance = next((column for column in table.columns if says("balance", column.header)), None)
    if name == NO_KIND and balance and amount and not table.get("order", "units", "price", "status"):
        # Beside a balance, money coming in may as well be a loan, and money going out is no refund.
        loose = amount.group == "vague" or says("income", key_of(amount.header))
        described = any(column.shape == "text" and column.role != "store" for column in table.columns)
        return {balance.header: _WORD_POINTS} if loose and described else {}
    return {}
