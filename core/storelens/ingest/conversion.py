"""Take one table from its cells to Parquet batches."""

from dataclasses import dataclass, replace
from pathlib import Path

from storelens.facts.schema import KINDS, REQUIRED, Batch, Kind
from storelens.facts.store import FactStore
from storelens.ingest.choices import NO_KIND, Choices, Inquiry, Message
from storelens.ingest.layouts import Layout
from storelens.ingest.meaning.assigning import settle_the_rest
from storelens.ingest.meaning.claims import could_be_figures, unknown_figures
from storelens.ingest.meaning.guards import confirm_guesses, decisive_columns
from storelens.ingest.meaning.kinds import recognise
from storelens.ingest.meaning.proposal import propose
from storelens.ingest.meaning.scoring import Score, Verdict
from storelens.ingest.meaning.setting import Setting
from storelens.ingest.meaning.understanding import understand
from storelens.ingest.preview import ColumnPreview, TablePreview
from storelens.ingest.rows.explaining import money_source
from storelens.ingest.rows.grain import grain_of
from storelens.ingest.rows.plan import Plan
from storelens.ingest.rows.planning import make_plan
from storelens.ingest.rows.review import Review, Skipped, review_rows
from storelens.ingest.rows.stored import stored_rows
from storelens.ingest.rows.writing import Contents, filled_counts, finish, write
from storelens.ingest.sources.grid import Scratch
from storelens.ingest.tables.table import Table
from storelens.ingest.vocabulary import key_of, says
from storelens.llm.model import ModelSource
from storelens.text.characters import shortened
from storelens.text.masking import masked

_EXAMPLES, _EXAMPLE_LENGTH = 3, 200
# More skipped rows than both of these are no stray typing errors.
_FEW_ROWS, _FEW_SHARE = 2, 0.05


class FastPathError(Exception):
    """A large file is not all written like its first rows, and must be read with care."""


@dataclass
class Conversion:
    table: Table
    layout: Layout
    given: Choices
    setting: Setting
    facts: FactStore
    scratch: Scratch
    # The name of a sheet that has its rows too.
    copy_of: str = ""

    def __post_init__(self) -> None:
        own = {key_of(column.header) for column in self.table.columns}
        roles = {header: role for header, role in self.given.roles.items() if key_of(header) in own}
        self.choices = replace(self.given, roles=roles).over(self.layout.choices)
        self.inquiry = Inquiry(self.given.answers, self.layout.choices.answers, map(key_of, roles))
        self.kinds: list[Kind] = []
        self._verdict = Verdict(Score(NO_KIND))
        self._examples = {
            column: [masked(column.header, shortened(text, _EXAMPLE_LENGTH)) for text in column.distinct[:_EXAMPLES]]
            for column in self.table.columns
        }

    def understand(self) -> None:
        if self.layout.only:
            self.table.keep_rows(*self.layout.only)
        found = understand(self.table, self.choices, self.layout.others, self.setting, self.inquiry)
        self.kinds, self._verdict = found

    def guess(self, models: ModelSource) -> None:
        if self._verdict.score.is_general and not self.table.grid.hidden:
            propose(self.table, self._verdict.score, models, self.inquiry, self.scratch.job)
            self.kinds = recognise(self.table, self.setting, self.inquiry)

    def convert(self, hasty: bool) -> TablePreview:
        table, inquiry, score = self.table, self.inquiry, self._verdict.score
        confirm_guesses(table, self.kinds, inquiry)
        unread = [column for column in unknown_figures(table) if not says("derived", column.header)]
        settle_the_rest(table, self.kinds, self.choices, inquiry)
        columns = [
            ColumnPreview(column.header, column.role, examples, column in unread)
            for column, examples in self._examples.items()
            if examples or not column.header.startswith("#")
        ]
        guessed = [key for key, doubt in inquiry.doubts.items() if doubt.topic == "kind" and doubt.proposal != NO_KIND]
        for key in guessed if not self.kinds else ():  # It cannot be read as what it seemed to be.
            del inquiry.doubts[key]
        stated = score.kind if (self._verdict.is_stated and not guessed) or score.kind == NO_KIND else ""
        preview = TablePreview(table.grid.name, self.layout, columns, self.kinds[0] if self.kinds else stated)
        preview.is_hidden, preview.copy_of = table.grid.hidden, self.copy_of
        preview.has_numbers = any(map(could_be_figures, table.own_columns))
        if self.kinds:
            plan = make_plan(table, self.kinds, hasty, self.setting, inquiry)
            preview.currency = plan.currency
            self._write(plan, preview)
            self._confirm_losses(preview)
            preview.reasons = [*self._kind_reason(), *money_source(plan)]
        preview.doubts, preview.notes, preview.learned = list(inquiry.doubts.values()), inquiry.notes, self._learned()
        return preview

    def _kind_reason(self) -> list[Message]:
        score = self._verdict.score
        if self._verdict.is_stated or self.layout.name or not score.points or score.kind not in self.kinds:
            return []
        return [Message("taken_for", {"kind": Message.of_kind(score.kind), "clues": score.best_clues})]

    def _write(self, plan: Plan, preview: TablePreview) -> None:
        """The first draft leaves out whatever may be a total, and is written again only if some of that is not."""
        cursor, main = self.table.cursor, self.kinds[0]
        draft = self._draft(plan, main, [])
        count, filled = filled_counts(cursor, draft)
        if filled.get(REQUIRED[main][0], 0) < count:
            preview.review = self._review(plan)
            self._note_left_out(plan)
        for kind in self.kinds:
            if kind != main or preview.review.cleared:
                draft = self._draft(plan, kind, preview.review.cleared)
            path = self.facts.new_file()
            inquiry = self.inquiry if kind == main else Inquiry({}, {})
            if contents := finish(cursor, kind, draft, path, inquiry, self.setting.known_names):
                grain = grain_of(plan, kind, (preview.batches[0][1] if preview.batches else contents).days)
                batch = Batch(kind, path, grain, self.layout.signature, own_day="business_day" in plan)
                preview.batches.append((batch, contents))
        preview.new_stores = self.setting.new_among(preview.batches[0][1].stores if preview.batches else [])

    def _draft(self, plan: Plan, kind: Kind, cleared: list[int]) -> Path:
        path = self.scratch.new_file()
        write(self.table.cursor, stored_rows(plan, kind, cleared, self.setting), path)
        return path

    def _review(self, plan: Plan) -> Review:
        review = review_rows(plan, self.inquiry)
        if plan.hasty and (review.total_rows > 1 or any(row.reason.name == "skip_bad_date" for row in review.skipped)):
            raise FastPathError
        return review

    def _note_left_out(self, plan: Plan) -> None:
        if "left_out" in plan:
            rows = f"FROM ({plan.rows()}) WHERE left_out IS NOT NULL AND fault IS NULL AND NOT labelled"
            sums = f"SELECT left_out, count(*), coalesce(sum(stated), 0)::DOUBLE {rows} GROUP BY 1 ORDER BY 1"
            for note, count, amount in self.table.select(sums):
                self.inquiry.note(note, count=count, amount=amount)

    def _confirm_losses(self, preview: TablePreview) -> None:
        skipped = preview.review.skipped
        rows = preview.batches[0][1].rows if preview.batches else 0
        unreadable = [row for row in skipped if row.reason.name != "skip_no_amount"]
        many = len(unreadable) > max(_FEW_ROWS, _FEW_SHARE * rows) or len(skipped) > rows
        lost = _of_lost_days(unreadable, *preview.batches[0]) if preview.batches else []
        if many or lost:
            first = (lost or unreadable or skipped)[0]
            self.inquiry.confirm("skipped", count=len(skipped), row=first.row, reason=first.reason)
        voided = sum(int(str(note.values["count"])) for note in self.inquiry.notes if note.name == "note_voided")
        if voided > max(_FEW_ROWS, rows) and not any(key.startswith("status:") for key in self.inquiry.doubts):
            self.inquiry.confirm("mostly_voided", count=voided)
        if self.table.grid.cut_off:
            self.inquiry.confirm("cut_off")

    def _learned(self) -> Choices:
        """Roles that were worked out are worked out afresh each time, so one odd file fixes nothing for good."""
        confirmed = decisive_columns(self.table) if "columns" in self.inquiry.doubts else []
        roles = {c.header: c.role for c in self.table.own_columns if c in confirmed or (c.guessed and c.is_chosen)}
        answers = self.inquiry.learned | ({"read_as": self.kinds[0]} if self.kinds else {})
        return Choices(roles, answers=answers).over(replace(self.choices, answers=self.layout.choices.answers))


def _of_lost_days(unreadable: list[Skipped], batch: Batch, contents: Contents) -> list[Skipped]:
    """The rows that may be all that a store has for a day. A lone line with a bad date is only a slip."""
    if KINDS[batch.kind].time == "list":
        return []
    undated = [row for row in unreadable if row.place[1] is None]
    lone = batch.grain == "line" and len(undated) < 2
    return [row for row in unreadable if row.place not in contents.store_days and not (lone and row in undated)]
