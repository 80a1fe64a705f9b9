"""What the manager has said about working time, the staff and edited rotas."""

from datetime import date, timedelta

from pydantic import Field

from storelens.analysis.rota.shifts import Shifts
from storelens.dates.countries import CHINA, country_of
from storelens.facts.records import load_renames
from storelens.values import Frozen
from storelens.workspace.settings import Section
from storelens.workspace.workspace import Workspace

_KEPT_WEEKS = 8


class WorkingRules(Section):
    """The defaults are those of China's standard working time."""

    key = "working_rules"

    day_hours: int = Field(default=8, ge=1, le=16)
    week_hours: int = Field(default=40, ge=1, le=112)
    rest_days: int = Field(default=1, ge=0, le=6)
    day_overtime: int = Field(default=3, ge=0, le=8)
    month_overtime: int = Field(default=36, ge=0, le=200)
    # On average over the days worked.
    part_time_day_hours: int = Field(default=4, ge=1, le=16)
    part_time_week_hours: int = Field(default=24, ge=1, le=112)
    # In times the hourly wage.
    overtime_pay: float = Field(default=1.5, ge=1, le=10)
    rest_day_pay: float = Field(default=2, ge=1, le=10)
    holiday_pay: float = Field(default=3, ge=1, le=10)
    shortest_shift: int = Field(default=4, ge=1, le=16)
    split_shifts: bool = True

    def hours_for(self, person: "Person") -> int:
        """In a week, without overtime."""
        return self.part_time_week_hours if person.part_time else self.week_hours


class Person(Frozen):
    name: str
    role: str = ""
    wage: float | None = Field(default=None, ge=0)
    part_time: bool = False
    # ISO weekdays.
    days_off: frozenset[int] = frozenset()
    leave: frozenset[date] = frozenset()
    # The hours of the day between which they can work.
    earliest: int = 0
    latest: int = 48
    # Hours a week that they are promised.
    least_hours: int = Field(default=0, ge=0)
    has_left: bool = False

    def is_free(self, day: date) -> bool:
        return day.isoweekday() not in self.days_off and day not in self.leave


class StoreStaffing(Frozen):
    # Added or changed by the manager. The others are as the imported shifts show them.
    people: tuple[Person, ...] = ()
    # None to learn it from the data.
    sales_per_hour: float | None = Field(default=None, gt=0)
    least_heads: int = Field(default=1, ge=1)
    # By the first day of the week.
    edited: dict[date, Shifts] = Field(default_factory=dict)


class Staffing(Section):
    key = "staffing"

    stores: dict[str, StoreStaffing] = Field(default_factory=dict)

    def of(self, store: str) -> StoreStaffing:
        return self.stores.get(store, StoreStaffing())


def load_rules(workspace: Workspace) -> WorkingRules:
    """Extra pay for holidays and rest days is China's law, so elsewhere there is none until it is entered."""
    rules = workspace.load(WorkingRules)
    if rules.model_fields_set or country_of(workspace.business.locale) is CHINA:
        return rules
    return rules.replace(holiday_pay=1, rest_day_pay=1)


def load_staffing(workspace: Workspace) -> Staffing:
    """Under the stores' present names. Merged stores pool their people, and the one that kept its name prevails."""
    stored, stores = workspace.load(Staffing).stores, dict[str, StoreStaffing]()
    renames = load_renames(workspace.db, "store")
    names = {store: renames.get(store, store) for store in stored}
    for store in sorted(stored, key=lambda store: names[store] == store):
        earlier, own = stores.get(names[store], StoreStaffing()), stored[store]
        people = {person.name: person for person in (*earlier.people, *own.people)}
        stores[names[store]] = own.replace(people=tuple(people.values()), edited=earlier.edited | own.edited)
    return Staffing(stores=stores)


def change_staffing(workspace: Workspace, store: str, **values: object) -> None:
    with workspace.transaction():
        staffing = load_staffing(workspace)
        workspace.save(Staffing(stores=staffing.stores | {store: staffing.of(store).replace(**values)}))


def save_person(workspace: Workspace, store: str, person: Person) -> None:
    with workspace.transaction():
        others = (each for each in load_staffing(workspace).of(store).people if each.name != person.name)
        change_staffing(workspace, store, people=(*others, person))


def save_rota(workspace: Workspace, store: str, week: date, shifts: Shifts | None) -> None:
    """With None, the week is drafted afresh."""
    with workspace.transaction():
        oldest, edited = week - timedelta(weeks=_KEPT_WEEKS), load_staffing(workspace).of(store).edited
        kept = {start: each for start, each in edited.items() if start != week and start >= oldest}
        change_staffing(workspace, store, edited=kept if shifts is None else kept | {week: shifts})
