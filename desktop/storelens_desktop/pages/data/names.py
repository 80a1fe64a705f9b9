"""Renaming and merging stores and products."""

from dataclasses import dataclass

from storelens.jobs import Job
from storelens.metrics.dimensions import dimension_label
from storelens.text.characters import folded
from storelens.text.errors import UserError
from storelens_desktop import kit
from storelens_desktop.importing.overlap_question import rename
from storelens_desktop.pages.data.tab import Tab

_LISTED = 500


@dataclass(frozen=True)
class Member:
    name: str
    former_names: tuple[str, ...]


class NamesTab(Tab):
    def __init__(self, context: kit.Context) -> None:
        super().__init__(context)
        tr, locale = context.tr, context.locale
        self._names: tuple[str, ...] = ()
        self._former: dict[str, tuple[str, ...]] = {}
        dimensions = {name: dimension_label(name, locale) for name in ("store", "product")}
        self._dimension = kit.Segmented(dimensions, "store", lambda _: self.refresh())
        self._search = kit.search_field(tr("kit.search"), lambda _: self._list_matches())
        self._count = kit.label("", "caption")
        self._list = kit.RowList[Member](
            locale,
            {tr("kit.name"): lambda each: each.name, tr("data.former"): lambda each: locale.join(each.former_names)},
            [
                kit.RowAction(tr("kit.rename"), self._ask_name),
                kit.RowAction(tr("data.merge"), self._ask_merge, when=lambda _: len(self._names) > 1),
                kit.RowAction(tr("data.restore"), self._ask_restore, when=lambda each: each.former_names),
            ],
            empty=kit.empty_state("store", tr("data.no_names"), tr("data.no_names_hint")),
        )
        self.setLayout(kit.column(kit.row(self._dimension, self._search, None, self._count), self._list))

    def refresh(self) -> None:
        app, dimension = self.context.app, self._dimension.value

        def load(job: Job) -> tuple[tuple[str, ...], dict[str, str]]:
            catalog = app.engine.catalog()
            return catalog.members(dimension), catalog.snapshot.renames[dimension]

        self.context.run(load, lambda loaded: self._show(*loaded), owner=self, slot="names")

    def _show(self, names: tuple[str, ...], renames: dict[str, str]) -> None:
        self._names, self._former = names, {}
        for old, new in renames.items():
            self._former[new] = (*self._former.get(new, ()), old)
        self._list_matches()

    def _matching(self, text: str) -> list[str]:
        wanted = folded(text.strip())
        return [name for name in self._names if wanted in folded(name)]

    def _list_matches(self) -> None:
        found = self._matching(self._search.text())
        self._list.show_items([Member(name, self._former.get(name, ())) for name in found[:_LISTED]])
        first_of = self.context.tr("data.first_of", shown=_LISTED, count=len(found))
        self._count.setText(first_of if len(found) > _LISTED else "")

    def _ask_name(self, member: Member) -> None:
        def accept(new: str) -> None:
            if not new:
                raise UserError("facts.empty_name")
            if new != member.name and new in self._names:
                raise UserError("data.name_in_use", name=new)
            self._rename(member.name, new)

        kit.ask_text(self.context, self.context.tr("data.new_name"), member.name, accept)

    def _ask_merge(self, member: Member) -> None:
        tr, form = self.context.tr, kit.Form()

        def offer(text: str) -> None:
            others = [name for name in self._matching(text) if name != member.name][:_LISTED]
            target.set_options(
                {"": tr("data.choose"), **{name: name for name in others}}, others[0] if text and others else ""
            )

        def merge() -> None:
            if not target.value:
                raise UserError("data.choose_target")
            self._rename(member.name, target.value)

        form.add(tr("kit.search"), kit.search_field("", offer))
        target = form.add(tr("data.merge_into"), kit.Select[str]({}))
        offer("")
        dialog = kit.Dialog(
            self.context, tr("data.merge"), kit.paragraph(tr("data.merge_text", name=member.name)), form
        )
        dialog.on_accept(tr("data.merge"), merge)
        dialog.open()

    def _ask_restore(self, member: Member) -> None:
        tr, dimension, form = self.context.tr, self._dimension.value, kit.Form()
        former = form.add(tr("data.former"), kit.Select({name: name for name in member.former_names}))

        def restore() -> None:
            name = former.value
            self.edit(lambda edits: edits.restore_name(dimension, name))

        dialog = kit.Dialog(self.context, tr("data.restore"), kit.paragraph(tr("data.restore_text")), form)
        dialog.on_accept(tr("data.restore"), restore)
        dialog.open()

    def _rename(self, old: str, new: str) -> None:
        rename(self.context, self._dimension.value, {old: new})
