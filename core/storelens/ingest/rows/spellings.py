"""Names that differ only in case, width, spacing or a full stop take one spelling."""

from collections.abc import Callable, Iterable
from pathlib import Path
from unicodedata import normalize

from storelens.facts.files import Cursor
from storelens.facts.sql import parquet, renamed
from storelens.text.characters import folded

# Names that people type. In a code or an id, the case may matter.
_TYPED = (
    "store", "city", "region", "product", "category", "brand", "channel", "payment", "staff", "supplier", "unit",
    "ingredient", "expense_type",
)  # fmt: skip

# Gives the names that the workspace holds in a column.
Known = Callable[[str], list[str]]


def spelling_key(name: str) -> str:
    return " ".join(folded(name).split()).rstrip(".。")


def respelled(names: list[str], known: list[str]) -> dict[str, str]:
    """The names that change: to the known spelling, else to the first among them."""
    held = set(known)
    if not (new := [name for name in names if name not in held]):
        return {}
    keys = {name: spelling_key(name) for name in new}
    usual = {keys[name]: normalize("NFC", name) for name in reversed(new)} | {
        spelling_key(name): name for name in known
    }
    return {name: usual[key] for name, key in keys.items() if usual[key] != name}


def typed_names(cursor: Cursor, draft: Path, columns: Iterable[str]) -> dict[str, list[str]]:
    """The different names in each such column of a written file."""
    found = {c: cursor.execute(f"SELECT DISTINCT {c} FROM {parquet(draft)}").fetchall() for c in columns if c in _TYPED}
    return {column: [name for (name,) in rows if name] for column, rows in found.items()}


def respellings(cursor: Cursor, draft: Path, names: dict[str, list[str]], known: Known) -> list[str]:
    """For SQL's REPLACE, the columns in which some name gives way to a known or a commoner one."""
    found = []
    # Counting takes longer than listing, and is seldom needed.
    for column in (column for column in names if respelled(names[column], known(column))):
        counted = f"SELECT {column} FROM {parquet(draft)} WHERE {column} != '' GROUP BY 1 ORDER BY count(*) DESC, 1"
        changes = respelled([name for (name,) in cursor.execute(counted).fetchall()], known(column))
        found += [f"{renamed(column, changes)} AS {column}"] if changes else []
    return found
