"""What else is known of a segment: since when, whether its stock ran out, and whether other stores saw the same."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from statistics import median

from storelens.analysis.diagnosis.contrast import Contrast
from storelens.analysis.diagnosis.segments import Segment
from storelens.analysis.grouping import grouped
from storelens.analysis.study import Study
from storelens.analysis.wording import brief, figure, metric_name, movement, tone
from storelens.answers.parts import Finding
from storelens.dates.period import Period
from storelens.dates.wording import period_text, time_label
from storelens.metrics.dimensions import PRODUCT_DIMENSIONS, STORE_DIMENSIONS
from storelens.metrics.query import Filter, Query
from storelens.metrics.wording import member_name, names_text

# Another store shares a movement when its own is at least this part of it.
_ALIKE, _FAINTLY_ALIKE = 0.5, 0.2
# One empty shelf on one count is everyday life, and explains no month.
_MOSTLY = 0.5


@dataclass(frozen=True)
class Shelves:
    empty: list[str]
    since: date | None


def segment_finding(study: Study, segment: Segment, contrast: Contrast | None = None) -> Finding:
    locale, definition = study.locale, study.metric(segment.metric)
    gap = contrast if contrast and contrast.is_gap else None
    text = locale.tr(
        "diagnosis.segment_gap" if gap else "diagnosis.segment" if segment.before else "diagnosis.segment_new",
        name=segment.name,
        metric=metric_name(study, segment.metric),
        before=figure(study, segment.metric, segment.before),
        after=figure(study, segment.metric, segment.after),
        movement=movement(segment.after, segment.before, definition.unit, locale),
        first=gap and gap.after.label,
        second=gap and gap.before.label,
        when=_when(study, segment),
    )
    return Finding(text=text, tone=tone(definition.good, segment.excess), where=segment.filters)


def circumstances(study: Study, contrast: Contrast, segment: Segment) -> Iterator[Finding]:
    if segment.excess < 0 and (shelves := shelves_of(study, contrast.after.query, segment)):
        if shelves.since:
            day, products = (
                brief(study, time_label("day", shelves.since, study.locale)),
                names_text(shelves.empty, study.locale),
            )
            text = study.locale.tr("diagnosis.ran_out", products=products, day=day)
            yield Finding(text=text, tone="bad", where=segment.filters, kind="ran_out")
        else:
            yield Finding(text=study.locale.tr("diagnosis.in_stock", name=segment.name), where=segment.filters)
    if not contrast.is_gap and (elsewhere := compared_with_others(study, contrast, segment.metric, segment)):
        yield elsewhere


def shelves_of(study: Study, query: Query, segment: Segment) -> Shelves | None:
    """The segment's products that most stock counts since its fall found sold out; None where no count could tell."""
    filters = query.replace(filters=(*query.filters, *segment.filters)).filters_on(
        *STORE_DIMENSIONS, *PRODUCT_DIMENSIONS
    )
    dimensions = [name for each in filters for name in each.dimensions]
    if not (
        set(segment.where) & set(PRODUCT_DIMENSIONS) and study.catalog.available("stock", [*dimensions, "product"])
    ):
        return None
    spell = segment.spell
    period = Period(start=spell.start, end=spell.end or query.period.end) if spell else query.period
    days = study.catalog.coverage("stock").days(period, study.catalog.stores_under(filters))
    on_days = (*filters, Filter(dimension="day", values=tuple(map(str, days)))) if days else ()
    counted = Query(metrics=("stock",), period=period, filters=on_days, group_by=("product", "day"))
    counts = grouped((row for row in (study.rows(counted) if days else []) if row["product"]), ["product"])
    out = {str(name): [row["day"] for row in rows if row["stock"] <= 0] for (name,), rows in counts.items()}
    empty = {n: date.fromisoformat(out[n][0]) for n in out if len(out[n]) >= _MOSTLY * len(counts[n,])}
    return Shelves(list(empty), min(empty.values(), default=None)) if counts else None


def _when(study: Study, segment: Segment) -> str:
    if not (spell := segment.spell):
        return ""
    period = period_text(Period(start=spell.start, end=spell.end or spell.start), study.locale)
    return study.locale.tr("diagnosis.during" if spell.end else "diagnosis.since", period=brief(study, period))


def compared_with_others(
    study: Study, contrast: Contrast, metric: str, segment: Segment | None = None
) -> Finding | None:
    """Whether the stores outside the question, or outside the segment, moved likewise."""
    filters = (*contrast.after.query.filters, *(segment.filters if segment else ()))
    places = [each for each in filters if isinstance(each, Filter) and each.dimension in STORE_DIMENSIONS]
    if not places or len(study.catalog.members("store")) < 2:
        return None
    place = next((each for each in places if each.dimension == "store"), places[0])
    kept = tuple(each for each in filters if each not in places)
    query = Query(
        metrics=(metric,),
        period=contrast.after.query.period,
        baseline=contrast.before.query.period,
        filters=(place.replace(exclude=not place.exclude), *kept),
        group_by=("store",),
    )
    others = {
        row["store"]: row[f"{metric}_change_rate"]
        for row in study.rows(query)
        if row.get(f"{metric}_change_rate") is not None
    }
    before, after = (segment.before, segment.after) if segment else contrast.values(metric)
    if not others or before <= 0 or after == before:
        return None
    alike = [store for store, rate in others.items() if rate / (after / before - 1) >= _ALIKE]
    key = "only_here" if not alike else "everywhere" if 2 * len(alike) > len(others) else "some_others"
    if key == "only_here" and median(others.values()) / (after / before - 1) >= _FAINTLY_ALIKE:
        key = "less_elsewhere"
    named = [each for each in segment.filters if each not in places] if segment else []
    name = " · ".join(member_name(each.dimension, each.values[0], study.locale) for each in named)
    return Finding(
        text=study.locale.tr(
            f"diagnosis.{key}",
            name=study.locale.tr("diagnosis.metric_of", scope=name, metric=metric_name(study, metric))
            if name
            else metric_name(study, metric),
            stores=names_text(alike, study.locale),
            movement=movement(1 + median(others.values()), 1, "number", study.locale),
        ),
        where=segment.filters if segment else (),
        kind=key,
    )
