"""What became of each file."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtWidgets import QWidget

from storelens.facts.overlap import replaced_lines
from storelens.facts.records import ImportRecord
from storelens.ingest.choices import Choices
from storelens.ingest.preview import Preview
from storelens.ingest.rows.review import Skipped
from storelens.ingest.wording import headline, summary
from storelens.jobs import Job
from storelens.knowledge.formats import READERS
from storelens_desktop import kit
from storelens_desktop.importing.repeat import toast_repeat

_MOST_LISTED, _MOST_TOASTED = 5000, 3


@dataclass(frozen=True)
class Outcome:
    """With neither a record nor an error, the user left the file out."""

    path: Path
    preview: Preview | None = None
    record: ImportRecord | None = None
    error: str = ""

    @property
    def needs_reading(self) -> bool:
        left_out = self.preview and (
            self.preview.skipped or any(not t.batches and not t.notes for t in self.preview.tables)
        )
        return bool(self.error or left_out)

    @property
    def new_records(self) -> list[ImportRecord]:
        return [self.record] if self.record and self.preview and not self.preview.is_repeat else []


def outcome_card(context: kit.Context, outcome: Outcome) -> QWidget:
    card = kit.Card(outcome.path.name)
    if outcome.preview:
        kit.add(card.tools, kit.badge(context.tr("importing.imported"), "good"))
        kit.add(card.body, *map(kit.paragraph, summary(outcome.preview, context.locale)))
        kit.add(card.body, *map(kit.paragraph, replaced_lines(outcome.new_records, context.locale)))
        kit.add(card.body, *skipped_rows(context, outcome.preview.skipped))
    else:
        kit.add(card.tools, kit.badge(context.tr("importing.not_imported"), "bad" if outcome.error else "neutral"))
        if outcome.error:
            kit.add(card.body, kit.paragraph(outcome.error))
        if outcome.error and is_document(outcome.path):
            kit.add(card.body, kit.row(_library_button(context, outcome.path), None))
    return card


def is_document(path: Path) -> bool:
    return path.suffix.lower() in READERS


def _library_button(context: kit.Context, path: Path) -> QWidget:
    def add() -> None:
        button.setEnabled(False)
        context.change(
            "knowledge",
            lambda job: context.app.library.add([path], job),
            lambda added: context.toast("\n".join([added.summary(context.locale), *added.reasons(context.locale)])),
        )

    button = kit.button(context.tr("importing.to_library"), add, "primary")
    return button


def skipped_rows(context: kit.Context, skipped: list[tuple[str, Skipped]]) -> list[QWidget]:
    if not skipped:
        return []
    tr, several = context.tr, len({sheet for sheet, _ in skipped}) > 1
    rows = kit.RowList[tuple[str, Skipped]](
        context.locale,
        {
            tr("importing.row"): lambda each: f"{each[0]} {each[1].row}" if several else str(each[1].row),
            tr("importing.reason"): lambda each: each[1].reason.text(context.locale),
        },
        max_rows=4,
    )
    rows.show_items(skipped[:_MOST_LISTED])
    return [kit.paragraph(tr("importing.skipped", count=len(skipped)), "strong", "warning"), rows]


def toast_outcomes(context: kit.Context, outcomes: list[Outcome], start: Callable[[Path, Choices], None]) -> None:
    """`start` imports a repeated file with other answers."""
    previews = [outcome.preview for outcome in outcomes if outcome.preview]
    fresh = [record for outcome in outcomes for record in outcome.new_records]

    def undo(job: Job) -> None:
        for record in reversed(fresh):
            context.app.facts.undo(record.id, job)
            context.notify("data")

    if not fresh:
        for path, record in [(outcome.path, outcome.record) for outcome in outcomes if outcome.record][-1:]:
            toast_repeat(context, path, record, start)
        return
    action = kit.Action(context.tr("importing.undo"), lambda: context.run(undo, title=context.tr("importing.undo")))
    if len(previews) == 1:
        text = context.tr("importing.toast_one", summary=headline(previews[0], context.locale))
    else:
        text = context.tr("importing.toast_many", files=len(fresh), rows=sum(preview.rows for preview in previews))
        sales = [preview for preview in previews if preview.understood and preview.kinds[0] == "sales"]
        text = "\n".join([text, *(headline(preview, context.locale) for preview in sales[-_MOST_TOASTED:])])
    context.toast("\n".join([text, *replaced_lines(fresh, context.locale)]), action=action)
