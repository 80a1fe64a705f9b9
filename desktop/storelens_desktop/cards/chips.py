"""The chips that show how a question was read. Changing one asks again."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from storelens.answers.answer import Answer
from storelens.answers.reading import Choice
from storelens.dates.baselines import previous, year_earlier
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.jobs import Job
from storelens.metrics.dimensions import STORE_DIMENSIONS, dimension_label
from storelens.metrics.query import PART, Condition, Filter, Query
from storelens.metrics.trees import found
from storelens.metrics.wording import member_name, scope_name, scope_text, side_text
from storelens.text.locale import Locale
from storelens_desktop import kit
from storelens_desktop.cards import edits
from storelens_desktop.cards.pickers import Member, MemberPicker, pick_dates

Actions = Iterable[kit.Action | None]

_TIME_MEMBERS = {"hour": range(24), "weekday": range(1, 8)}
_PLAIN_INTENTS = ("query", "comparison", "trend")
_RECENT = timedelta(365)
_WIDEST = 260


class Chips(QWidget):
    def __init__(self, context: kit.Context, answer: Answer, locale: Locale) -> None:
        super().__init__()
        self._context, self._locale, self._question = context, locale, answer.question
        self._reading, self._query = edits.reading_of(answer)
        self.setLayout(kit.Flow(self._chips(), spacing=6))

    def _chips(self) -> Iterable[QPushButton]:
        query, locale, tr = self._query, self._locale, self._context.tr
        yield self._menu_chip(tr("card.period"), period_text(query.period, locale), "calendar", self._periods)
        if query.baseline:
            text = locale.tr("card.versus", period=period_text(query.baseline, locale))
            yield self._menu_chip(tr("card.baseline"), text, "clock", self._baselines)
        if {*query.filtered}.isdisjoint(STORE_DIMENSIONS) and not self._context.has_one_store:
            yield self._chip(
                tr("card.stores"), locale.tr("card.all_stores"), "store", partial(self._pick, "store", None)
            )
        for each in query.filters:
            if not isinstance(each, Filter) or each.dimension in ("order", "cohort"):
                yield self._menu_chip(
                    tr("card.condition"), scope_name([each], locale), "filter", partial(self._removal, each)
                )
                continue
            is_place = each.dimension in STORE_DIMENSIONS
            name = tr("card.stores") if is_place else dimension_label(each.dimension, self._context.locale)
            yield self._chip(
                name,
                scope_text([each], locale),
                "store" if is_place else "filter",
                partial(self._pick, each.dimension, each),
            )
        if PART in query.group_by:
            sides = locale.tr("card.sides_gap").join(side_text(each, locale) for each in query.sides)
            yield self._menu_chip(dimension_label(PART, self._context.locale), sides, "filter", self._each_side)
        if not self._reading.topic:
            yield self._menu_chip(tr("card.metric"), edits.metrics_text(query, None, locale), "line", self._metrics)
        yield self._menu_chip(tr("card.add_filter"), tr("card.add_filter"), "add", self._dimensions)
        if not (query.baseline or self._reading.topic) and self._reading.intent in (*_PLAIN_INTENTS, "diagnosis"):
            yield self._menu_chip(tr("card.baseline"), tr("card.compare"), "add", self._baselines)

    def _chip(self, name: str, text: str, icon: str, on_click: kit.Callback) -> QPushButton:
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, kit.theme().px(_WIDEST))
        chip = kit.button(shown, on_click, "chip", icon)
        chip.setAccessibleName(name)
        chip.setAccessibleDescription(text)
        kit.set_tip(chip, text if shown != text else name)
        return chip

    def _menu_chip(self, name: str, text: str, icon: str, actions: Callable[[], Actions]) -> QPushButton:
        """The menu is worked out in the background, since it depends on the data."""

        def show(listed: Actions) -> None:
            kit.menu(chip, listed).popup(chip.mapToGlobal(chip.rect().bottomLeft()))

        chip = self._chip(
            name, text, icon, lambda: self._context.run(lambda _: list(actions()), show, owner=self, slot="menu")
        )
        return chip

    def _removal(self, condition: Condition) -> Actions:
        without = edits.with_filter(self._query, condition, None)
        return [kit.Action(self._context.tr("card.remove_condition"), partial(self._ask, without))]

    def _each_side(self) -> Actions:
        return [
            kit.Action(
                self._context.tr("card.only_side", side=side_text(each, self._context.locale)),
                partial(self._ask, edits.one_side(self._query, each)),
            )
            for each in self._query.sides
        ]

    def _periods(self) -> Actions:
        app, ahead = self._context.app, self._reading.intent == "forecast"
        span = app.engine.catalog().span()
        # "Yesterday" is of no use where the data ended long ago.
        if span and app.today() - span.end <= _RECENT:
            for phrase in self._context.tr("card.future_periods" if ahead else "card.past_periods").split(","):
                if period := app.grammar.period(phrase, app.today()):
                    yield kit.Action(phrase.capitalize(), partial(self._set_period, period))
            yield None
        if not ahead:
            yield from self._earlier(self._set_period)
        yield self._other_dates("card.period", self._query.period, self._set_period)

    def _baselines(self) -> Actions:
        yield from self._earlier(self._set_baseline)
        yield self._other_dates("card.baseline", self._query.baseline or self._query.period, self._set_baseline)
        if self._query.baseline and self._reading.intent in _PLAIN_INTENTS:
            yield kit.Action(
                self._context.tr("card.no_baseline"), partial(self._ask, edits.without_baseline(self._query))
            )

    def _earlier(self, use: Callable[[Period], None]) -> Actions:
        periods = {
            period_text(each, self._context.locale): each
            for each in (previous(self._query.period), year_earlier(self._query.period))
        }
        return [kit.Action(text, partial(use, period)) for text, period in periods.items()]

    def _other_dates(self, title_key: str, period: Period, use: Callable[[Period], None]) -> kit.Action:
        tr = self._context.tr
        return kit.Action(tr("card.other_dates"), partial(pick_dates, self._context, tr(title_key), period, use))

    def _metrics(self) -> Actions:
        catalog, query = self._context.app.engine.catalog(), self._query
        return [
            kit.Action(
                metric.label(self._context.locale),
                partial(self._ask, edits.with_metric(query, name)),
                "check" if name in query.metrics else "",
            )
            for name, metric in catalog.metrics.items()
            if catalog.available(name, query.dimensions)
        ]

    def _dimensions(self) -> Actions:
        catalog = self._context.app.engine.catalog()
        used = {"store", *self._query.filtered}
        return [
            kit.Action(dimension_label(name, self._context.locale), partial(self._pick, name, None))
            for name in (*catalog.dimensions, *_TIME_MEMBERS)
            if name not in used and all(catalog.available(each, [name]) for each in found(self._query.metrics[0], str))
        ]

    def _pick(self, dimension: str, old: Filter | None) -> None:
        context = self._context

        def load(_: Job) -> dict[Member, str]:
            members: Iterable[Member] = _TIME_MEMBERS.get(dimension) or context.app.engine.catalog().members(dimension)
            return {member: member_name(dimension, member, context.locale) for member in members}

        def use(new: Filter | None) -> None:
            self._ask(edits.with_filter(self._query, old, new))

        context.run(
            load, lambda members: MemberPicker(context, dimension, members, old, use).open(), owner=self, slot="menu"
        )

    def _set_period(self, period: Period) -> None:
        self._ask(edits.with_period(self._query, period))

    def _set_baseline(self, period: Period) -> None:
        self._ask(self._query.replace(baseline=period))

    def _ask(self, query: Query) -> None:
        app, reading = self._context.app, self._reading.replace(query=query, source="user")
        if query.period != self._query.period:  # A topic may put its own choice in the place of a default period.
            reading = reading.replace(options={k: v for k, v in reading.options.items() if k != "default_period"})
        if reading.intent in ("query", "comparison") and query.baseline != self._query.baseline:
            reading = reading.replace(intent="comparison" if query.baseline else "query")

        def prepare(_: Job) -> Choice:
            if self._reading.source != "user":
                app.reader.confirm(self._question, reading, app.today())  # It learns only what is a correction.
            return edits.choice_of(reading, app.engine.catalog(), self._locale)

        self._context.run(prepare, self._context.ask)
