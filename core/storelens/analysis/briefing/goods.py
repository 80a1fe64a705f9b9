"""A report's sections on what was bought and used. Each is left out where the data has nothing for it."""

from collections.abc import Iterator
from dataclasses import replace

from storelens.analysis.briefing.sections import is_monthly, trimmed
from storelens.analysis.kitchen.cost_split import CostSplit
from storelens.analysis.kitchen.portions import dearer, portions, rises_text
from storelens.analysis.study import Study
from storelens.analysis.topics import menu, supplier_prices, true_cost
from storelens.analysis.wording import sentence
from storelens.answers.events import Event
from storelens.answers.parts import Finding, Section
from storelens.answers.tables import table_of

_WEEK, _MOST_ROWS = 7, 8
_DISH_FIGURES = ("portion_cost_rise", "portion_cost", "unit_price", "portion_margin_rate")


def costs(study: Study) -> Iterator[Event]:
    if study.query.period.length >= _WEEK and study.catalog.available("theoretical_cost"):
        split = CostSplit.of(study)
        if split.rows and split.revenue and split.days.length >= study.query.period.until(study.today).length - 3:
            yield Section(
                title=study.locale.tr("kitchen.true_cost"),
                text=sentence(study, true_cost.summary(study, split)),
                findings=tuple(true_cost.findings(study, split)),
                table=true_cost.by_store(study, split),
            )


def prices(study: Study) -> Iterator[Event]:
    if study.query.period.length >= _WEEK and study.catalog.available("purchase_price", ["product"]):
        result = supplier_prices.price_changes(study)
        if risen := supplier_prices.rises(result)[:_MOST_ROWS]:
            table = table_of(replace(result, rows=risen), study.catalog, study.locale)
            text = sentence(study, supplier_prices.summary(study, result))
            yield Section(title=study.locale.tr("kitchen.price_rises"), text=text, table=table)


def dish_costs(study: Study) -> Iterator[Event]:
    if study.query.period.length >= _WEEK and study.catalog.goods.recipes:
        result = portions(study)
        if risen := dearer(result.rows):
            shown = result.query.replace(metrics=_DISH_FIGURES)
            table = table_of(replace(result, query=shown, rows=risen[:_MOST_ROWS]), study.catalog, study.locale)
            table = trimmed(table, _DISH_FIGURES)
            text = sentence(study, rises_text(study, risen))
            yield Section(title=study.locale.tr("kitchen.dish_cost_rises"), text=text, table=table)


def menu_changes(study: Study) -> Iterator[Event]:
    if is_monthly(study) and study.catalog.snapshot.batches["recipes"]:
        rows = menu.reviewed(study).rows
        leaders = [next((row for row in rows if row["action"] == action), None) for action in menu.CHANGES]
        if findings := tuple(Finding(text=menu.advice(study, row).text) for row in leaders if row):
            yield Section(
                title=study.locale.tr("kitchen.menu"),
                text=sentence(study, menu.summary(study, rows)),
                findings=findings,
            )


SOURCES = (costs, prices, dish_costs, menu_changes)
