"""An answer's content, which grows as its events arrive."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from storelens.answers.answer import Answer
from storelens.answers.parts import Chart
from storelens.answers.reading import Choice
from storelens.jobs import Job
from storelens_desktop import kit
from storelens_desktop.cards import edits
from storelens_desktop.cards.agents import agent_list
from storelens_desktop.cards.blocks import LONGEST_BUTTON, Blocks
from storelens_desktop.cards.chart_panel import ChartPanel
from storelens_desktop.cards.chips import Chips
from storelens_desktop.cards.growing import Block, GrowingColumn
from storelens_desktop.charts.kinds import kinds_for

_OPEN_SECTIONS, _OPEN_FINDINGS, _OPEN_ADVICE = 2, 3, 3
_LONGEST_HEADING, _ROW_OF_TILES = 160, 4
# The topics whose table is what one works from.
_LISTS = ("reorder", "prep", "rota")
_SHOWN_ROWS, _PICTURE_ROWS = 8, 30


class AnswerBody(GrowingColumn):
    """`compact` keeps the headline and the figures alone. A `picture` is complete at once, and has no controls."""

    def __init__(
        self,
        context: kit.Context,
        answer: Answer,
        compact: bool = False,
        *,
        picture: bool = False,
        chips: bool = True,
        job: Job | None = None,
    ) -> None:
        super().__init__(context)
        self._answer, self._compact, self._picture, self._job = answer, compact, picture, job
        self._has_chips = chips
        # The chart in the kind that the user chose.
        self.chart: Chart | None = None
        if picture or compact:
            self._catch_up()
        else:
            self.refresh()

    def _parts(self) -> Iterator[Block]:
        answer = self._answer
        blocks = Blocks(self._context, replace(self._context.locale, language=answer.language), not self._picture)
        controls = not (self._compact or self._picture)
        query = answer.reading and answer.reading.query
        yield Block("headline", answer.headline, self._headline)
        read_as = answer.reading.read_as if controls and self._has_chips and answer.headline and answer.reading else ""
        yield Block(
            "read_as", read_as, lambda: kit.paragraph(self._context.tr("card.read_as", sentence=read_as), "muted")
        )
        yield Block(
            "chips", controls and self._has_chips and query, partial(Chips, self._context, answer, blocks.locale)
        )
        yield from self._evidence(blocks)
        yield Block("notes", tuple(answer.caveats), partial(blocks.notes, answer.caveats))
        if not self._compact:
            yield from self._explanation(blocks)
        if controls:
            yield from self._ways_on(blocks)

    def _evidence(self, blocks: Blocks) -> Iterator[Block]:
        answer, table, in_full = self._answer, self._answer.table, _is_said_in_figures(self._answer)
        figures = answer.figures and (*answer.figures, in_full)
        tiles = Block("figures", figures, partial(blocks.figures, answer.figures, in_full))
        chart = Block("chart", answer.chart, partial(self._chart_panel, blocks))
        is_list = answer.reading is not None and answer.reading.topic in _LISTS
        found, rows = list(self._conclusions(blocks)), []
        if table and table.rows and not (in_full or (self._compact and (answer.chart or answer.figures))):
            build = partial(blocks.table, table, _PICTURE_ROWS if self._picture else _SHOWN_ROWS)
            is_repeated = answer.intent == "diagnosis" and len(table.rows) == 1 and not self._picture
            if is_detail := bool(
                answer.figures and (is_repeated or (answer.advice and answer.sections and not is_list))
            ):
                build = partial(blocks.folded, blocks.locale.tr("card.details"), build)
            rows = [Block("table", (id(table), is_detail), build)]
        if answer.advice and len(answer.figures) > _ROW_OF_TILES and not is_list:
            yield from (*found, tiles, chart, *rows)  # Two rows of tiles would push the actions off the screen.
            return
        yield tiles
        if is_list:
            yield from (*rows, *found, chart)
        elif answer.advice:  # The verdict, the cause and what to do come before their evidence.
            yield from (*found, chart, *rows)
        elif table and len(table.rows) == 1:  # It adds little to the headline.
            yield from (chart, *found, *rows)
        else:
            yield from (chart, *rows, *found)

    def _conclusions(self, blocks: Blocks) -> Iterator[Block]:
        answer = self._answer
        if not self._compact:
            findings, advice = tuple(answer.findings), tuple(answer.advice)
            shown = _OPEN_FINDINGS if advice else len(findings)
            yield Block("findings", findings and (findings, shown), partial(blocks.findings, findings, shown))
            leaks = {leak.key: leak for leak in answer.leaks}
            yield Block("advice", advice and (advice, *leaks), partial(blocks.advice, advice, _OPEN_ADVICE, leaks))

    def _explanation(self, blocks: Blocks) -> Iterator[Block]:
        answer, code = self._answer, self._answer.working.code if self._answer.working else ""
        yield Block("code", code, partial(blocks.code, code))
        yield Block("commentary", answer.commentary.strip(), partial(blocks.commentary, answer.commentary))
        for index, section in enumerate(answer.sections):
            is_extra = index >= _OPEN_SECTIONS or (answer.advice and len(answer.sections) > _OPEN_SECTIONS)
            folded = bool(is_extra) and 0 < len(section.title) <= LONGEST_BUTTON
            if not (folded and self._picture):
                yield Block(f"section {index}", (id(section), folded), partial(blocks.section, section, folded))

    def _ways_on(self, blocks: Blocks) -> Iterator[Block]:
        answer, job = self._answer, None if self._answer.done else self._job
        yield Block(
            "agents",
            answer.agents and (*answer.agents, bool(job)),
            partial(agent_list, self._context, answer.agents, job),
        )
        sources = Block("sources", tuple(answer.sources), partial(blocks.sources, answer.sources))
        choices = Block("choices", tuple(answer.choices), partial(blocks.choices, answer.choices))
        # A button that consents belongs right under what it consents to.
        yield from (choices, sources) if any(choice.action for choice in answer.choices) else (sources, choices)

    def _headline(self) -> QWidget:
        answer = self._answer
        if answer.status in ("error", "no_data"):
            return kit.banner(answer.headline, "bad" if answer.status == "error" else "warning")
        is_short = len(answer.headline) <= _LONGEST_HEADING and "\n" not in answer.headline
        return kit.paragraph(answer.headline, "body" if self._compact or not is_short else "heading")

    def _chart_panel(self, blocks: Blocks) -> QWidget:
        answer, chart = self._answer, self._answer.chart
        assert chart
        kinds = [] if self._compact or self._picture else kinds_for(chart, edits.adds_up(answer))
        drills = chart.keys and answer.reading and answer.reading.query and answer.intent != "forecast"
        return ChartPanel(
            chart, blocks.locale, kinds, partial(self._drill, blocks) if drills else None, self._keep_kind
        )

    def _keep_kind(self, chart: Chart) -> None:
        self.chart = chart

    def _drill(self, blocks: Blocks, index: int) -> None:
        def prepare(_: Job) -> Choice:
            catalog = self._context.app.engine.catalog()
            return edits.choice_of(edits.drilled(self._answer, index, catalog), catalog, blocks.locale)

        self._context.run(prepare, self._context.ask)


def _is_said_in_figures(answer: Answer) -> bool:
    """Whether the table would only repeat the key figures, which then show every digit in its place."""
    table, figures = answer.table, [figure.value for figure in answer.figures]
    return bool(
        table and len(table.rows) == 1 and all(table.rows[0].get(each.key) in figures for each in table.columns)
    )
