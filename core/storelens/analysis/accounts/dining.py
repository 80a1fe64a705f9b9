"""Sales in the store and delivered sales, side by side."""

from storelens.analysis.study import Study
from storelens.answers.parts import Table
from storelens.answers.tables import table_of
from storelens.metrics.query import PART, Filter, Query, Side


def dine_in_and_delivery(study: Study, query: Query, *metrics: str) -> Table | None:
    """None unless the period has both. The first metric leads, and the others are shown where the data has them."""
    if not (channels := study.catalog.delivery_channels):
        return None
    sides = tuple(Side(filters=(Filter(dimension="channel", values=channels, exclude=out),)) for out in (True, False))
    known = tuple(name for name in dict.fromkeys(metrics) if study.catalog.available(name, ["channel"]))
    if not known:
        return None
    result = study.try_run(query.replace(metrics=known, group_by=(PART,), sides=sides, ranking=None))
    if len(result.rows) < len(sides) or not all(row[known[0]] for row in result.rows):
        return None
    serves = study.workspace.business.business_type == "restaurant" or study.catalog.available("guests")
    # With pick-up orders beside them, "dine-in" would name a figure that asking for dine-in does not give.
    is_mixed = len({*study.catalog.channels_in("sales")} - {*channels}) > 1
    inside = "undelivered" if is_mixed else "dine_in" if serves else "in_store"
    names = [study.locale.tr(f"accounts.{key}") for key in (inside, "delivered")]
    rows = [row | {PART: name} for row, name in zip(result.rows, names, strict=True)]
    side, *figures = table_of(result, study.catalog, study.locale).columns
    shown = [each for each in figures if each.key in (*known, f"{known[0]}_change_rate")]
    filled = [each for each in shown if any(row.get(each.key) is not None for row in rows)]
    return Table(columns=(side.replace(label=study.locale.tr("metrics.channel")), *filled), rows=rows)
