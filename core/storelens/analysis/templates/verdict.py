"""What a review says: its comparison table, its score, its warnings and the advice that follows."""

from collections.abc import Iterator

from storelens.analysis.presentation import tile
from storelens.analysis.ranges import RulesOfThumb
from storelens.analysis.study import Study
from storelens.analysis.template_format import Template, Yardstick, said
from storelens.analysis.templates.standings import Review, Standing
from storelens.analysis.verdicts import against_range, range_text, shortfall
from storelens.analysis.wording import amount_text, figure, metric_name
from storelens.answers.parts import Advice, Chart, Column, Finding, Section, Series, Table
from storelens.dates.period import Period
from storelens.metrics.wording import capitalised

_MOST_WARNINGS, _WEEK = 4, 7


def comparison(study: Study, review: Review) -> Section | None:
    """The cells are text, since each row has a unit of its own."""
    locale = study.locale
    rows = [
        {
            "figure": study.metric(each.check.figure).label(locale),
            "value": figure(study, each.check.figure, each.value),
            **{kind: figure(study, each.check.figure, value) for kind, value in each.yardsticks.items()},
            "range": each.range and range_text(study, each.check.figure, each.range),
            "verdict": locale.tr(f"templates.{_verdict(study, each)}") if each.gaps else None,
        }
        for each in review.standings
        if each.yardsticks
    ]
    keys = [
        key for key in ("figure", "value", "past", "sisters", "range", "verdict") if any(row.get(key) for row in rows)
    ]
    table = Table(columns=tuple(Column(key=key, label=locale.tr(f"templates.{key}")) for key in keys), rows=rows)
    text = locale.tr("templates.rules_of_thumb") if "range" in keys else ""
    return Section(title=locale.tr("templates.comparison"), text=text, table=table) if rows else None


def score_section(study: Study, template: Template, review: Review, stores: list[Review]) -> Section:
    locale = study.locale
    rows = [
        {"figure": study.metric(each.check.figure).label(locale), "score": round(each.score or 0), "weight": share}
        for each, share in review.parts
    ]
    columns = (
        Column(key="figure", label=locale.tr("templates.figure")),
        Column(key="score", label=locale.tr("templates.score"), unit="count"),
        Column(key="weight", label=locale.tr("templates.weight"), unit="percent"),
    )
    scored = [each.check for each, _ in review.parts]
    absent = [metric_name(study, check.figure) for check in template.checks if check.weight and check not in scored]
    unscored = locale.tr("templates.unscored", names=locale.join(absent)) if absent else ""
    text = locale.tr("templates.scoring") + unscored
    ranked = sorted((each for each in stores if each.score is not None), key=lambda each: each.score or 0)
    shown = ranked if len(ranked) > 1 else []
    return Section(
        title=locale.tr("templates.score_title", score=review.score),
        text=text,
        figures=tuple(tile(study, "health_score", each.score).replace(label=each.store) for each in shown[:6]),
        table=Table(columns=columns, rows=rows),
    )


def score_chart(study: Study, review: Review) -> Chart:
    labels = tuple(study.metric(each.check.figure).label(study.locale) for each, _ in review.parts)
    scores = Series(name=study.locale.tr("templates.score"), values=tuple(round(s.score or 0) for s, _ in review.parts))
    title = study.locale.tr("templates.score_title", score=review.score)
    return Chart(kind="bar", title=title, unit="count", labels=labels, series=(scores,))


def range_findings(study: Study, review: Review) -> Iterator[Finding]:
    for each in review.standings:
        if each.range and (finding := against_range(study, each.check.figure, each.value)):
            yield finding


def warnings(study: Study, reviews: list[Review], period: Period) -> list[tuple[Finding | None, Advice | None]]:
    """For each figure that is flagged or short of its range, the costliest first."""
    found = []
    # Of several stores with the same weakness, the worst speaks for them; the table by store has the rest.
    pairs = sorted(
        ((review, each) for review in reviews for each in review.standings), key=lambda pair: -(pair[1].score or 0)
    )
    for review, each in {each.check.figure: (review, each) for review, each in pairs}.values():
        flagged = _flagged(study, each)
        if kind := "range" if each.gaps.get("range", 0) > 0 else flagged:
            name = review.store if len(reviews) > 1 else None
            text = _shortfall_text(study, name, each, flagged or kind)
            # A day or two say little about a month.
            monthly = _worth(each, kind, review.revenue * 30 / period.length) if period.length >= _WEEK else None
            # With one store, the range has been said already.
            finding = Finding(text=text, tone="bad") if flagged and (name or flagged != "range") else None
            found.append((monthly or 0, finding, _advice(study, name, each, text)))
    return [(finding, advice) for _, finding, advice in sorted(found, key=lambda each: -each[0])[:_MOST_WARNINGS]]


def _flagged(study: Study, standing: Standing) -> Yardstick | None:
    """Never a figure that is better than all of its reference range."""
    if standing.range and all(
        shortfall(study, standing.check.figure, standing.value, end) < 0 for end in standing.range
    ):
        return None
    worst = max(standing.gaps, key=standing.gaps.__getitem__, default=None)
    return worst if worst and standing.gaps[worst] >= study.workspace.load(RulesOfThumb).flag_gap else None


def _verdict(study: Study, standing: Standing) -> str:
    if _flagged(study, standing):
        return "flagged"
    return "weak" if standing.gaps.get("range", 0) > 0 or (standing.score or 0) < 70 else "sound"


def _shortfall_text(study: Study, store: str | None, standing: Standing, kind: Yardstick) -> str:
    name, locale = standing.check.figure, study.locale
    gap = locale.exact(standing.gaps[kind], "percent")
    if study.metric(name).unit == "percent":
        gap = amount_text(standing.value - standing.yardsticks[kind], "percent", locale)
    text = locale.tr(
        "templates.shortfall",
        metric=metric_name(study, name),
        value=figure(study, name, standing.value),
        gap=gap,
        yardstick=locale.tr(f"templates.than_{kind}", value=figure(study, name, standing.yardsticks[kind])),
    )
    return capitalised(_of(study, store, text))


def _worth(standing: Standing, kind: Yardstick, monthly_revenue: float) -> int | None:
    distance = abs(standing.yardsticks[kind] - standing.value)
    if standing.check.worth == "points":
        return round(distance * monthly_revenue)
    return round(distance / standing.value * monthly_revenue) if standing.check.worth and standing.value > 0 else None


def _advice(study: Study, store: str | None, each: Standing, why: str) -> Advice | None:
    text = said(each.check.advice, study.locale)
    return Advice(text=_of(study, store, text), because=why) if text else None


def _of(study: Study, store: str | None, text: str) -> str:
    return study.locale.tr("templates.of_store", store=store, text=text) if store else text
