"""A report's sections. Each is left out where the data has nothing for it."""

from collections.abc import Iterator
from dataclasses import replace

from storelens.analysis.accounts import wording as bill_wording
from storelens.analysis.accounts.dining import dine_in_and_delivery
from storelens.analysis.accounts.double_costs import double_costs
from storelens.analysis.accounts.estimates import estimated_if_need_be, missing_costs
from storelens.analysis.accounts.reconciliation import reconcile
from storelens.analysis.changes import comparisons
from storelens.analysis.diagnosis import answer as diagnosis
from storelens.analysis.reviews.tally import by_theme, read_reviews
from storelens.analysis.study import Study
from storelens.analysis.topics import complaints, reconciliation
from storelens.answers.answer import Answer
from storelens.answers.events import Event
from storelens.answers.parts import Section, Table
from storelens.answers.reading import Reading
from storelens.answers.tables import notes_of, table_of
from storelens.dates.baselines import context_baseline
from storelens.dates.period import Period
from storelens.metrics.query import Query, Ranking, Share
from storelens.metrics.wording import capitalised

_MOST_FINDINGS, _MOST_CATEGORIES, _WORST, _MONTH = 6, 12, 5, 28
LABOUR = ("labour_share", "revenue_per_labour_hour", "labour_hours", "labour_cost")
_STATEMENT = ("cost", "gross_profit", "gross_margin", "expenses", "net_profit", "net_margin")


def diagnosed(study: Study) -> Answer:
    """Empty where there is nothing to compare with."""
    reading = Reading(intent="diagnosis", query=study.query)
    return Answer.of(diagnosis.run(replace(study, reading=reading))) if _baseline(study) else Answer()


def causes(study: Study) -> Iterator[Event]:
    answer = diagnosed(study)
    findings = [each for each in answer.findings if each.kind != "holiday"]  # The summary names a holiday.
    if answer.status == "answered" and findings:
        yield Section(
            title=study.locale.tr("reports.causes"),
            text=answer.headline,
            findings=tuple(findings[:_MOST_FINDINGS]),
            chart=answer.chart if answer.drivers else None,
        )


def stores(study: Study) -> Iterator[Event]:
    yield from _listed(study, "stores", _by(study, "store", "target_attainment", "orders", "avg_ticket"))


def statement(study: Study) -> Iterator[Event]:
    if not (is_monthly(study) and study.catalog.available("gross_profit")):
        return
    query = estimated_if_need_be(study, _by(study, "store", *_STATEMENT))
    result = study.run(query)
    table = trimmed(table_of(result, study.catalog, study.locale), query.metric_ids)
    if len(table.rows) > 1:
        [total] = study.rows(query.replace(group_by=(), ranking=None))
        table = table.replace(rows=[*table.rows, total | {"store": study.locale.tr("reports.total")}])
    gross_only = not any(column.key.endswith("net_profit") for column in table.columns)
    text = study.locale.tr("reports.no_expenses") if gross_only else ""
    yield Section(title=study.locale.tr("reports.statement"), text=text, table=table)
    yield from notes_of(result, study.catalog, study.locale)
    yield from missing_costs(study, query)
    yield from (each.note(study) for each in double_costs(study, study.query))


def expenses(study: Study) -> Iterator[Event]:
    if is_monthly(study) and study.catalog.available("expenses", ["expense_type"]):
        query = study.query.replace(metrics=("expenses",), group_by=("expense_type",))
        yield from _listed(study, "expenses", _with_share(query))


def categories(study: Study) -> Iterator[Event]:
    if _is_long(study):
        query = _by(study, "category", "gross_margin", limit=_MOST_CATEGORIES)
        yield from _listed(study, "categories", _with_share(query))


def products(study: Study) -> Iterator[Event]:
    """With few products the worst sellers would repeat the best, and a single day's are chance."""
    lead, best = study.query.metric_ids[0], 10 if is_monthly(study) else 5
    query = _by(study, "product", "units", limit=best + _WORST)
    yield from _listed(study, "best", query.replace(ranking=Ranking(metric=lead, limit=best)))
    if _is_long(study) and len(study.rows(query)) == best + _WORST:
        worst = Ranking(metric=lead, descending=False, limit=_WORST)
        yield from _listed(study, "worst", query.replace(ranking=worst))


def dining(study: Study) -> Iterator[Event]:
    query, lead = study.query.replace(baseline=_baseline(study)), study.query.metric_ids[0]
    figures = (lead, "orders", "avg_ticket", "channel_fees", "profit_after_fees")
    if table := dine_in_and_delivery(study, query, *figures):
        yield Section(title=study.locale.tr("accounts.dining"), table=table)


def bills(study: Study) -> Iterator[Event]:
    if (found := reconcile(study, study.query)).checked.total():
        yield Section(
            title=study.locale.tr("accounts.reconciliation"),
            text=_sentence(study, reconciliation.verdict(study, found)),
            table=bill_wording.summary_table(found, study.locale) if found.differences and _is_long(study) else None,
        )


def reviews(study: Study) -> Iterator[Event]:
    if study.catalog.available("reviews") and (read := read_reviews(study, study.query)):
        themes = by_theme(read, study.locale)
        title, text = study.locale.tr("back_office.reviews"), _sentence(study, complaints.verdict(study, read))
        yield Section(title=title, text=text, table=themes if themes.rows and _is_long(study) else None)


def labour(study: Study) -> Iterator[Event]:
    metrics = tuple(name for name in LABOUR if study.catalog.available(name))
    result = study.run(study.query.replace(metrics=metrics, group_by=("store",))) if metrics else None
    if result and (table := trimmed(table_of(result, study.catalog, study.locale), metrics)).columns[1:]:
        yield Section(title=study.locale.tr("rota.lately"), table=table)


SOURCES = (causes, stores, dining, labour, statement, expenses, bills, reviews, categories, products)


def is_monthly(study: Study) -> bool:
    """A month or longer. Expenses come by the month, so a shorter period has no net profit worth reporting."""
    return study.query.period.length >= _MONTH


def _is_long(study: Study) -> bool:
    """A day's report is read on a phone, so it has a sentence where a longer one has a table."""
    return study.query.period.length > 1


def _sentence(study: Study, text: str) -> str:
    return capitalised(study.locale.tr("reports.sentence", text=text))


def _baseline(study: Study) -> Period | None:
    """The period before, where the data makes it a fair comparison."""
    usual = context_baseline(study.query.period)
    return usual if any(each.period.start == usual.start for each in comparisons(study, study.query)) else None


def _by(study: Study, dimension: str, *others: str, limit: int | None = None) -> Query:
    """Ranked by the report's leading figure, with those of the others that the data has."""
    lead = study.query.metric_ids[0]
    metrics = dict.fromkeys([lead, *(name for name in others if study.catalog.available(name, [dimension]))])
    ranking = Ranking(metric=lead, limit=limit)
    return study.query.replace(metrics=tuple(metrics), group_by=(dimension,), ranking=ranking)


def _with_share(query: Query) -> Query:
    return query.replace(metrics=(*query.metrics, Share(figure=query.metrics[0], over=query.group_by)))


def _listed(study: Study, name: str, query: Query) -> Iterator[Section]:
    if query.group_by[0] not in study.catalog.dimensions:
        return
    result, lead = study.run(query.replace(baseline=_baseline(study))), query.metric_ids[0]
    if len(result.rows) > 1:
        figures = (*query.metric_ids, f"{lead}_change_rate", f"{lead}_share")
        table = trimmed(table_of(result, study.catalog, study.locale), figures)
        yield Section(title=study.locale.tr(f"reports.{name}"), table=table)


def trimmed(table: Table, figures: tuple[str, ...]) -> Table:
    """The names, and those of the figures that have any value."""
    filled = {key for key in figures if any(row.get(key) is not None for row in table.rows)}
    return table.replace(columns=tuple(each for each in table.columns if not each.unit or each.key in filled))
