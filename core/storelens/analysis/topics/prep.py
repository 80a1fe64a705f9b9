"""The prep list: how much of each dish to make for a day, and what that takes."""

from collections.abc import Iterator

from storelens.analysis.ordering.prep import prep_list, prep_period
from storelens.analysis.ordering.selection import by_items, labelled
from storelens.analysis.plain.absence import no_data
from storelens.analysis.presentation import next_topics, recent
from storelens.analysis.stock.shelves import shelf_name
from storelens.analysis.study import Study
from storelens.analysis.unsupported import UnsupportedError
from storelens.analysis.wording import headline
from storelens.answers.events import Event, NoData, Note
from storelens.answers.parts import Column, Section, Table
from storelens.metrics.dimensions import STORE_DIMENSIONS, dimension_label
from storelens.metrics.result import Row

_NAMED = 3


def run(asked: Study) -> Iterator[Event]:
    study = by_items(asked)
    query, locale = study.query, study.locale
    if query.selects:
        whole = study.reading.replace(query=query.replace(ranking=None, thresholds=()))
        raise UnsupportedError(locale.tr("rota.part_selection"), whole)
    study.require("units", query.replace(filters=(), group_by=()), "product")
    listed = prep_list(study)
    if not listed:
        if study.row(query.replace(metrics=("revenue",), period=recent(study), group_by=())).get("revenue"):
            yield NoData(text=locale.tr("ordering.nothing_made"), choices=tuple(next_topics(study, "reorder")))
        else:
            yield no_data(study)
        return
    serves = study.catalog.goods.recipes or study.workspace.business.business_type == "restaurant"
    rows: list[Row] = [
        {
            "store": each.store,
            "kind": each.kind,
            "item": each.name,
            "product" if each.kind == "dish" else "ingredient": each.name,
        }
        | {
            "prep_quantity": each.quantity,
            "unit": each.unit or locale.tr("ordering.portion" if serves else "ordering.piece"),
            "busy_quantity": each.busy,
        }
        for each in listed
    ]
    rows = labelled(study, rows)
    kinds = {
        kind: of_kind for kind in ("dish", "base", "ingredient") if (of_kind := [r for r in rows if r["kind"] == kind])
    }
    first = kinds.pop(next(iter(kinds))) if kinds else []
    yield _table(study, first)
    largest = sorted(first, key=lambda row: -row["prep_quantity"])[:_NAMED]
    names = locale.join([_named(study, row) for row in largest])
    said = locale.tr(
        "ordering.to_prep" if first else "ordering.no_prep", count=len({row["item"] for row in first}), names=names
    )
    yield headline(study, said, prep_period(study))
    # The bases and ingredients are those of the whole menu, so they would mislead beside a part of it.
    if query.filters == query.filters_on(*STORE_DIMENSIONS):
        yield from (
            Section(title=locale.tr(f"ordering.prep_{kind}"), table=_table(study, each)) for kind, each in kinds.items()
        )
    yield Note(text=locale.tr("ordering.prep_basis"))
    yield from next_topics(study, "reorder", period=recent(study))


def _named(study: Study, row: Row) -> str:
    amount = study.locale.tr(
        "ordering.amount", quantity=study.locale.exact(row["prep_quantity"], "count"), unit=row["unit"]
    )
    return f"{shelf_name(study, row | {'product': row['item']})} {amount}"


def _table(study: Study, rows: list[Row]) -> Table:
    locale, query = study.locale, study.query
    stores = ["store"] if len(study.stores(query)) > 1 else []
    groups = dict.fromkeys([*stores, *(name for name in query.group_by if name != "product")])
    return Table(
        columns=(
            *(Column(key=name, label=dimension_label(name, locale)) for name in groups),
            Column(key="item", label=locale.tr("ordering.item")),
            Column(key="prep_quantity", label=locale.tr("ordering.prep_quantity"), unit="count"),
            Column(key="unit", label=locale.tr("ordering.unit")),
            Column(key="busy_quantity", label=locale.tr("ordering.busy_quantity"), unit="count"),
        ),
        rows=rows,
    )
