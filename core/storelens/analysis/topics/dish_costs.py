"""Each dish's cost and margin at today's prices, and for one dish, what goes into it."""

from collections.abc import Iterator
from dataclasses import replace

from storelens.analysis.charts import chart_of
from storelens.analysis.kitchen.portions import dearer, portions, rises_text
from storelens.analysis.plain.absence import no_data
from storelens.analysis.presentation import next_topics
from storelens.analysis.study import Study
from storelens.analysis.unsupported import refuse, refuse_comparison, refuse_metrics_but
from storelens.analysis.wording import headline, sentence
from storelens.answers.events import Event, NoData, Note
from storelens.answers.parts import Column, Finding, Section, Table
from storelens.answers.tables import table_of, working_of
from storelens.metrics.dimensions import TIME_DIMENSIONS
from storelens.metrics.quantities import ITEMS
from storelens.metrics.query import Ranking
from storelens.metrics.result import Result, Row
from storelens.metrics.trees import substituted
from storelens.metrics.wording import names_text

_FIGURES = ("portion_cost", "unit_price", "portion_margin", "portion_margin_rate", "units")
_FOR_A_PORTION = {"cost": "portion_cost", "gross_profit": "portion_margin", "gross_margin": "portion_margin_rate"}
_CHARTED = 15


def run(asked: Study) -> Iterator[Event]:
    wanted = [each for each in asked.query.plain_filters if each.match == "equals" and not each.exclude]
    named, dishes = ([str(name) for each in wanted if each.dimension == own for name in each.values] for own in ITEMS)
    goods = asked.catalog.goods
    made = [name for name in named if name in goods.recipes and not goods.is_bought(name)]
    if "recipe" in asked.reading.options and len(dishes) == 1 and dishes[0] in goods.recipes:
        made = dishes
    if made or named:
        yield from _recipe(asked, made[0], named) if made else _using(asked, named)
        return
    if "product" in asked.query.fixed:
        asked = asked.about(asked.query.replace(group_by=tuple(n for n in asked.query.group_by if n != "ingredient")))
    refuse(asked, groups=(*TIME_DIMENSIONS, "ingredient"), filters=("ingredient",))
    refuse_comparison(asked)
    refuse_metrics_but(asked, *_FOR_A_PORTION, "unit_price", "units", "revenue")
    query, locale = asked.query, asked.locale
    groups = (*(name for name in query.group_by if name != "product"), "product")
    every = portions(asked, groups)
    if "missing" in asked.reading.options and every.rows:
        yield from _uncosted(asked, every)
        return
    if not (costed := [row for row in every.rows if row["portion_cost"] is not None]):
        yield NoData(text=locale.tr("kitchen.no_costs")) if every.rows else no_data(asked)
        return
    for metric, figure in _FOR_A_PORTION.items():
        query = substituted(query, metric, figure)
    only_risen = "risen" in asked.reading.options
    usual = Ranking(metric="portion_cost_rise" if only_risen else "portion_margin_rate", descending=only_risen)
    ranking, figures = query.ranking or usual, ("portion_cost_rise", *_FIGURES) if only_risen else _FIGURES
    rows = dearer(every.rows) if only_risen else every.rows
    arranged = asked.arrange(query.replace(metrics=figures, group_by=groups, ranking=ranking), rows, groups)
    result = replace(every, query=arranged.query, rows=arranged.rows)
    yield table_of(result, asked.catalog, locale)
    yield working_of(result, asked.catalog, locale)
    shown = {row["product"] for row in result.rows}
    known = [row for row in result.rows if row["portion_margin"] is not None]
    first = _portion_text(asked, known[0]) if known else locale.tr("kitchen.no_such_dish")
    is_whole = len(known) > 1 and not asked.query.ranking and not asked.query.thresholds
    said = locale.tr("kitchen.thinnest", sentence=first) if is_whole else first
    risen = dearer([row for row in every.rows if row["product"] in shown])
    yield headline(asked.about(result.query), rises_text(asked, risen) if only_risen else said, result.period)
    rates = result.query.replace(metrics=(ranking.metric,), ranking=ranking.replace(limit=_CHARTED))
    yield from filter(None, [chart_of(asked, replace(result, query=rates, rows=known[:_CHARTED]))])
    if losing := [row["product"] for row in known if row["portion_margin"] < 0]:
        yield Finding(text=locale.tr("kitchen.below_cost", names=names_text(dict.fromkeys(losing), locale)), tone="bad")
    if risen and not only_risen:
        yield Finding(text=sentence(asked, rises_text(asked, risen)), tone="bad")
    if len(shown) == 1:
        yield from _ingredients(asked, result.rows[0]["product"])
    yield coverage_note(asked, every.rows, costed)
    yield from next_topics(asked, "menu", "supplier_prices")


def coverage_note(study: Study, rows: list[Row], costed: list[Row]) -> Note:
    locale, total = study.locale, sum(max(row["revenue"] or 0, 0) for row in rows)
    share = locale.exact(sum(max(row["revenue"] or 0, 0) for row in costed) / total if total else None, "percent")
    if len(costed) == len(rows):
        return Note(text=locale.tr("kitchen.all_costed"))
    known = {row["product"] for row in costed}
    names = names_text(dict.fromkeys(row["product"] for row in rows if row["product"] not in known), locale)
    text = locale.tr("kitchen.partly_costed", share=share, names=names)
    return Note(text=text, remedy=locale.tr("kitchen.see_recipes"), page="back_office/recipes")


def _recipe(study: Study, name: str, items: list[str]) -> Iterator[Event]:
    """A dish's or a base's recipe as it was written, or the lines of the named items, and what it goes into."""
    recipes, locale = study.catalog.goods.recipes, study.locale
    recipe = recipes[name]
    lines = [line for line in recipe.lines if line.ingredient in items] or recipe.lines
    rows: list[Row] = [{"ingredient": line.ingredient, "quantity": line.quantity, "unit": line.unit} for line in lines]
    columns = (
        Column(key="ingredient", label=locale.tr("metrics.ingredient")),
        Column(key="quantity", label=locale.tr("metrics.quantity"), unit="count"),
        Column(key="unit", label=locale.tr("metrics.unit")),
    )
    yield Table(columns=columns, rows=rows)
    parts = [f"{row['ingredient']} {locale.exact(row['quantity'], 'count')} {row['unit']}".strip() for row in rows]
    made = f"{locale.exact(recipe.output, 'count')} {recipe.unit}".strip()
    yield headline(study, locale.tr("kitchen.base_takes", made=made, parts=locale.join(parts)), study.query.period)
    if dishes := [dish for dish, each in recipes.items() if any(line.ingredient == name for line in each.lines)]:
        yield Finding(text=locale.tr("kitchen.base_used_in", names=names_text(dishes, locale)))
    if name in study.catalog.goods.uses:
        yield from _ingredients(study, name)


def _using(study: Study, items: list[str]) -> Iterator[Event]:
    """The dishes that the items go into, those whose cost rests most on them first."""
    goods, locale, prices = study.catalog.goods, study.locale, study.catalog.tables.latest_prices
    sold = portions(study.about(study.query.replace(filters=study.query.filters_but("ingredient"))))
    rows: list[Row] = []
    for dish in sold.rows:
        uses, whole = goods.uses.get(dish["product"], {}), dish["portion_cost"]
        for item in (name for name in items if name in uses):
            line = _line(study, item, uses[item], prices)
            share = line["cost"] / whole if line["cost"] is not None and whole else None
            lines = goods.recipes[dish["product"]].lines if dish["product"] in goods.recipes else ()
            left = next((each.yield_rate for each in lines if each.ingredient == item), None)
            rows.append(line | {"product": dish["product"], "share": share, "units": dish["units"], "yield_rate": left})
    trimmed = any((row["yield_rate"] or 1) != 1 for row in rows)
    rows.sort(key=lambda row: -(row["share"] or 0))
    columns = (
        Column(key="product", label=locale.tr("metrics.product")),
        *(
            each
            for each in _line_columns(study)
            if each.key in ("taken", "cost") or (each.key == "ingredient" and len(items) > 1)
        ),
        *([Column(key="yield_rate", label=locale.tr("metrics.yield_rate"), unit="percent")] if trimmed else ()),
        Column(key="share", label=locale.tr("kitchen.share_of_cost"), unit="percent"),
        Column(key="units", label=study.metric("units").label(locale), unit="count"),
    )
    yield Table(columns=columns, rows=rows)
    dishes = dict.fromkeys(row["product"] for row in rows)
    said = locale.tr(
        "kitchen.used_in" if rows else "kitchen.used_in_none", count=len(dishes), names=names_text(dishes, locale)
    )
    yield headline(study, said, sold.period)
    yield from next_topics(study, "supplier_prices", "menu")


def _uncosted(study: Study, every: Result) -> Iterator[Event]:
    """What still lacks a recipe or a price, the best sellers first."""
    locale, rows = study.locale, [row for row in every.rows if row["portion_cost"] is None]
    shown = replace(every, query=every.query.replace(metrics=("revenue", "units")), rows=rows)
    table = table_of(shown, study.catalog, locale)
    yield table.replace(
        columns=tuple(each for each in table.columns if not each.unit or each.key in ("revenue", "units"))
    )
    names = dict.fromkeys(row["product"] for row in rows)
    said = locale.tr(
        "kitchen.lacking" if rows else "kitchen.none_lacking", count=len(names), names=names_text(names, locale)
    )
    yield headline(study, said, every.period)
    yield coverage_note(study, every.rows, [row for row in every.rows if row["portion_cost"] is not None])


def _portion_text(study: Study, row: Row) -> str:
    words = {name: study.locale.prose(row[name], study.metric(name).unit) for name in _FIGURES}
    return study.locale.tr("kitchen.portion", name=row["product"], **words)


def _ingredients(study: Study, dish: str) -> Iterator[Section]:
    goods, tr = study.catalog.goods, study.locale.tr
    if dish not in goods.recipes:
        return
    prices = study.catalog.tables.latest_prices
    rows = [_line(study, item, each, prices) for item, each in goods.uses.get(dish, {}).items()]
    rows.sort(key=lambda row: -(row["cost"] or 0))
    yield Section(title=tr("kitchen.goes_into", name=dish), table=Table(columns=_line_columns(study), rows=rows))


def _line(study: Study, item: str, each: float | None, prices: dict[str, float]) -> Row:
    """What one portion takes of an item."""
    price, unit = prices.get(item), study.catalog.goods.items[item].unit
    small = {"kg": "g", "L": "ml"}.get(unit)
    taken = "" if each is None else f"{study.locale.exact(each * 1000 if small else each, 'count')} {small or unit}"
    cost = None if each is None or price is None else each * price
    return {"ingredient": item, "taken": taken, "price": price, "unit": unit, "cost": cost}


def _line_columns(study: Study) -> tuple[Column, ...]:
    tr = study.locale.tr
    return (
        Column(key="ingredient", label=tr("metrics.ingredient")),
        Column(key="taken", label=tr("kitchen.taken")),
        Column(key="price", label=tr("kitchen.latest_price"), unit="money"),
        Column(key="unit", label=tr("metrics.unit")),
        Column(key="cost", label=tr("metrics.cost"), unit="money"),
    )
