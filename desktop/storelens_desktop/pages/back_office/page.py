"""The page's frame: the choosers of period and stores, and the tabs."""

from datetime import timedelta
from typing import Any

from PySide6.QtWidgets import QTabBar

from storelens.analysis.today.scope import places
from storelens.dates.period import Period
from storelens.dates.wording import period_text
from storelens.facts.schema import GOODS
from storelens.goods.kitchens import makes_things
from storelens.jobs import Job
from storelens.metrics.query import Filter
from storelens_desktop import kit
from storelens_desktop.cards.pickers import pick_dates
from storelens_desktop.pages.back_office.tab import Tab
from storelens_desktop.pages.back_office.tabs.answers import DeliveryTab, MenuTab, PricesTab, ReviewsTab, TrueCostTab
from storelens_desktop.pages.back_office.tabs.bills import BillsTab
from storelens_desktop.pages.back_office.tabs.drafts import DraftsTab
from storelens_desktop.pages.back_office.tabs.order import OrderTab
from storelens_desktop.pages.back_office.tabs.prep import PrepTab
from storelens_desktop.pages.back_office.tabs.profit import ProfitTab
from storelens_desktop.pages.back_office.tabs.recipes import RecipesTab
from storelens_desktop.pages.back_office.tabs.rota import RotaTab
from storelens_desktop.pages.back_office.view import View, months_with_data

TABS: tuple[type[Tab[Any]], ...] = (
    ProfitTab,
    RecipesTab,
    TrueCostTab,
    PricesTab,
    MenuTab,
    OrderTab,
    PrepTab,
    RotaTab,
    BillsTab,
    DeliveryTab,
    ReviewsTab,
    DraftsTab,
)
# By the name that follows back_office/ in a note's link.
_LINKED: dict[str, type[Tab[Any]]] = {
    "profit": ProfitTab, "recipes": RecipesTab, "order": OrderTab, "rota": RotaTab, "bills": BillsTab,
}  # fmt: skip


class BackOfficePage(kit.Page):
    topics = ("data", "settings")

    def __init__(self, context: kit.Context) -> None:
        tr = context.tr
        super().__init__(context, tr("back_office.title"))
        self._chosen: Period | None = None
        self._periods: list[Period] = []
        # What a tab shows until the user chooses, by whether it is about now.
        self._usual: dict[bool, Period] = {}
        self._places: dict[str, Filter] = {}
        self._stores: tuple[str, ...] = ()
        self._tabs: dict[int, Tab[Any]] = {}
        self._period: kit.Select[Period | None] = kit.Select({}, None, self._pick_period)
        self._period.setAccessibleName(tr("card.period"))
        self._place = kit.Select({"": tr("today.all_stores")}, "", self._pick_place)
        self._store: kit.Select[str] = kit.Select({}, None, lambda _: self._load_tab())
        self._store.setAccessibleName(tr("rota.store"))
        self._store.hide()
        self._place.setAccessibleName(tr("today.stores"))
        self._bar = QTabBar(expanding=False, drawBase=False)
        for tab in TABS:
            self._bar.addTab(tr(tab.title_key))
        self._bar.currentChanged.connect(lambda _: self._load_tab())
        self.tools.addStrut(self._period.sizeHint().height())  # The tabs stay put where there is nothing to choose.
        kit.add(self.tools, self._period, self._place, self._store)
        kit.add(self.body, self._bar)

    def refresh(self) -> None:
        def work(_: Job) -> tuple[list[Period], dict[str, Filter], tuple[str, ...], bool]:
            catalog = app.engine.catalog()
            # With sales alone, it may as well be a bakery.
            is_shop = any(catalog.snapshot.batches[kind] for kind in GOODS) and not makes_things(catalog.goods)
            return months_with_data(catalog, app.today()), places(catalog), catalog.members("store"), is_shop

        app = self.context.app
        self.context.run(work, lambda found: self._offer(*found), owner=self, slot="choosers")

    def open_tab(self, name: str) -> None:
        self._bar.setCurrentIndex(TABS.index(_LINKED[name]))

    def _offer(self, months: list[Period], places: dict[str, Filter], stores: tuple[str, ...], is_shop: bool) -> None:
        self._bar.setTabVisible(TABS.index(PrepTab), not is_shop)
        self._bar.setTabText(TABS.index(MenuTab), self.context.tr("kitchen.range" if is_shop else MenuTab.title_key))
        today, place = self.context.app.today(), self._place.value
        self._places, self._stores = places, stores
        self._place.set_options({"": self.context.tr("today.all_stores")} | {name: name for name in places}, place)
        self._store.set_options({name: name for name in stores}, self._store.value if self._store.count() else None)
        # Bills, counts and expenses are complete only once a month is over.
        finished = next((month for month in months if month.end < today), months[0])
        last = min(months[0].end, today - timedelta(1))
        self._usual = {False: finished, True: Period.ending(last, 30)}
        self._periods = [Period.ending(last, 7), self._usual[True], *months]
        self._load_tab()

    def _pick_place(self, place: str) -> None:
        if place in self._stores:
            self._store.set_options({name: name for name in self._stores}, place)
        self._load_tab()

    def _pick_period(self, period: Period | None) -> None:
        if period:
            self._chosen = period
        else:
            pick_dates(self.context, self.context.tr("card.period"), self._current, self._pick_period)
        self._load_tab()

    @property
    def _current(self) -> Period:
        return self._chosen or self._usual[TABS[self._bar.currentIndex()].is_about_now]

    def _show_period(self) -> None:
        listed = [*self._periods, self._current]
        options: dict[Period | None, str] = {each: period_text(each, self.context.locale) for each in listed}
        self._period.set_options(options | {None: self.context.tr("card.other_dates")}, self._current)

    def _load_tab(self) -> None:
        index = self._bar.currentIndex()
        if index < 0 or not self._periods:
            return
        if index not in self._tabs:
            self._tabs[index] = TABS[index](self.context)
            kit.add(self.body, self._tabs[index])
        for place, tab in self._tabs.items():
            tab.setVisible(place == index)
        self._show_period()
        self._period.setVisible(TABS[index].has_period)
        is_for_one = TABS[index].is_for_one_store and bool(self._stores)
        self._place.setVisible(bool(self._places) and not is_for_one)
        self._store.setVisible(len(self._stores) > 1 and is_for_one)
        one = Filter(dimension="store", values=(self._store.value,)) if is_for_one else None
        filters = tuple(filter(None, [one or self._places.get(self._place.value)]))
        self._tabs[index].open(View(self.context.app, self._current, filters))
