"""A message, and how an answer or a report becomes one."""

from collections.abc import Iterator
from typing import Self

from storelens.answers.answer import Answer
from storelens.answers.events import Note
from storelens.answers.parts import Table
from storelens.answers.plain import cell_text, paragraphs
from storelens.answers.reading import Choice
from storelens.reports.report import Report
from storelens.reports.text import report_text
from storelens.text.locale import Locale
from storelens.values import Frozen

_MOST_ROWS = 15


class Message(Frozen):
    title: str
    # Complete in itself, as a chat robot shows nothing else.
    text: str
    answer: Answer | None = None
    report: Report | None = None

    @classmethod
    def of_report(cls, report: Report) -> Self:
        return cls(title=report.name, text=report_text(report), report=report)

    @classmethod
    def of_answer(cls, title: str, answer: Answer, locale: Locale) -> Self:
        """Make a message of an answer's computed parts, caveats first, without the model's commentary."""
        blocks = [
            [title, *(f"⚠ {note.text}" for note in answer.caveats)],
            [answer.headline, *_rows(answer.table, locale), *(f"• {each.text}" for each in answer.findings)],
            *(
                [each.title, each.text, *_rows(each.table, locale), *(f"• {found.text}" for found in each.findings)]
                for each in answer.sections
                if each.table or each.findings or not any(choice.action for choice in answer.choices)
            ),
            [f"{number}. {advice.text}" for number, advice in enumerate(answer.advice, 1)],
        ]
        return cls(title=title, text=paragraphs(blocks), answer=answer)

    @property
    def actions(self) -> list[Choice]:
        return [choice for choice in self.answer.choices if choice.action] if self.answer else []

    @property
    def gist(self) -> str:
        if self.report:
            return next(iter([*self.report.warnings, *(each.text for each in self.report.chapters)]), "")
        return self.answer.headline if self.answer else self.text.removeprefix(self.title).strip()

    def remarked(self, remark: str, first: bool = False) -> Self:
        if not remark:
            return self
        text = f"{remark}\n\n{self.text}" if first else f"{self.text}\n\n{remark}"
        notes = [Note(text=remark), *self.answer.notes] if self.answer else []
        report = self.report
        if report and report.is_brief:  # Its picture goes in place of the text.
            noted = {"warnings": (remark, *report.warnings)} if first else {"footer": f"{report.footer} {remark}"}
            report = report.replace(**noted)
        return self.replace(text=text, answer=self.answer and self.answer.replace(notes=notes), report=report)


def _rows(table: Table | None, locale: Locale) -> Iterator[str]:
    """Yield a line for each row, since a chat's font aligns no columns."""
    if not table:
        return
    for row in table.rows[:_MOST_ROWS]:
        cells = ((column, cell_text(row.get(column.key), column, locale)) for column in table.columns)
        yield " · ".join(f"{column.label} {text}" if column.unit else text for column, text in cells)
    if len(table.rows) > _MOST_ROWS:
        yield locale.tr("assistant.more_rows", count=len(table.rows) - _MOST_ROWS)
