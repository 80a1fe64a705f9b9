"""A store's order, with a card for each supplier, and what is on its way."""

from dataclasses import dataclass
from datetime import date, timedelta

from storelens.analysis.kitchen.unsettled import unsettled_notes
from storelens.analysis.ordering import wording
from storelens.analysis.ordering.lines import Supplied
from storelens.analysis.ordering.planning import OrderPlan, plan_orders
from storelens.analysis.ordering.settings import (
    Placed,
    cancel_orders,
)
from storelens.answers.events import Note
from storelens.answers.parts import Column
from storelens.dates.countries import Country
from storelens.dates.holidays import holiday_name, holiday_period
from storelens.dates.period import Period
from storelens.facts.schema import Kind
from storelens.goods.notes import NoteLine, ReadNote
from storelens.jobs import Job
from storelens_desktop import kit
from storelens_desktop.cards.blocks import Blocks
from storelens_desktop.pages.back_office.kitchen.note import NoteDialog, note_button, open_note
from storelens_desktop.pages.back_office.store_tab import StoreTab
from storelens_desktop.pages.back_office.supplier_card import SupplierCard
from storelens_desktop.pages.back_office.tab import missing_file
from storelens_desktop.pages.back_office.view import View

_MOST_ROWS, _HOLIDAY_REACH = 25, 60
_TYPED: tuple[Kind, ...] = ("stock", "purchases", "waste")


@dataclass(frozen=True)
class _Loaded:
    plan: OrderPlan
    caveats: list[str]
    unsettled: list[Note]
    holidays: list[Period]


class OrderTab(StoreTab[_Loaded]):
    title_key, needs = "ordering.tab", ("sales",)

    def __init__(self, context: kit.Context) -> None:
        super().__init__(context)
        self._tr = context.wording("ordering")
        self._holiday: Period | None = None
        self._when: kit.Select[Period | None] = kit.Select({}, None, self._pick_holiday)
        self._when.setAccessibleName(context.tr("card.period"))
        self._all = kit.checkbox(self._tr("show_all"), False, lambda _: self.reload())
        self._cards = kit.column(spacing=14)
        notes = (note_button(context, kind, lambda: self.view.filters) for kind in _TYPED)
        kit.add(self.body, kit.row(self._when, *notes, None, self._all), self._cards)

    def load(self, view: View, job: Job) -> _Loaded:
        today = view.app.today()
        study = self.store_study(view, job, self._holiday or Period.of_day(today))
        plan = plan_orders(study)
        caveats = list(wording.caveats(study, plan, plan.lines))
        return _Loaded(plan, caveats, list(unsettled_notes(study)), _coming_holidays(today, study.country))

    def fill(self, loaded: _Loaded) -> None:
        context, tr, plan = self.context, self._tr, loaded.plan
        holidays: dict[Period | None, str] = {
            each: holiday_name(each.holiday or "", context.locale) for each in loaded.holidays
        }
        self._when.set_options({None: tr("next_delivery"), **holidays}, self._holiday)
        self._when.setVisible(bool(holidays))
        shown = [
            each for each in plan.lines if self._all.isChecked() or each.suggested or each.packs or each.for_minimum
        ]
        cards = [SupplierCard(context, lines, plan) for lines in wording.by_supplier(shown).values()]
        kit.replace(self._cards, *map(Blocks(context, context.locale).note, loaded.unsettled), *cards)
        if not plan.lines:
            kit.add(
                self._cards, missing_file(context, "recipes" if plan.unknown else "stock", can_type=not plan.unknown)
            )
        elif not cards:
            kit.add(self._cards, kit.banner(tr("all_stocked"), "good"))
        if plan.on_the_way:
            kit.add(self._cards, self._on_the_way(plan))
        notes = (
            kit.paragraph(text, "caption") for text in (tr("edit_hint"), tr("basis"), *loaded.caveats) if plan.lines
        )
        kit.add(self._cards, kit.column(*notes, spacing=4))

    def _on_the_way(self, plan: OrderPlan) -> kit.Card:
        context, tr = self.context, self._tr
        items = {line.item.name: line.item for line in plan.lines}

        def cancel(*orders: Placed) -> None:
            context.change("settings", lambda _: cancel_orders(context.app.workspace, orders))

        def receive(order: Placed) -> None:
            """The whole delivery that it is part of, at the latest prices, for the user to correct."""
            supplier = items[order.item].supplier
            due = [e for e in plan.on_the_way if (items[e.item].supplier, e.arrives) == (supplier, order.arrives)]

            def begin(dialog: NoteDialog) -> None:
                dialog.confirm_only(ReadNote(tuple(_delivered(e, items[e.item]) for e in due), (), supplier or ""))
                # A later day's delivery closes its order by itself, and an undo or a line left out keeps it open.
                dialog.accepted.connect(lambda: cancel(*(e for e in due if e.ordered >= dialog.day)))

            open_note(context, "purchases", self.view.filters, begin)

        rows: kit.RowList[Placed] = kit.RowList(
            context.locale,
            {
                tr("item"): lambda each: each.item,
                Column(key="packs", label=tr("order_quantity"), unit="count"): lambda each: (
                    each.quantity / items[each.item].pack
                ),
                tr("unit"): lambda each: items[each.item].unit or tr("piece"),
                tr("arrives"): lambda each: wording.short_day(each.arrives, context.locale),
            },
            [kit.RowAction(tr("arrived"), receive), kit.RowAction(tr("cancel"), cancel)],
            max_rows=_MOST_ROWS,
        )
        rows.show_items(plan.on_the_way)
        return kit.Card(tr("on_the_way"), rows)

    def _pick_holiday(self, holiday: Period | None) -> None:
        self._holiday = holiday
        self.reload()


def _delivered(order: Placed, item: Supplied) -> NoteLine:
    return NoteLine(
        item.name, order.quantity / item.pack, item.unit, item.price and round(order.quantity * item.price, 2)
    )


def _coming_holidays(today: date, country: Country) -> list[Period]:
    days = (today + timedelta(ahead) for ahead in range(1, _HOLIDAY_REACH))
    days_off = (day for day in days if country.day_type(day) == "holiday")
    runs = (holiday_period(name, day.year) for day in days_off if (name := country.holiday_on(day)))
    return [run for run in dict.fromkeys(runs) if run and run.start > today]
