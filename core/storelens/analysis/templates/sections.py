"""A template's sections, each the answer to a question of its own."""

from dataclasses import replace

from storelens.analysis.changes import whole
from storelens.analysis.plain.absence import absence_text
from storelens.analysis.registry import analysis
from storelens.analysis.study import Study
from storelens.analysis.template_format import TemplateSection, said
from storelens.answers.answer import Answer
from storelens.answers.parts import Advice, Section
from storelens.answers.reading import Reading
from storelens.dates.period import Period
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import Share

_MOST_ROWS = 12


def section(study: Study, part: TemplateSection) -> tuple[Section, list[Advice]]:
    """One without data says which file would fill it."""
    title = said(part.title, study.locale)
    try:
        answer = _answer(study, part)
    except UnavailableError as error:
        return Section(title=title, text=absence_text(error, study.locale)), []
    rows = len(answer.table.rows) if answer.table else 0
    tabled = part.analysis == "figures" and 1 < rows <= _MOST_ROWS and not part.months
    return Section(
        title=title,
        text=answer.headline,
        figures=tuple(answer.figures),
        table=answer.table if tabled else None,
        chart=answer.chart if part.analysis in ("figures", "heat_map") else None,
        findings=tuple(answer.findings if part.analysis != "figures" else ()),
    ), answer.advice


def _answer(study: Study, part: TemplateSection) -> Answer:
    sums = [name for name in part.metrics if part.share and part.by and not study.metric(name).is_ratio]
    shares = (Share(figure=name, over=part.by[-1:]) for name in sums)
    query = whole(study.query).replace(metrics=(*part.metrics, *shares), group_by=part.by)
    if part.months:
        query = query.replace(period=Period.of_months(min(query.period.end, study.today), part.months))
    reading = Reading(intent="query", topic=part.analysis, query=query, options={"default_period": 1})
    return Answer.of(analysis(part.analysis)(replace(study, reading=reading)))
