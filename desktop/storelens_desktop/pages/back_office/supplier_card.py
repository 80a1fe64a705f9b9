"""One supplier's order for a store: edited, copied as a message and marked as placed."""

from dataclasses import replace
from datetime import timedelta

from storelens.analysis.ordering import wording
from storelens.analysis.ordering.lines import Line
from storelens.analysis.ordering.planning import OrderPlan
from storelens.analysis.ordering.settings import (
    Changed,
    Placed,
    SupplierTerms,
    change_quantity,
    place_orders,
    save_terms,
)
from storelens.dates.period import Period
from storelens.dates.wording import time_label
from storelens.metrics.result import Row
from storelens.metrics.wording import names_text
from storelens.text.characters import half_width
from storelens.text.errors import UserError
from storelens_desktop import kit
from storelens_desktop.pages.back_office.typed_table import TypedTable

_MOST_ROWS, _MOST_PACKS = 25, 100_000


class SupplierCard(kit.Card):
    def __init__(self, context: kit.Context, lines: list[Line], plan: OrderPlan) -> None:
        tr, self._supplier = context.wording("ordering"), lines[0].item.supplier or ""
        super().__init__(self._supplier or tr("no_supplier"))
        self._context, self._tr, self._today = context, tr, plan.today
        self._terms, self._remarks = plan.terms_of(self._supplier), kit.column(spacing=4)
        self._lines = {line.item.name: line for line in lines}
        self._total, table = kit.label("", "muted"), TypedTable(context, self._edit, _MOST_ROWS)
        table.cells.links = ("order_quantity",)
        table.allow_typing(table.cells.links)
        table.show_table(wording.order_table([wording.row_of(line, context.locale) for line in lines], context.locale))
        self._placed = kit.button(tr("mark_placed"), self._place, icon="check")
        self._copy = kit.button(tr("copy_message"), self._copy_message, "primary", "copy")
        kit.add(
            self.tools,
            self._total,
            kit.button(
                tr("terms"), lambda: TermsDialog(context, self._supplier, self._terms).open(), "quiet", "calendar"
            ),
            self._placed,
            self._copy,
        )
        if short := [line.item.name for line in lines if line.runs_out and line.counted and line.suggested]:
            said = tr("urgent", count=len(short), names=names_text(short, context.locale, 5))
            kit.add(self.body, kit.banner(said, "warning"))
        kit.add(self.body, table, self._remarks)
        self._sum_up()

    @property
    def _wanted(self) -> list[Line]:
        return [line for line in self._lines.values() if line.packs]

    def _sum_up(self) -> None:
        costs = [line.cost for line in self._wanted]
        amount = self._context.locale.prose(round(sum(filter(None, costs))), "money")
        costing = self._tr("costing", amount=amount) if costs and None not in costs else ""
        self._total.setText(self._tr("summary", count=len(costs)) + costing)
        remarks = wording.supplier_remarks([*self._lines.values()], self._terms, self._context.locale)
        kit.replace(self._remarks, *(kit.icon_line("info", "faint", kit.paragraph(each, "muted")) for each in remarks))
        for button in (self._placed, self._copy):
            button.setEnabled(bool(costs))

    def _edit(self, row: Row, _: str, text: str) -> None:
        line = self._lines[row["item"]] = replace(self._lines[row["item"]], typed=_packs_in(text))
        row |= wording.row_of(line, self._context.locale)
        self._sum_up()
        change = Changed(store=line.store, item=line.item.name, day=self._today, packs=line.packs)
        self._context.run(lambda _: change_quantity(self._context.app.workspace, change))

    def _copy_message(self) -> None:
        self._context.copy(wording.message(self._wanted, self._context.locale))

    def _place(self) -> None:
        orders = [
            Placed(
                store=line.store, item=line.item.name, quantity=line.quantity, ordered=self._today, arrives=line.arrives
            )
            for line in self._wanted
        ]
        self._placed.setEnabled(False)
        context, done = self._context, self._tr("placed")
        context.change(
            "settings",
            lambda _: place_orders(context.app.workspace, orders, self._today),
            lambda _: context.toast(done),
        )


class TermsDialog(kit.Dialog):
    def __init__(self, context: kit.Context, supplier: str, terms: SupplierTerms) -> None:
        tr, form, today = context.wording("ordering"), kit.Form(), context.app.today()
        super().__init__(context, tr("terms_of", supplier=supplier or tr("no_supplier")), form, width=680)
        self._supplier, lead = supplier, -1 if terms.lead_days is None else terms.lead_days
        self._lead = form.add(tr("lead_days"), kit.NumberField(lead, -1, 60))
        self._cycle = form.add(tr("order_days"), kit.NumberField(terms.order_days or 0, 0, 21))
        self._days = {
            day: kit.checkbox(time_label("weekday", day, context.locale), day in terms.weekdays) for day in range(1, 8)
        }
        form.add(tr("weekdays"), kit.row(*self._days.values(), None), tr("weekdays_hint"))
        self._minimum = form.add(tr("minimum"), kit.NumberField(terms.minimum, 0, 1_000_000), tr("minimum_hint"))
        for field, text in ((self._lead, "automatic"), (self._cycle, "automatic"), (self._minimum, "no_minimum")):
            field.setSpecialValueText(tr(text))
        closed = terms.closed if terms.closed and terms.closed.end >= today else None
        shown = closed or Period(start=today + timedelta(7), end=today + timedelta(13))
        self._first, self._last = kit.DateField(shown.start), kit.DateField(shown.end)
        self._first.setAccessibleName(tr("closure"))
        self._last.setAccessibleName(tr("closed_to"))
        self._first.dateChanged.connect(self._last.setMinimumDate)
        self._last.setMinimumDate(self._first.date())
        dates = kit.boxed(kit.row(self._first, kit.label(tr("closed_to")), self._last))
        dates.setEnabled(bool(closed))
        self._closes = kit.checkbox(tr("closed_from"), bool(closed), dates.setEnabled)
        form.add(tr("closure"), kit.row(self._closes, dates, None), tr("closure_hint"))
        self.on_accept(context.tr("kit.save"), self._save)

    def _save(self) -> bool:
        terms = SupplierTerms(
            lead_days=None if self._lead.value() < 0 else int(self._lead.value()),
            order_days=int(self._cycle.value()) or None,
            weekdays=frozenset(day for day, box in self._days.items() if box.isChecked()),
            closed=Period(start=self._first.value, end=self._last.value) if self._closes.isChecked() else None,
            minimum=self._minimum.value(),
        )
        return self.save("settings", lambda _: save_terms(self.context.app.workspace, self._supplier, terms))


def _packs_in(text: str) -> float:
    try:
        packs = float(half_width(text).replace(",", "").strip() or 0)
    except ValueError:
        packs = -1
    if not 0 <= packs <= _MOST_PACKS:
        raise UserError("ordering.bad_quantity", text=text, most=_MOST_PACKS)
    return packs
