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


def respellings(cursor: Cursor, draft: Path, columns: Iterable[str], known: Known) -> list[str]:
    """For SQL's REPLACE, the columns of a written file in which some name gives way to a known or a commoner one."""
    found = []
    for column in (column for column in columns if column in _TYPED):
        names = f"SELECT {column} FROM {parquet(draft)} WHERE {column} IS NOT NULL"
        # Counting takes far longer than listing, and is seldom needed.
        if respelled(
            [name for (name,) in cursor.execute(f"SELECT DISTINCT * FROM ({names})").fetchall()], known(column)
        ):
            commonest = cursor.execute(f"{names} GROUP BY 1 ORDER BY count(*) DESC, 1").fetchall()
            changes = respelled([name for (name,) in commonest], known(column))
            found += [f"{renamed(column, changes)} AS {column}"] if changes else []
    return found
