"""A column of parts that may arrive, change, move or go at any time."""

import math
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from storelens_desktop import kit

_SLICE_SECONDS = 0.005


class Block(NamedTuple):
    name: str
    # The widget is built again when this changes. An empty one has no widget.
    content: object
    build: Callable[[], QWidget]


class GrowingColumn(QWidget):
    settled = Signal()

    def __init__(self, context: kit.Context) -> None:
        super().__init__()
        self.is_settled = True
        self._context = context
        self._shown: dict[str, tuple[object, QWidget]] = {}
        self._column = kit.column(spacing=14)
        self.setLayout(self._column)

    def refresh(self) -> None:
        if self.is_settled:
            self.is_settled = False
            self._context.in_turns(self._grow(), owner=self, slot="parts")

    def _grow(self) -> Iterator[None]:
        """A few parts at a time, so that a long column never freezes the window."""
        yield
        try:
            while not self._catch_up(time.perf_counter() + _SLICE_SECONDS):
                yield
        finally:  # The cards after one that fails are still built.
            self.is_settled = True
        self.settled.emit()

    def _catch_up(self, deadline: float = math.inf) -> bool:
        """Builds what is missing, at least one part of it, and says whether that was all."""
        parts = [part for part in self._parts() if part.content]
        for name in self._shown.keys() - {part.name for part in parts}:
            self._remove(self._shown.pop(name)[1])
        for position, part in enumerate(parts):
            content, old = self._shown.get(part.name, (None, None))
            if old and content == part.content:
                if self._column.indexOf(old) != position:
                    self._column.removeWidget(old)
                    self._column.insertWidget(position, old)
                continue
            if old:
                self._remove(old)
            self._shown[part.name] = (part.content, widget := part.build())
            self._column.insertWidget(position, widget)
            if time.perf_counter() > deadline:
                return False
        return True

    def _remove(self, widget: QWidget) -> None:
        self._column.removeWidget(widget)
        kit.discard(widget)

    def _parts(self) -> Iterator[Block]:
        raise NotImplementedError
