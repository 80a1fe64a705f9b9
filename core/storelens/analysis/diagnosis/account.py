"""Puts a diagnosis into a headline, findings and a waterfall."""

from dataclasses import dataclass

from storelens.analysis.diagnosis.contrast import Contrast
from storelens.analysis.diagnosis.factors import Split
from storelens.analysis.diagnosis.segments import Segment
from storelens.analysis.study import Study
from storelens.analysis.wording import amount_text, brief, figure, metric_name, movement, shift
from storelens.answers.parts import Chart, Factor, Finding, Series
from storelens.dates.countries import holiday_named_on
from storelens.metrics.wording import capitalised

# A cause is the main one when it accounts for this much of the change.
_MAIN = 0.5
# The calendar is worth a sentence when it moves the figure by this much.
_FELT = 0.01
_HOLIDAYS_NAMED = 3


@dataclass(frozen=True)
class Diagnosis:
    contrast: Contrast
    segments: list[Segment]
    splits: dict[str, Split]
    is_noise: bool | None
    swing: float = 0
    # Of a single order that made most of the change.
    order: Finding | None = None

    @property
    def causes(self) -> list[Segment]:
        """The segments that are measured in the asked metric, or for profit in its gross part."""
        metric = self.contrast.metric.replace("net_profit", "gross_profit")
        return [segment for segment in self.segments if segment.metric == metric]


def verdict(study: Study, diagnosis: Diagnosis) -> str:
    contrast, locale, premise = diagnosis.contrast, study.locale, study.reading.premise
    before, after = contrast.values(contrast.metric)
    unit = study.metric(contrast.metric).unit
    words = {
        "metric": metric_name(study, contrast.metric),
        "value": figure(study, contrast.metric, after),
        "movement": movement(after, before, unit, locale),
        "gap": amount_text(after - before, unit, locale),
        "first": contrast.after.label,
        "second": brief(study, contrast.before.label),
    }
    mistaken = premise is not None and (contrast.change <= 0 if premise == "up" else contrast.change >= 0)
    if contrast.is_gap:
        opening = locale.tr("diagnosis.gap_above" if contrast.change > 0 else "diagnosis.gap_below", **words)
        opening = locale.tr("diagnosis.in_fact", sentence=opening) if mistaken else opening
    else:
        opening = locale.tr(f"diagnosis.not_{premise}" if mistaken else "diagnosis.changed", **words)
    return opening + _reason(study, diagnosis)


def factors(study: Study, diagnosis: Diagnosis) -> list[Factor]:
    return [
        Factor(split=split, name=name, label=capitalised(_factor_name(study, name)), change=change)
        for split, parts in diagnosis.splits.items()
        for name, change in parts.items()
    ]


def split_findings(study: Study, diagnosis: Diagnosis) -> list[Finding]:
    contrast, locale = diagnosis.contrast, study.locale
    unit, base = study.metric(contrast.metric).unit, abs(contrast.values(contrast.metric)[0])
    findings = []
    for split, parts in diagnosis.splits.items():
        if split == "calendar" and all(
            abs(part) < _FELT * base for name, part in parts.items() if name != "like_for_like"
        ):
            continue
        said = [
            locale.tr(
                "diagnosis.adds" if part > 0 else "diagnosis.takes",
                factor=_factor_name(study, name),
                amount=_size(study, diagnosis, part),
            )
            for name, part in sorted(parts.items(), key=lambda entry: -abs(entry[1]))
            if round(part, 3 if unit == "percent" else 2)
        ]
        if said:
            findings.append(
                Finding(text=locale.tr(f"diagnosis.split_{split}", parts=locale.tr("analysis.comma").join(said)))
            )
    return findings


def waterfall(study: Study, diagnosis: Diagnosis, split: str | None = None) -> Chart | None:
    """By the named split; or by segment, where there are any, and else by the first split."""
    contrast, locale = diagnosis.contrast, study.locale
    if split is None and diagnosis.causes:
        steps = {segment.name: segment.own_change for segment in diagnosis.causes}
        if spent := diagnosis.splits.get("profit", {}).get("expenses"):
            steps[capitalised(_factor_name(study, "expenses"))] = spent
        steps[locale.tr("diagnosis.the_rest")] = contrast.change - sum(steps.values())
    elif parts := diagnosis.splits.get(split or next(iter(diagnosis.splits), "")):
        steps = {capitalised(_factor_name(study, name)): part for name, part in parts.items()}
    else:
        return None
    metric, (before, after) = study.metric(contrast.metric), contrast.values(contrast.metric)
    return Chart(
        kind="waterfall",
        title=locale.tr(
            "diagnosis.waterfall", metric=metric.label(locale), first=contrast.after.label, second=contrast.before.label
        ),
        unit=metric.unit,
        labels=(contrast.before.label, *steps, contrast.after.label),
        series=(Series(name=metric.label(locale), values=(before, *steps.values(), after)),),
    )


def _reason(study: Study, diagnosis: Diagnosis) -> str:
    locale, change = study.locale, diagnosis.contrast.change
    split, parts = next(iter(diagnosis.splits.items()), ("", {}))
    factor = max(parts, key=lambda name: parts[name] * change, default=None)
    if diagnosis.order:
        return locale.tr("diagnosis.by_order")
    if diagnosis.causes and not (factor == "expenses" and abs(parts[factor]) > abs(diagnosis.causes[0].excess)):
        return _segment_reason(study, diagnosis)
    if diagnosis.is_noise and not diagnosis.segments:
        return _calendar_reason(study, diagnosis)
    if factor is None or split == "calendar" or not change:
        return ""
    return locale.tr("diagnosis.by_factor", factor=_factor_name(study, factor))


def _calendar_reason(study: Study, diagnosis: Diagnosis) -> str:
    contrast, locale = diagnosis.contrast, study.locale
    parts = {name: part for name, part in diagnosis.splits.get("calendar", {}).items() if name != "like_for_like"}
    is_felt = abs(contrast.change) > 2 * _FELT * abs(contrast.values(contrast.metric)[0])
    if not is_felt or (share := sum(parts.values()) / contrast.change) < _MAIN / 2:
        return locale.tr("diagnosis.noise")
    name = max(parts, key=lambda name: parts[name] * contrast.change)
    factor = _holidays(study, contrast) if name == "holidays" else _factor_name(study, name)
    return locale.tr("diagnosis.by_calendar" if share >= _MAIN else "diagnosis.partly_calendar", factor=factor)


def _holidays(study: Study, contrast: Contrast) -> str:
    days = (day for side in (contrast.after, contrast.before) for day in side.query.period.days())
    names = dict.fromkeys(name for day in days if (name := holiday_named_on(day, study.locale)))
    return study.locale.join(list(names)) if 0 < len(names) <= _HOLIDAYS_NAMED else _factor_name(study, "holidays")


def _segment_reason(study: Study, diagnosis: Diagnosis) -> str:
    change, first, locale = diagnosis.contrast.change, diagnosis.causes[0], study.locale
    along = [each for each in diagnosis.causes[:2] if each.excess * first.excess > 0]
    unit = study.metric(first.metric).unit
    key = "diagnosis.segment_apart" if diagnosis.contrast.is_gap else "diagnosis.segment_moved"
    names = [
        locale.tr(
            key,
            name=each.name,
            metric=metric_name(study, each.metric),
            shift=shift(each.after - each.before, unit, locale),
            gap=amount_text(each.after - each.before, unit, locale),
        )
        for each in along
    ]
    part = sum(each.own_change for each in along) / change if change else -1
    key = "by_segment" if part >= _MAIN else "partly_segment" if part > 0 else "despite_segment"
    return locale.tr(f"diagnosis.{key}", names=locale.join(names))


def _factor_name(study: Study, name: str) -> str:
    return metric_name(study, name) if name in study.catalog.metrics else study.locale.tr(f"diagnosis.factor_{name}")


def _size(study: Study, diagnosis: Diagnosis, part: float) -> str:
    """Cents mean nothing in an attribution of any size, nor do parts of an order."""
    unit = study.metric(diagnosis.contrast.metric).unit
    return amount_text(round(part) if abs(part) >= (1 if unit == "count" else 10) else part, unit, study.locale)
