"""A chat's questions and cards. Only those near the screen have widgets, so its length does not matter."""

from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QScrollArea

from storelens.text.characters import shortened
from storelens_desktop import kit
from storelens_desktop.cards.card import AnswerCard, Exchange

WIDEST = 900
_GUESSED_HEIGHT = 520
_LONGEST_QUESTION = 1000
_LARGEST_SIZE = 16_777_215
# In screens: how near a card is built, and how far away it is let go.
_NEAR, _FAR = 1, 4


class CardSlot(QFrame):
    """The place of one exchange in the transcript, which keeps its height while it has no card."""

    def __init__(self, context: kit.Context, exchange: Exchange) -> None:
        super().__init__()
        self._context, self.exchange = context, exchange
        self.card: AnswerCard | None = None
        self._column = kit.column(spacing=10)
        self._column.setContentsMargins(0, 14, 0, 6)
        self.setLayout(self._column)

    def fill(self) -> None:
        question = shortened(self.exchange.answer.question, _LONGEST_QUESTION)
        bubble = kit.paragraph(question, "bubble")
        natural = bubble.fontMetrics().horizontalAdvance(question) + 36
        bubble.setMaximumWidth(min(natural, kit.theme().px(620)))
        line = kit.row(None, bubble)
        line.setStretch(1, 1000)
        self.card = AnswerCard(self._context, self.exchange)
        self.card.content.settled.connect(self._free_height)
        kit.add(self._column, line, self.card, None)

    def empty(self) -> None:
        self.setFixedHeight(self.height())
        kit.clear(self._column)
        self.card = None

    def _free_height(self) -> None:
        self.setMinimumHeight(0)
        self.setMaximumHeight(_LARGEST_SIZE)


class Transcript(QScrollArea):
    near_top = Signal()

    def __init__(self, context: kit.Context) -> None:
        super().__init__(widgetResizable=True)
        self._context = context
        self.slots: list[CardSlot] = []
        self._filled: set[CardSlot] = set()
        # The view holds on to one slot, so that nothing jumps while cards above it are built.
        self._anchor: CardSlot | None = None
        self._offset, self._holding = 0, False
        self._column = kit.column(None, spacing=0)
        self._column.setContentsMargins(24, 0, 24, 12)
        self.setWidget(kit.boxed(kit.centred(self._column, WIDEST), "scrolled"))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setAccessibleName(context.tr("chat.title"))
        self._timer = QTimer(self, singleShot=True, interval=10)
        self._timer.timeout.connect(self._update_cards)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.verticalScrollBar().rangeChanged.connect(self._hold)

    def clear(self) -> None:
        for slot in self.slots:
            self._column.removeWidget(slot)
            kit.discard(slot)
        self.slots, self._filled, self._anchor = [], set(), None

    def append(self, exchange: Exchange) -> None:
        """Add an exchange, and scroll with it until its question reaches the top."""
        slot = self._insert(len(self.slots), exchange)
        self._fill(slot)
        self._anchor, self._offset = slot, 0

    def prepend(self, exchanges: Sequence[Exchange]) -> None:
        for index, exchange in enumerate(exchanges):
            self._insert(index, exchange).setFixedHeight(_GUESSED_HEIGHT)
        self._drop_copies()
        if self.slots and not self._anchor:
            self._anchor, self._offset = self.slots[-1], 0
        self._hold()

    def refresh(self, exchange: Exchange) -> None:
        self._drop_copies()
        for slot in self._filled:
            if slot.card and slot.exchange is exchange:
                slot.card.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Move and watched is getattr(self, "_anchor", None):
            self._hold()
        return super().eventFilter(watched, event)

    def _drop_copies(self) -> None:
        """A chat that is opened just as an answer ends gets it twice, from the store and from its events."""
        turns = [(done.turn_id, slot) for slot in self.slots if (done := slot.exchange.answer.done) and done.turn_id]
        last = dict(turns)
        for turn, slot in turns:
            if slot is not last[turn]:
                self.slots.remove(slot)
                self._filled.discard(slot)
                self._anchor = last[turn] if self._anchor is slot else self._anchor
                self._column.removeWidget(slot)
                kit.discard(slot)

    def _insert(self, index: int, exchange: Exchange) -> CardSlot:
        slot = CardSlot(self._context, exchange)
        slot.installEventFilter(self)
        self.slots.insert(index, slot)
        self._column.insertWidget(index, slot)
        return slot

    def _fill(self, slot: CardSlot) -> None:
        slot.fill()
        self._filled.add(slot)

    def _hold(self) -> None:
        if self._anchor:
            self._holding = True
            self.verticalScrollBar().setValue(self._anchor.y() + self._offset)
            self._holding = False
        self._tend_soon()

    def _scrolled(self, top: int) -> None:
        if not self._holding and (visible := self._within(0)):
            self._anchor = next((slot for slot in visible if slot.card), visible[0])
            self._offset = top - self._anchor.y()
        self._tend_soon()

    def _tend_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _within(self, screens: int) -> list[CardSlot]:
        top, height = self.verticalScrollBar().value(), self.viewport().height()
        first = bisect_right(self.slots, top - screens * height, key=CardSlot.y)
        last = bisect_right(self.slots, top + (screens + 1) * height, key=CardSlot.y)
        return self.slots[max(first - 1, 0) : last]

    def _update_cards(self) -> None:
        """Build one missing card, the nearest first, and let the distant ones go."""
        if any(slot.card and not slot.card.content.is_settled for slot in self._filled):
            self._tend_soon()
            return
        for slot in self._filled - {*self._within(_FAR), self._anchor}:
            slot.empty()
            self._filled.remove(slot)
        wanted = [*filter(None, [self._anchor]), *self._within(0), *self._within(_NEAR)]
        if missing := next((slot for slot in wanted if not slot.card), None):
            self._fill(missing)
            self._tend_soon()
        elif self.slots and self.slots[0] in self._within(_FAR):
            self.near_top.emit()
