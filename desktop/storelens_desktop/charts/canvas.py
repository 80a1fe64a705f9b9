"""Shows a plot, and answers the mouse and the keys with its exact figures."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsRectItem, QToolTip

from storelens.answers.parts import Series
from storelens_desktop.charts.plot import Plot
from storelens_desktop.charts.scene import Spot
from storelens_desktop.kit.labels import tip_text

_STEP_KEYS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
_NOWHERE = Spot(-1)


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    picked = Signal(int)

    def __init__(self, plot: Plot) -> None:
        super().__init__(background=plot.theme.colour("surface"))
        self.drills = False
        self._plot, self._index = plot, _NOWHERE.label
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(plot.chart.title)
        self.setFixedHeight(plot.height)
        self.setCentralItem(plot.layout)
        self._band = QGraphicsRectItem()
        self._band.setPen(Qt.PenStyle.NoPen)
        self._band.setBrush(plot.theme.colour("faint"))
        self._band.setOpacity(0.2)
        self._band.hide()
        plot.add(self._band)

    def point_of(self, index: int) -> QPoint:
        """The middle of a label's band, in pixels."""
        pixels: QPoint = self.mapFromScene(self._plot.area.mapViewToScene(self._plot.band_of(Spot(index)).center()))
        return pixels

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event:  # pyqtgraph also calls this itself, before there is a size.
            for fit in self._plot.on_resize:
                fit(self.width())
        super().resizeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The page scrolls; the chart does not zoom.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._locate(event), event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick(self._locate(event).label)

    def leaveEvent(self, event: QEvent) -> None:
        self._band.hide()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._mark(Spot(0))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hover(_NOWHERE, QPoint())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEP_KEYS.get(Qt.Key(event.key()))) and self._plot.chart.labels:
            index = (self._index + step) % len(self._plot.chart.labels)
            self._hover(Spot(index), self.point_of(index))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick(self._index)
        else:
            event.ignore()

    def _has_key(self, index: int) -> bool:
        return 0 <= index < len(self._plot.chart.keys) and self._plot.chart.keys[index] != ""

    def _pick(self, index: int) -> None:
        if self._has_key(index):
            QToolTip.hideText()
            self.picked.emit(index)

    def _locate(self, event: QMouseEvent) -> Spot:
        return self._plot.locate(self._plot.area.mapSceneToView(self.mapToScene(event.position().toPoint())))

    def _mark(self, spot: Spot) -> None:
        """Highlight a spot, and describe it for a screen reader."""
        self._index = spot.label
        self.setAccessibleDescription("\n".join(_values_at(self._plot, spot)))
        self._band.setRect(self._plot.band_of(spot))
        self._band.setVisible(bool(self.accessibleDescription()))

    def _hover(self, spot: Spot, at: QPoint) -> None:
        self._mark(spot)
        clickable = self.drills and self._has_key(spot.label)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)
        hint = f"\n{self._plot.locale.tr('charts.drill')}" if clickable else ""
        QToolTip.showText(self.mapToGlobal(at), tip_text(self.accessibleDescription() + hint), self)


def _values_at(plot: Plot, spot: Spot) -> list[str]:
    chart, index = plot.chart, spot.label
    if not 0 <= index < len(chart.labels):
        return []
    values = [
        _value_text(plot, series, index)
        for number, series in enumerate(chart.series)
        if spot.series in (None, number) and any(value is not None for value in series.values[index : index + 1])
    ]
    return [chart.labels[index], *values, *(mark.text for mark in chart.marks if mark.index == index)]


def _value_text(plot: Plot, series: Series, index: int) -> str:
    edges = [edge[index] for edge in (series.low, series.high) if index < len(edge) and edge[index] is not None]
    value, *band = [plot.locale.exact(each, plot.chart.unit) for each in (series.values[index], *edges)]
    return f"{series.name}  {value}" + (f"  ({' – '.join(band)})" if band else "")
