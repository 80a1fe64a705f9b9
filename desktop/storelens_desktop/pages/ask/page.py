"""Joins the chat list, the transcript and the question box."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget

from storelens.answers.reading import Choice
from storelens.memory.chats import StoredTurn
from storelens_desktop import kit
from storelens_desktop.cards.card import Exchange
from storelens_desktop.pages.ask.asking import CurrentChat, QuestionQueue
from storelens_desktop.pages.ask.chat_list import ChatList
from storelens_desktop.pages.ask.composer import Composer
from storelens_desktop.pages.ask.opening import Opening
from storelens_desktop.pages.ask.transcript import WIDEST, Transcript

_TURNS_AT_ONCE = 25
_LIST_NEEDS = 860


class AskPage(QFrame):
    def __init__(self, context: kit.Context) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self._context, self._thread = context, CurrentChat()
        # The turn before which older ones are still to be loaded.
        self._oldest: int | None = None
        self._asking = QuestionQueue(context, self)
        self._chats = ChatList(context, self.new_chat)
        self._title = kit.label(role="strong")
        self._options = kit.with_menu(kit.icon_button("more", context.tr("chat.options")), self._chat_actions)
        self.transcript, self._composer = Transcript(context), Composer(context)
        self._views = QStackedWidget()
        self._views.addWidget(Opening(context))
        self._views.addWidget(self.transcript)
        self._arrange()
        self._connect()

    def ask(self, choice: Choice) -> None:
        self._views.setCurrentWidget(self.transcript)
        self.transcript.append(self._asking.ask(choice, self._thread))
        self.focus_question()

    def new_chat(self) -> None:
        self._switch(CurrentChat())
        self._views.setCurrentIndex(0)
        self.focus_question()

    def open_chat(self, chat_id: int) -> None:
        if chat_id == self._thread.chat_id:
            return
        self._switch(CurrentChat(chat_id))
        self._views.setCurrentWidget(self.transcript)
        live = [question.exchange for question in self._asking.queue if question.thread.chat_id == chat_id]
        for exchange in live:
            self.transcript.append(exchange)
        self._load(before=None)

    def focus_question(self) -> None:
        self._composer.box.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._chats.refresh()
        self.focus_question()

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy = self.width() >= kit.theme().px(_LIST_NEEDS)
        if event.oldSize().width() < 0 or roomy != (event.oldSize().width() >= kit.theme().px(_LIST_NEEDS)):
            self._chats.setVisible(roomy)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._asking.stop()
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        toggle = kit.icon_button(
            "panel", self._context.tr("chat.chats"), lambda: self._chats.setVisible(self._chats.isHidden())
        )
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        header = kit.row(toggle, self._title, self._options)
        header.setStretch(1, 1)
        header.setContentsMargins(10, 6, 14, 2)
        typing = kit.column(self._composer)
        typing.setContentsMargins(24, 6, 24, 14)
        footer = kit.centred(typing, WIDEST)
        footer.setContentsMargins(0, 0, 12, 0)  # Level with the cards, beside their scroll bar.
        chat = kit.column(header, self._views, footer, spacing=0)
        chat.setStretch(1, 1)
        self.setLayout(kit.row(self._chats, chat, spacing=0))

    def _connect(self) -> None:
        self._composer.asked.connect(lambda question: self.ask(Choice(label=question, question=question)))
        self._composer.stopped.connect(lambda: self._asking.stop())
        self._asking.progressed.connect(self.transcript.refresh)
        self._asking.changed.connect(self._questions_changed)
        self._chats.opened.connect(self.open_chat)
        self._chats.deleting.connect(self._forget)
        self._chats.changed.connect(self._show_title)
        self.transcript.near_top.connect(lambda: self._load(self._oldest) if self._oldest else None)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self).activated.connect(self._search)

    def _switch(self, thread: CurrentChat) -> None:
        self._context.tasks.supersede(self, "turns")
        self._thread, self._oldest = thread, None
        self.transcript.clear()
        self._show_title()

    def _load(self, before: int | None) -> None:
        app, chat_id, self._oldest = self._context.app, self._thread.chat_id, None
        assert chat_id
        self._context.run(
            lambda _: app.chats.turns(chat_id, _TURNS_AT_ONCE, before), self._show_turns, owner=self, slot="turns"
        )

    def _show_turns(self, turns: list[StoredTurn]) -> None:
        self._oldest = turns[0].id if len(turns) == _TURNS_AT_ONCE else None
        self.transcript.prepend([Exchange(turn.answer, turn.vote) for turn in turns])

    def _questions_changed(self) -> None:
        self._composer.show_busy(bool(self._asking.queue))
        self._chats.refresh()

    def _show_title(self) -> None:
        self._chats.mark(self._thread.chat_id)
        chat = self._chats.chat(self._thread.chat_id)
        self._title.setText(chat.title if chat else "")
        self._options.setVisible(chat is not None)

    def _chat_actions(self) -> list[kit.Action]:
        chat = self._chats.chat(self._thread.chat_id)
        return self._chats.actions_for(chat) if chat else []

    def _forget(self, chat_id: int) -> None:
        self._asking.stop(chat_id)
        if chat_id == self._thread.chat_id:
            self.new_chat()

    def _search(self) -> None:
        self._chats.show()
        self._chats.search.setFocus()
