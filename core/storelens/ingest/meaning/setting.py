"""What is known around a table: its file, its neighbours and the workspace."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from storelens.ingest.tables.table import Table
from storelens.ingest.vocabulary import says, spelled_out

# Stands for the store of a table until the user has named it.
UNNAMED_STORE = "?"


@dataclass(frozen=True)
class Setting:
    file_name: str
    saved_on: date
    stores: list[str]
    # Names that the user has changed or merged, and that files may still use.
    former_stores: list[str]
    # The name for a workspace's first store, where no file gives one.
    first_store: str
    # The name for rows that leave their store blank.
    no_store: str
    cutoff_hour: int
    currency: str
    # The names that the workspace holds in a column, such as its products.
    known_names: Callable[[str], list[str]]
    # Each product that the workspace has sold, with each unit that it was sold in.
    sold_units: Callable[[], list[tuple[str, str]]]
    # The signature of the table's layout.
    layout: str = ""
    # The layout is built in, or has been imported before.
    is_known: bool = False
    # The kind of a built-in layout.
    layout_kind: str = ""
    # How everything in a payment service's bill was paid.
    payment: str = ""
    # For such a bill, the stores and days that a till's file covers.
    till_days: frozenset[tuple[str, date]] = frozenset()
    # Other sheets of the file have the same columns.
    has_siblings: bool = False

    def new_among(self, stores: list[str]) -> list[str]:
        """None is new in a workspace that has no store yet."""
        known = {*self.stores, *self.former_stores, self.no_store, UNNAMED_STORE}
        return [store for store in stores if self.stores and store not in known]

    def own_captions(self, table: Table) -> list[str]:
        """What the file itself says that the table is about, the closest first: its titles and its sheet's name."""
        return [*reversed(table.titles), *([] if table.grid.name in self.file_names(table) else [table.grid.name])]

    def headings(self, table: Table) -> list[str]:
        """Its own captions, except that a whole sentence above the table is only a remark."""
        return [text for text in self.own_captions(table) if not says("sentence", text)]

    def file_names(self, table: Table) -> list[str]:
        """These may raise a question, and never settle one. A text file in a zip has a name of its own."""
        return list(dict.fromkeys([*([table.grid.name] if table.grid.delimiter else []), self.file_name]))

    def captions(self, table: Table) -> list[str]:
        return [*self.own_captions(table), *self.file_names(table)]

    def subject(self, table: Table, *subjects: str) -> str:
        """Of these subjects, the kind that the user has stated, else the first that the closest own caption names."""
        if table.stated_kind in subjects and table.stated_kind != "sales":
            return table.stated_kind
        return _first_named(self.headings(table), subjects)

    def hint(self, table: Table, *subjects: str) -> str:
        """Like `subject`, but also from the file's name, and so only good for a proposal."""
        return _first_named(self.captions(table), subjects)


def _first_named(captions: list[str], subjects: tuple[str, ...]) -> str:
    texts = map(spelled_out, captions)
    return next((subject for text in texts for subject in subjects if says(f"about_{subject}", text)), "")
