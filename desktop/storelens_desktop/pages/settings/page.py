"""The Settings page, as a column of cards."""

from storelens.dates.countries import CHINA, country_of
from storelens_desktop import kit
from storelens_desktop.pages.settings.cards import (
    answers,
    appearance,
    business,
    help,
    holidays,
    importing,
    rules_of_thumb,
    workspaces,
)

_CARDS = (appearance, business, holidays, importing, answers, rules_of_thumb, workspaces, help)


class SettingsPage(kit.Page):
    def __init__(self, context: kit.Context) -> None:
        super().__init__(context, context.tr("preferences.title"), context.tr("preferences.hint"), width=860)
        in_china = country_of(context.locale) is CHINA
        kit.add(self.body, *(card.build(context) for card in _CARDS if in_china or card is not holidays))
