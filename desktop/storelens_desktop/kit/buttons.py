"""Buttons and menus. Their callbacks take no arguments."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from storelens_desktop.kit import icons
from storelens_desktop.kit.labels import set_tip, without_mnemonics
from storelens_desktop.kit.look import theme

Callback = Callable[[], object]
ButtonRole = Literal[
    "normal", "primary", "danger", "quiet", "link", "chip", "suggestion", "icon", "nav", "segment", "tile"
]

_ICON_COLOURS = {"primary": "on_accent", "danger": "bad", "link": "accent", "suggestion": "accent", "tile": "accent"}


class Action(NamedTuple):
    text: str
    run: Callback
    icon: str = ""


def button(text: str, on_click: Callback | None = None, role: ButtonRole = "normal", icon: str = "") -> QPushButton:
    made = QPushButton((" " if icon and text else "") + without_mnemonics(text))
    made.setProperty("role", role)
    made.setAccessibleName(text)
    made.setAutoDefault(False)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    if icon:
        made.setIcon(icons.icon(icon, _ICON_COLOURS.get(role, "muted")))
        made.setIconSize(QSize(1, 1) * theme().px(18 if role in ("icon", "nav") else 15))
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon: str, name: str, on_click: Callback | None = None, role: ButtonRole = "icon") -> QPushButton:
    """Return a button with only an icon. The name is its tooltip, and what a screen reader says."""
    made = button("", on_click, role, icon)
    made.setAccessibleName(name)
    set_tip(made, name)
    return made


def menu(parent: QWidget, actions: Iterable[Action | None]) -> QMenu:
    """Return a menu that deletes itself once closed. None among the actions is a separator."""
    made = QMenu(parent)
    made.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for action in actions:
        if action is None:
            made.addSeparator()
            continue
        item = made.addAction(without_mnemonics(action.text))
        item.triggered.connect(lambda _checked=False, run=action.run: run())
        if action.icon:
            item.setIcon(icons.icon(action.icon))
    return made


def with_menu(opener: QPushButton, actions: Callable[[], Iterable[Action | None]]) -> QPushButton:
    """Make a button open a menu, whose actions are asked for at each click."""
    opener.clicked.connect(lambda: menu(opener, actions()).popup(opener.mapToGlobal(opener.rect().bottomLeft())))
    return opener
