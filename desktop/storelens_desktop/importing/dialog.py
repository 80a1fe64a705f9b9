"""Takes the files in turn, and stops only at one that needs a look."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from storelens.facts.overlap import OverlapError
from storelens.facts.schema import OnOverlap
from storelens.ingest.choices import AGAIN, YES, Choices
from storelens.ingest.importer import Importer
from storelens.ingest.preview import Preview
from storelens.jobs import Job
from storelens_desktop import kit
from storelens_desktop.importing.outcomes import Outcome, is_document, outcome_card, toast_outcomes
from storelens_desktop.importing.overlap_question import answer_buttons, overlap_view
from storelens_desktop.importing.preview_view import PreviewView

_WIDTH, _HEIGHT = 860, 660


class ImportDialog(kit.Dialog):
    def __init__(
        self, context: kit.Context, paths: list[Path], importer: Importer | None = None, choices: Choices | None = None
    ) -> None:
        super().__init__(context, context.tr("importing.title"))
        self._paths, self._choices = paths, choices or Choices()
        self._importer: Callable[[], Importer] = lambda: importer or context.app.importer
        self._outcomes: list[Outcome] = []
        self._preview: Preview | None = None
        self._view: PreviewView | None = None
        self._job = Job()
        self._answers = kit.row()
        self._actions = kit.boxed(self._answers)
        self._shown = kit.column(spacing=12)
        self._status, self._bar = kit.paragraph("", "strong"), kit.ProgressBar()
        self._scroll = kit.scrolled(self._shown)
        kit.add(self.body, self._status, self._bar, self._scroll)
        self.body.setStretch(2, 1)
        kit.add(self._footer, self._actions)
        self._scroll.hide()  # A routine file is gone in a moment, and needs no more than its progress bar.
        self._next()

    def done(self, result: int) -> None:
        self._job.cancel()
        self._let_go()
        super().done(result)

    @property
    def _path(self) -> Path:
        return self._paths[len(self._outcomes)]

    def _next(self, outcome: Outcome | None = None) -> None:
        self._outcomes += [outcome] if outcome else []
        self._let_go()
        self._view = None
        kit.clear(self._shown)
        if len(self._outcomes) < len(self._paths):
            self._prepare(self._choices)
        elif any(outcome.needs_reading for outcome in self._outcomes):
            self._show(
                self.context.tr("importing.finished"), [outcome_card(self.context, each) for each in self._outcomes]
            )
            self._name_cancel("kit.close")
        else:
            toast_outcomes(self.context, self._outcomes, partial(_open_for, self.context))
            self.accept()

    def _prepare(self, choices: Choices) -> None:
        path = self._path
        self._work("importing.reading", lambda job: self._importer().prepare(path, job, choices), self._prepared)

    def _prepared(self, preview: Preview) -> None:
        self._let_go()
        self._preview = preview
        if preview.misread:
            self._offer_again(preview, preview.misread.text(self.context.locale))
            return
        if preview.is_routine and not (self._view or preview.brings_a_store or preview.business or preview.replaces):
            self._commit(preview, None)
            return
        if is_document(preview.path) and not any(table.has_figures for table in preview.tables):
            self._next(Outcome(preview.path, error=self.context.tr("importing.document")))
            return
        tab, scrolled = (self._view.tab, self._scroll.verticalScrollBar().value()) if self._view else (None, 0)
        self._view = PreviewView(self.context, preview, self._prepare, tab)
        accept = kit.button(self.context.tr("importing.import"), lambda: self._accept(preview), "primary")
        accept.setEnabled(bool(preview.understood))
        self._show(self._counted(preview.path.name), [self._view], *self._skip_button(), accept)
        self.context.tasks.post(partial(self._scroll.verticalScrollBar().setValue, scrolled))

    def _offer_again(self, preview: Preview, text: str) -> None:
        tr = self.context.tr
        again = kit.button(tr("importing.read_again"), partial(self._prepare, Choices(answers={AGAIN: YES})), "primary")
        self._show(self._counted(preview.path.name), [kit.banner(text, "warning")], *self._skip_button(), again)

    def _accept(self, preview: Preview) -> None:
        """An answer that was typed and not yet applied must be seen in the preview first."""
        if self._view and self._view.apply_typed():
            return
        if preview.can_be_accepted:
            preview.accept_business()
            self._commit(preview, None)
        else:
            self.show_error(self.context.tr("importing.unsettled"))

    def _commit(self, preview: Preview, on_overlap: OnOverlap | None) -> None:
        context = self.context

        def store(job: Job) -> Outcome | OverlapError:
            try:
                return Outcome(preview.path, preview, self._importer().commit(preview, job, on_overlap))
            except OverlapError as error:
                return error
            finally:
                context.notify("data")

        self._work("importing.storing", store, partial(self._committed, preview))

    def _committed(self, preview: Preview, result: Outcome | OverlapError) -> None:
        if isinstance(result, Outcome):
            self._next(result)
            return
        self._view = None
        buttons = answer_buttons(self.context, partial(self._commit, preview))
        question = overlap_view(self.context, result.overlap)
        self._show(self._counted(preview.path.name), question, *self._skip_button(), *buttons)

    def _failed(self, text: str) -> None:
        if self._view and self._preview:
            self._prepared(self._take_preview())
            self.show_error(text)
        else:
            self._next(Outcome(self._path, error=text))

    def _work(self, doing: str, work: Callable[[Job], Any], done: Callable[[Any], None]) -> None:
        self._status.setText(self._counted(self.context.tr(doing, file=self._path.name)))
        self._bar.show_fraction(None)
        self._bar.show()
        self._scroll.setEnabled(False)
        self._name_cancel("kit.cancel")
        self.show_error("")
        # They stay, or Cancel would slide under the pointer that has just clicked Import.
        self._actions.setEnabled(False)
        progress = self._bar.show_fraction
        self._job = self.context.run(work, done, owner=self, slot="import", progress=progress, failed=self._failed)

    def _show(self, status: str, content: Sequence[QWidget], *buttons: QWidget) -> None:
        self._status.setText(status)
        self._bar.hide()
        self._scroll.setEnabled(True)
        if self._scroll.isHidden():
            self._grow()
        kit.replace(self._shown, *content, None)
        kit.replace(self._answers, *buttons)
        self._actions.setEnabled(True)

    def _grow(self) -> None:
        self._scroll.show()
        host = self.context.host
        size = QSize(kit.theme().px(_WIDTH), min(kit.theme().px(_HEIGHT), host.height() - 40))
        self.resize(size.boundedTo(self.screen().availableSize()))
        self.move(host.mapToGlobal(host.rect().center()) - self.rect().center())

    def _skip_button(self) -> list[QWidget]:
        left_out = Outcome(self._path)
        if len(self._paths) == 1:
            return []
        return [kit.button(self.context.tr("importing.skip_file"), lambda: self._next(left_out))]

    def _counted(self, text: str) -> str:
        return f"{text}  ({len(self._outcomes) + 1}/{len(self._paths)})" if len(self._paths) > 1 else text

    def _name_cancel(self, key: str) -> None:
        self.cancel_button.setText(self.context.tr(key))
        self.cancel_button.setAccessibleName(self.context.tr(key))

    def _take_preview(self) -> Preview:
        preview, self._preview = self._preview, None
        assert preview
        return preview

    def _let_go(self) -> None:
        """Delete the preview's files, unless they were stored or are being stored."""
        if self._preview and not any(task.job is self._job for task in self.context.tasks.running):
            preview = self._take_preview()
            self.context.run(lambda job: self._importer().discard(preview))


def _open_for(context: kit.Context, path: Path, choices: Choices) -> None:
    ImportDialog(context, [path], choices=choices).open()
