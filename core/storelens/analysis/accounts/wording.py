"""A reconciliation as the user reads it: its tables, findings and notes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from storelens.analysis.accounts.differences import Difference, DifferenceKind, Obstacle, Reconciliation
from storelens.answers.events import Note
from storelens.answers.parts import Column, Finding, Table
from storelens.facts.overlap import stores_and_days
from storelens.metrics.dimensions import dimension_label
from storelens.text.locale import Locale

KINDS: tuple[DifferenceKind, ...] = get_args(DifferenceKind)


def difference_table(differences: Sequence[Difference], locale: Locale) -> Table:
    """A row for each, the gravest kinds first."""
    rows = [
        {
            "kind": each.kind,
            "is_disputed": each.is_disputed,
            "difference": locale.tr(f"accounts.{each.kind}"),
            "store": each.store,
            "channel": each.channel,
            "day": str(each.day),
            "order": each.order_no,
            "expected": each.expected,
            "billed": each.billed,
            "short": each.amount,
        }
        for each in sorted(differences, key=lambda each: KINDS.index(each.kind))
    ]
    return Table(columns=_columns(locale, ("store", "channel", "day", "order"), "expected", "billed"), rows=rows)


def summary_table(found: Reconciliation, locale: Locale) -> Table:
    """A row for each kind, store and channel."""
    counts = Counter((each.kind, each.store, each.channel) for each in found.differences)
    rows = [
        {"difference": locale.tr(f"accounts.{kind}"), "store": store, "channel": channel, "short": amount}
        | {"count": counts[kind, store, channel]}
        for kind in KINDS
        for (store, channel), amount in sorted(found.totals(kind, "store", "channel").items(), key=lambda at: -at[1])
    ]
    *named, short = _columns(locale, ("store", "channel"))
    count = Column(key="count", label=locale.tr("accounts.count"), unit="count")
    # What is not yet billed is no shortfall.
    return Table(columns=(*named, count, short.replace(label=locale.tr("accounts.amount"))), rows=rows)


def findings(found: Reconciliation, locale: Locale) -> Iterator[Finding]:
    """What each kind of difference comes to, and what to do about it."""
    for kind in KINDS:
        if own := [each for each in found.differences if each.kind == kind]:
            short = sum(each.amount for each in own if each.amount > 0 or kind == "overcharged")
            over = -sum(each.amount for each in own if each.amount < 0)
            text = locale.tr(
                f"accounts.found_{kind}",
                count=len(own),
                expected=locale.prose(sum(each.expected or 0 for each in own), "money", scaled=False),
                billed=locale.prose(sum(each.billed or 0 for each in own), "money", scaled=False),
                short=locale.prose(short, "money", scaled=False),
                over=locale.prose(over, "money", scaled=False),
                where=locale.join([*dict.fromkeys(each.store for each in own)][:5]),
            )
            yield Finding(text=text, tone="bad" if any(each.is_disputed for each in own) else "neutral")


def notes(found: Reconciliation, locale: Locale) -> Iterator[Note]:
    """One for each channel and each reason for which orders were not checked."""
    reasons: dict[tuple[Obstacle, str], list[str]] = {}
    for obstacle, store, channel in sorted(found.unchecked):
        reasons.setdefault((obstacle, channel), []).append(store)
    for (obstacle, channel), stores in reasons.items():
        days = sorted({day for store in stores for day in found.unchecked[obstacle, store, channel]})
        text = locale.tr(f"accounts.{obstacle}", channel=channel, where=stores_and_days(stores, days, locale))
        yield Note(text=text, page="data" if obstacle == "no_till" else "")


def _columns(locale: Locale, dimensions: Sequence[str], *amounts: str) -> tuple[Column, ...]:
    return (
        Column(key="difference", label=locale.tr("accounts.difference")),
        *(Column(key=name, label=dimension_label(name, locale)) for name in dimensions),
        *(Column(key=key, label=locale.tr(f"accounts.{key}"), unit="money") for key in (*amounts, "short")),
    )
