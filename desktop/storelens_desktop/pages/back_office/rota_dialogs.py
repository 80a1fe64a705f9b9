"""The dialogs for one person's availability, and for the working rules."""

from collections.abc import Collection

from PySide6.QtWidgets import QCheckBox

from storelens.analysis.rota.settings import (
    Person,
    WorkingRules,
    change_staffing,
    load_rules,
    load_staffing,
    save_person,
)
from storelens.dates.period import Period
from storelens.dates.wording import time_label
from storelens.jobs import Job
from storelens.text.errors import UserError
from storelens_desktop import kit

_ANY_HOUR = Person(name="").latest


class PersonDialog(kit.Dialog):
    """With no person, it adds one."""

    def __init__(
        self, context: kit.Context, store: str, week: Period, taken: Collection[str], person: Person | None = None
    ) -> None:
        tr = context.wording("rota")
        super().__init__(context, person.name if person else tr("add_person"), form := kit.Form(), width=640)
        self._store, self._week, self._taken = store, week, taken
        self._person = old = person or Person(name="")
        self._name = form.add(tr("staff"), kit.text_field(old.name))
        form.show_field(self._name, not person)
        self._role = form.add(tr("role"), kit.text_field(old.role))
        self._wage = form.add(tr("wage"), kit.NumberField(old.wage or 0, 0, 10_000, 2))
        self._part_time = form.add("", kit.checkbox(tr("part_time"), old.part_time))
        self._days_off = self._day_boxes(form, tr("days_off"), old.days_off)
        self._leave = self._day_boxes(form, tr("leave"), [day.isoweekday() for day in old.leave if day in week])
        self._earliest = kit.NumberField(old.earliest, 0, 23, suffix=":00")
        self._latest = kit.NumberField(24 if old.latest == _ANY_HOUR else old.latest % 24, 0, 24, suffix=":00")
        form.add(tr("between"), kit.row(self._earliest, kit.label("–"), self._latest, None))
        self._least = form.add(tr("least_hours"), kit.NumberField(old.least_hours, 0, 112))
        if person:
            kit.add(
                self.buttons, kit.button(tr("remove"), lambda: self._store_person(old.replace(has_left=True)), "danger")
            )
        self.on_accept(context.tr("kit.save"), lambda: self._store_person(self._entered()))

    def _day_boxes(self, form: kit.Form, title: str, ticked: Collection[int]) -> dict[int, QCheckBox]:
        weekdays = [day.isoweekday() for day in self._week.days()]
        boxes = {day: kit.checkbox(time_label("weekday", day, self.context.locale), day in ticked) for day in weekdays}
        form.add(title, kit.row(*boxes.values(), None))
        return boxes

    def _entered(self) -> Person:
        old, name = self._person, " ".join(self._name.text().split())
        if not name or (name != old.name and name in self._taken):
            raise UserError("rota.name_needed")
        earliest, latest = int(self._earliest.value()), int(self._latest.value())
        leave = {day for day in self._week.days() if self._leave[day.isoweekday()].isChecked()}
        return Person(
            name=name,
            role=self._role.text().strip(),
            wage=self._wage.value() or None,
            part_time=self._part_time.isChecked(),
            days_off=frozenset(day for day, box in self._days_off.items() if box.isChecked()),
            leave=frozenset(leave | {day for day in old.leave if day not in self._week}),
            earliest=earliest,
            # 24:00 stands for closing time, and an end before the start is after midnight.
            latest=_ANY_HOUR if latest == 24 else latest + 24 * (latest <= earliest),
            least_hours=int(self._least.value()),
        )

    def _store_person(self, person: Person) -> bool:
        return self.save("settings", lambda _: save_person(self.context.app.workspace, self._store, person))


class RulesDialog(kit.Dialog):
    def __init__(self, context: kit.Context, store: str) -> None:
        tr, workspace = context.wording("rota"), context.app.workspace
        super().__init__(context, tr("rules"), kit.paragraph(tr("rules_hint"), "muted"), form := kit.Form())
        rules, staffing = load_rules(workspace), load_staffing(workspace).of(store)
        self._store, self._numbers = store, {}
        for name, field in WorkingRules.model_json_schema()["properties"].items():
            if field["type"] != "boolean":
                decimals = int(field["type"] == "number")
                number = kit.NumberField(getattr(rules, name), field["minimum"], field["maximum"], decimals)
                self._numbers[name] = form.add(tr(name), number)
        self._split = form.add("", kit.checkbox(tr("split_shifts"), rules.split_shifts))
        self._heads = form.add(tr("least_heads"), kit.NumberField(staffing.least_heads, 1, 100))
        self._sales = form.add(tr("sales_per_hour"), kit.NumberField(staffing.sales_per_hour or 0, 0, 100_000))
        self._sales.setSpecialValueText(tr("from_data"))
        self.on_accept(context.tr("kit.save"), self._store_rules)

    def _store_rules(self) -> bool:
        def write(_: Job) -> None:
            workspace.save(WorkingRules.model_validate(rules))
            change_staffing(workspace, self._store, least_heads=heads, sales_per_hour=sales)

        workspace, heads, sales = self.context.app.workspace, int(self._heads.value()), self._sales.value() or None
        rules = {name: field.value() for name, field in self._numbers.items()} | {
            "split_shifts": self._split.isChecked()
        }
        return self.save("settings", write)
