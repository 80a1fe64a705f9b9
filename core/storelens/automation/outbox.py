"""Messages on their way out. They wait here while a channel is out of reach, and leave in order."""

import logging
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from storelens.automation.channels.book import DESKTOP, KINDS, Channel, Channels
from storelens.automation.channels.sender import BusyError, Desktop, UnreachableError
from storelens.automation.inbox import Inbox
from storelens.automation.message import Message
from storelens.jobs import Job
from storelens.text.errors import UserError
from storelens.workspace.workspace import Workspace

log = logging.getLogger(__name__)

# In seconds. A process that dies while sending holds the message for the lease. DingTalk's ban lasts ten minutes.
_FIRST_WAIT, _LONGEST_WAIT, _BUSY_WAIT, _LEASE, _GIVE_UP = 30, 900, 600, 120, 7 * 86_400
_MOST_PARTS, _KEPT = 4, 500

State = Literal["waiting", "sent", "failed", "replaced"]


class QueuedMessage(NamedTuple):
    id: int
    channel_id: str
    title: str
    at: float
    state: State
    error: str
    tries: int
    tried_at: float | None
    wait: float


class Outbox:
    def __init__(self, workspace: Workspace, now: Callable[[], datetime]) -> None:
        self._workspace, self._now, self._channels = workspace, now, Channels(workspace)

    def add(self, message: Message, channels: Iterable[Channel], trigger: int | None = None) -> list[int]:
        insert = "INSERT INTO outbox (channel_id, trigger_id, title, at, message) VALUES (?, ?, ?, ?, ?) RETURNING id"
        with self._workspace.transaction() as db:
            finished = "SELECT id FROM outbox WHERE state != 'waiting' ORDER BY id DESC LIMIT -1 OFFSET ?"
            db.execute(f"DELETE FROM outbox WHERE id IN ({finished})", (_KEPT,))
            return [
                db.execute(insert, (channel.id, trigger, message.title, self._now().timestamp(), part)).get
                for channel in channels
                for part in _parts(message, channel)
            ]

    def supersede(self, trigger: int) -> None:
        """Drop a trigger's unsent messages, so that after a week offline a group gets one report and not seven."""
        stale = "UPDATE outbox SET state = 'replaced' WHERE trigger_id = ? AND state = 'waiting'"
        self._workspace.db.execute(stale, (trigger,))

    def deliveries(self) -> list[QueuedMessage]:
        return self._select("1 ORDER BY id DESC")

    def retry(self, number: int) -> None:
        again = "UPDATE outbox SET state = 'waiting', wait = 0, tries = 0, at = ? WHERE id = ? AND error != ''"
        self._workspace.db.execute(again, (self._now().timestamp(), number))

    def discard(self, number: int) -> None:
        self._workspace.db.execute("DELETE FROM outbox WHERE id = ?", (number,))

    def flush(self, desktop: Desktop, job: Job) -> int:
        """Send the messages that are due, and return the number of tries. Desktop notifications wait for a window."""
        tries, waiting = 0, tuple(each.channel_id for each in self._select("state = 'waiting'"))
        for channel in self._channels.among(waiting):
            while (desktop.notify or channel.id != DESKTOP) and not job.cancelled and (due := self._claim(channel)):
                self._send(*due, channel, desktop)
                tries += 1
        return tries

    def _claim(self, channel: Channel) -> tuple[QueuedMessage, Message] | None:
        """Take a channel's next message if it is due. A clock that was put back does not delay it."""
        now = self._now().timestamp()
        with self._workspace.transaction() as db:
            first = next(
                iter(self._select("channel_id = ? AND state = 'waiting' ORDER BY id LIMIT 1", channel.id)), None
            )
            lately = self._select("channel_id = ? AND abs(? - tried_at) <= 60", channel.id, now)
            if (
                not first
                or abs(now - (first.tried_at or 0)) < first.wait
                or len(lately) >= KINDS[channel.kind].per_minute
            ):
                return None
            lease = "UPDATE outbox SET tries = tries + 1, tried_at = ?, wait = ? WHERE id = ? RETURNING message"
            return first, Message.model_validate_json(db.execute(lease, (now, _LEASE, first.id)).get)

    def _send(self, delivery: QueuedMessage, message: Message, channel: Channel, desktop: Desktop) -> None:
        now = self._now()
        try:
            self._channels.sender(channel, desktop, now).send(message, f"{delivery.channel_id}-{delivery.id}")
        except UserError as error:
            self._failed(delivery, channel, error, now)
        except Exception:
            log.exception("A message could not be sent")
            self._failed(delivery, channel, UserError("kit.unexpected"), now)
        else:
            self._workspace.db.execute("UPDATE outbox SET state = 'sent', error = '' WHERE id = ?", (delivery.id,))

    def _failed(self, delivery: QueuedMessage, channel: Channel, error: UserError, now: datetime) -> None:
        locale = self._workspace.business.locale
        wait = _BUSY_WAIT if isinstance(error, BusyError) else min(_FIRST_WAIT * 2**delivery.tries, _LONGEST_WAIT)
        with self._workspace.transaction() as db:
            db.execute("UPDATE outbox SET error = ?, wait = ? WHERE id = ?", (error.text(locale), wait, delivery.id))
            if not isinstance(error, UnreachableError) or (delivery.tries and now.timestamp() - delivery.at > _GIVE_UP):
                db.execute("UPDATE outbox SET state = 'failed' WHERE id = ?", (delivery.id,))
                title = locale.tr("channels.not_sent", title=delivery.title, channel=channel.label(locale))
                Inbox(self._workspace).add(Message(title=title, text=error.text(locale)), now)

    def _select(self, where: str, *values: str | float) -> list[QueuedMessage]:
        rows = self._workspace.db.execute(
            f"SELECT {', '.join(QueuedMessage._fields)} FROM outbox WHERE {where}", values
        )
        return [QueuedMessage(*row) for row in rows]


def _parts(message: Message, channel: Channel) -> list[str]:
    if not (limit := KINDS[channel.kind].most_bytes):
        return [message.model_dump_json()]
    texts = list(_cut(message.text, limit - len("\n(00/00)…".encode())))
    if message.report and message.report.is_brief and KINDS[channel.kind].takes_pictures:
        return [message.replace(text=f"{texts[0]}…" if texts[1:] else texts[0]).model_dump_json()]
    if len(texts) > 1:
        more = "…" if len(texts) > _MOST_PARTS else ""
        texts = [
            f"{text}\n({n}/{len(texts)}){more * (n == _MOST_PARTS)}" for n, text in enumerate(texts[:_MOST_PARTS], 1)
        ]
    return [Message(title=message.title, text=text).model_dump_json() for text in texts]


def _cut(text: str, limit: int) -> Iterator[str]:
    """Split text into parts of at most `limit` bytes, at line ends where possible."""
    while len(text.encode()) > limit:
        head = text.encode()[:limit].decode(errors="ignore")
        head = head.rpartition("\n")[0] or head
        yield head
        text = text[len(head) :].lstrip("\n")
    yield text
