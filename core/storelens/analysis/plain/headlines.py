"""The one sentence that answers the question. It follows the result's shape, and takes every figure from its rows."""

from datetime import date

from storelens.analysis.changes import Comparison, changes_text
from storelens.analysis.charts import is_partial, lead_figure, traded_period
from storelens.analysis.holiday_notes import with_holiday
from storelens.analysis.study import Study
from storelens.analysis.wording import amount_text, brief, figure, group_name, metric_name, movement, shift
from storelens.dates.wording import period_text
from storelens.metrics.columns import keys_of, subject_of
from storelens.metrics.dimensions import CALENDAR_DIMENSIONS
from storelens.metrics.quantities import UNIT, has_unit, mixes_units
from storelens.metrics.query import Arithmetic, Change, Figure, Query, Rank, Share, Threshold, WhatIf, Window
from storelens.metrics.result import Result, Row
from storelens.metrics.trees import holds
from storelens.metrics.wording import dimension_name, groups_text, is_average, threshold_text

_FIGURES_SAID, _LEADERS_SAID = 3, 3


def single(study: Study, result: Result, compared: list[Comparison], row: Row | None = None) -> str:
    """Of an ungrouped result, or of one row of another."""
    row, locale, keys = row or result.rows[0], study.locale, keys_of(result.query)
    asked = [each for each in keys if not (isinstance(each, Share) and each.figure in keys)]
    # What was worked out from other figures is what the question was about.
    if not holds(tuple(asked), WhatIf):
        asked.sort(key=lambda each: not isinstance(each, Arithmetic | Rank))
    known = [each for each in asked if row.get(keys[each]) is not None] or asked[:1]
    # Several figures with two changes each would not read as a sentence; the findings have the rest.
    shown = compared if len(known) == 1 else compared[:1]
    said = [
        locale.tr(
            "analysis.was" if study.metric(each).numeric and not isinstance(each, Rank) else "analysis.was_named",
            metric=metric_name(study, each),
            value=_in_unit(study, each, row, keys[each]),
        )
        + _share_text(study, result, row, each)
        + changes_text(study, each, shown, named=each == known[0])
        for each in known[:_FIGURES_SAID]
    ]
    if asked[0] not in known:
        said.insert(0, locale.tr("analysis.unknown", metric=metric_name(study, asked[0])))
    return locale.tr("analysis.semicolon").join(said)


def grouped(study: Study, result: Result) -> str:
    lead = lead_figure(result)
    rows = [row for row in result.rows if row.get(result.key(lead)) is not None]
    if "review" in result.query.group_by:
        count = sum(row.get(name) or 0 for row in result.rows for name in ("reviews", "bad_reviews", "good_reviews"))
        if count:
            return study.locale.tr("analysis.reviews_listed", count=count)
    if result.shape == "ranking":
        return _ranked(study, result)
    if result.shape == "list" or not rows or not study.metric(lead).numeric:
        return _listed(study, result) if len(result.rows) > 1 or result.shape == "list" else _lone(study, result)
    if len(result.rows) == 1:
        return _lone(study, result)
    if result.baseline and (sentence := _moved(study, result, rows)):
        return sentence
    if mixes_units(result, lead, study.catalog):
        return _listed(study, result)
    if result.shape == "series" and result.query.group_by[0] in CALENDAR_DIMENSIONS:
        return _course(study, result, rows)
    if isinstance(lead, Rank):
        return _listed(study, result)
    return _pair(study, result, rows) if len(rows) == 2 else _extremes(study, result, rows)


def none_match(study: Study, query: Query) -> str:
    if not query.thresholds:
        return study.locale.tr("analysis.none_listed", groups=_groups_name(study, query))
    condition = _conditions(study, Result(query, [], query.period))
    key = "analysis.none_match" if query.group_by else "analysis.not_met"
    return study.locale.tr(key, groups=_groups_name(study, query), condition=condition)


def valued(study: Study, result: Result, row: Row, shown: Figure | None = None) -> str:
    """A group, with its leading figure or another in brackets."""
    shown, locale = shown or lead_figure(result), study.locale
    subject = subject_of(shown)
    now, before = row.get(result.key(subject)), row.get(f"{result.key(subject)}_baseline")
    own = subject.figure if isinstance(subject, Share) else subject
    value = _in_unit(study, own, row, result.key(own)) + _share_text(study, result, row, own)
    if isinstance(shown, Change) and now is not None and before is not None:
        unit = study.metric(subject).unit
        value = movement(now, before, unit, locale) if shown.rate else shift(now - before, unit, locale)
    if isinstance(subject, Rank) and now is not None:
        value = locale.tr("analysis.place" if before is None else "analysis.places", now=now, before=before)
    name = brief(study, group_name(row, result.query.group_by, locale))
    return name if subject == "idle_days" and "day" in row else locale.tr("analysis.valued", name=name, value=value)


def _in_unit(study: Study, shown: Figure, row: Row, key: str) -> str:
    value = figure(study, shown, row.get(key))
    if not (row.get(UNIT) and row.get(key) is not None and has_unit(shown, study.catalog)):
        return value
    return f"{value}{'/' if study.metric(shown).unit == 'money' else ' '}{row[UNIT]}"


def _share_text(study: Study, result: Result, row: Row, shown: Figure) -> str:
    keys = (key for each, key in keys_of(result.query).items() if isinstance(each, Share) and each.figure == shown)
    share = row.get(next(keys, ""))
    return "" if share is None else study.locale.tr("analysis.share", share=study.locale.exact(share, "percent"))


def _groups_name(study: Study, query: Query) -> str:
    names = [dimension_name(dimension, study.locale) for dimension in query.group_by]
    return names[0] if len(names) == 1 else study.locale.tr("analysis.combination")


def _conditions(study: Study, result: Result) -> str:
    """An average that all the rows were set against is given with its value."""
    locale, texts = study.locale, []
    for test in result.query.thresholds:
        text = threshold_text(test, locale, study.catalog.metrics)
        if isinstance(test, Threshold) and not isinstance(test.value, float) and is_average(test):
            averages = {row.get(result.key(test.value)) for row in result.rows}
            if len(averages) == 1:
                text = locale.tr("analysis.valued", name=text, value=figure(study, test.value, averages.pop()))
        texts.append(text)
    return locale.tr("phrases.and").join(texts)


def _lone(study: Study, result: Result) -> str:
    query, [row] = result.query, result.rows
    if query.metrics == query.metric_ids and not {*query.group_by} <= {*query.filtered}:
        name = metric_name(study, lead_figure(result))
        return study.locale.tr("analysis.only", metric=name, group=valued(study, result, row))
    name = brief(study, group_name(row, query.group_by, study.locale))
    compared = [Comparison("analysis.on_period", result.baseline, row, query)] if result.baseline else []
    return study.locale.tr("analysis.of_group", name=name, sentence=single(study, result, compared, row))


def _listed(study: Study, result: Result) -> str:
    query, locale = result.query, study.locale
    first = query.thresholds[0] if query.thresholds else None
    tested = first.metric if isinstance(first, Threshold) and isinstance(first.metric, Change | str) else None
    names = locale.join([valued(study, result, row, tested) for row in result.rows[:_LEADERS_SAID]])
    key = ("matching" if query.thresholds else "listed") + ("" if len(result.rows) <= _LEADERS_SAID else "_many")
    if "idle_days" in query.metrics and "day" in query.group_by:
        key = key.replace("listed", "idle")
    words = {"groups": _groups_name(study, query), "several": groups_text(query.group_by, locale), "names": names}
    condition, metric = _conditions(study, result), metric_name(study, lead_figure(result))
    return locale.tr(f"analysis.{key}", condition=condition, metric=metric, count=len(result.rows), **words)


def _ranked(study: Study, result: Result) -> str:
    query, ranking, locale = result.query, result.query.ranking, study.locale
    assert ranking
    by, end = ranking.metric, "top" if ranking.descending else "bottom"
    words = {"metric": metric_name(study, subject_of(by)), "groups": _groups_name(study, query)}
    if isinstance(by, Window) and query.thresholds and (ranking.limit, by.function, end) == (1, "running", "bottom"):
        name = valued(study, result, result.rows[0])
        return locale.tr("analysis.first_to", condition=_conditions(study, result), name=name, **words)
    if ranking.nth and not ranking.within and len(result.rows) == ranking.limit:
        name = valued(study, result, result.rows[-1], by)
        sentence = locale.tr(f"analysis.nth_{end}", place=ranking.limit, name=name, **words)
    else:
        sentence = _leaders(study, result, words)
    if query.thresholds:
        return locale.tr("analysis.among", condition=_conditions(study, result), sentence=sentence, **words)
    return sentence


def _leaders(study: Study, result: Result, words: dict[str, str]) -> str:
    ranking, locale = result.query.ranking, study.locale
    assert ranking
    by, key = ranking.metric, result.key(ranking.metric)
    within = ranking.within if ranking.within in result.query.group_by else None
    if within:
        first = list({row[within]: row for row in reversed(result.rows)}.values())[::-1]
    else:
        first = [row for row in result.rows if row[key] == result.rows[0][key]]
    then = [] if within else result.rows[len(first) : min(ranking.limit or 1, _LEADERS_SAID)]
    names = locale.join([valued(study, result, row, by) for row in first[:_LEADERS_SAID]])
    if not within and len(first) > 1:
        names = locale.tr("analysis.tied" if len(first) <= _LEADERS_SAID else "analysis.tied_many", names=names)
    how = "value" if study.metric(by).numeric else "date"
    if isinstance(by, Change):
        how = "place" if isinstance(by.figure, Rank) else "change"
    elif isinstance(by, Share):
        words = words | {"metric": metric_name(study, by)}
    sentence = locale.tr(f"analysis.{'top' if ranking.descending else 'bottom'}_{how}", name=names, **words)
    if within:
        return locale.tr("analysis.within", within=dimension_name(within, locale), sentence=sentence)
    others = locale.join([valued(study, result, row, by) for row in then])
    return sentence + (locale.tr("analysis.then", names=others) if others else "")


def _moved(study: Study, result: Result, rows: list[Row]) -> str | None:
    lead = lead_figure(result)
    change = Change(figure=lead, rate=study.metric(lead).unit != "percent" and not isinstance(lead, Rank))
    key, sign = result.key(change), -1 if isinstance(lead, Rank) else 1
    rows = sorted((row for row in rows if row.get(key) is not None), key=lambda row: sign * row[key])
    if len(rows) < 2 or not result.baseline:
        return None
    return study.locale.tr(
        "analysis.moved",
        metric=metric_name(study, lead),
        baseline=brief(study, period_text(result.baseline, study.locale)),
        counts=_counts(study, result.query, [sign * row[key] for row in rows]),
        high=valued(study, result, rows[-1], change.replace(rate=True)),
        low=valued(study, result, rows[0], change.replace(rate=True)),
    )


def _counts(study: Study, query: Query, changes: list[float]) -> str:
    up, down, locale = sum(each > 0 for each in changes), sum(each < 0 for each in changes), study.locale
    groups = groups_text(query.group_by, locale)
    groups = groups if query.group_by == ("day",) else locale.tr("analysis.counted", groups=groups)
    key = "up" if up == len(changes) else "down" if down == len(changes) else "both"
    return locale.tr(f"analysis.moved_{key}", up=up, down=down, count=len(changes), groups=groups)


def _course(study: Study, result: Result, rows: list[Row]) -> str:
    """Compares the later half with the earlier, since two single ends would mostly show noise."""
    lead, grain, locale = lead_figure(result), result.query.group_by[0], study.locale
    if isinstance(lead, Window) and lead.function == "running":
        name = brief(study, group_name(rows[-1], [grain], locale))
        value = figure(study, lead, rows[-1][result.key(lead)])
        return locale.tr("analysis.reached", metric=metric_name(study, lead), name=name, value=value)
    extremes, rows = _extremes(study, result, rows), _complete(study, result, rows)
    # Whole weeks on both sides, or the count of weekends would decide.
    half = len(rows) // 14 * 7 if grain == "day" else len(rows) // 2
    if half < 2:
        return extremes
    early, late = (sum(row[result.key(lead)] for row in part) / half for part in (rows[:half], rows[-half:]))
    moved = movement(late, early, study.metric(lead).unit, locale)
    return locale.tr(
        "analysis.course", extremes=extremes, span=locale.tr(f"analysis.span_{grain}", count=half), movement=moved
    )


def _complete(study: Study, result: Result, rows: list[Row]) -> list[Row]:
    """The rows of whole weeks, months or years."""
    grains, traded = (
        [each for each in result.query.group_by if each in CALENDAR_DIMENSIONS],
        traded_period(study, result),
    )
    return [row for row in rows if not any(is_partial(grain, row[grain], traded) for grain in grains)]


def _extremes(study: Study, result: Result, rows: list[Row]) -> str:
    """An unfinished month, or a closed day listed with 0, would always be the lowest, and is set aside in words."""
    lead, locale = lead_figure(result), study.locale
    key, rows = result.key(lead), sorted(rows, key=lambda row: -row[result.key(lead)])
    whole = _complete(study, result, rows) if study.metric(lead).additive else rows
    is_closed = not rows[-1][key] and (result.query.group_by, lead) == (("day",), "revenue")
    fair = [row for row in whole if row[key] or not is_closed]
    low, aside = rows[-1], ""
    if len(fair) > 1 and fair[-1][key] != low[key]:
        low, aside = fair[-1], locale.tr("analysis.but_closed" if is_closed else "analysis.but_partial")
    names = {"high": valued(study, result, rows[0]), "low": valued(study, result, low)}
    if result.query.group_by == ("day",):
        names["high"] = with_holiday(names["high"], date.fromisoformat(rows[0]["day"]), locale)
    return locale.tr("analysis.extremes", metric=metric_name(study, lead), **names) + aside


def _pair(study: Study, result: Result, rows: list[Row]) -> str:
    lead = lead_figure(result)
    key = result.key(lead)
    high, low = sorted(rows, key=lambda row: -row[key])
    return study.locale.tr(
        "analysis.pair" if high[key] > low[key] else "analysis.level",
        metric=metric_name(study, lead),
        high=valued(study, result, high),
        low=valued(study, result, low),
        gap=amount_text(high[key] - low[key], study.metric(lead).unit, study.locale),
    )
