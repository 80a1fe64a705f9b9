"""Reads a question by rule. Every word has its place in the query, or the result asks back."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import partial

from storelens.answers.answer import Answer
from storelens.answers.reading import Choice, Clarification, Reading
from storelens.dates.period import Period
from storelens.metrics.engine import Engine
from storelens.metrics.errors import UnavailableError
from storelens.metrics.query import Query
from storelens.metrics.result import Row
from storelens.text.locale import Locale
from storelens.understand import asking
from storelens.understand.accounting import refuse_lost_words
from storelens.understand.completion import completions
from storelens.understand.context import Context, DoubtError
from storelens.understand.discourse.background import without_background
from storelens.understand.discourse.unanswered import stands_alone, would_lose
from storelens.understand.lexicon import Lexicon
from storelens.understand.lexing.names import Name
from storelens.understand.lexing.tokens import UNKNOWN, Tokens, holds
from storelens.understand.lexing.topics import load_topics
from storelens.understand.near import Guess, guesses
from storelens.understand.read_as.reader import read_back
from storelens.understand.read_as.terms import Terms
from storelens.understand.read_as.writer import Writer
from storelens.understand.sentences import assuming, read_sentence
from storelens.understand.supposing.reader import read_supposing
from storelens.understand.times.calendar import Calendar
from storelens.workspace.templates import template_edits, template_files
from storelens.workspace.workspace import Workspace

LONGEST_QUESTION = 500
_LONGEST_READ_AS = 2000
_MOST_TYPOS = 2
_MOST_REPLIES = 2


class Grammar:
    def __init__(self, workspace: Workspace, engine: Engine) -> None:
        self._workspace, self._engine = workspace, engine
        self._loaded: tuple[object, Lexicon] | None = None
        self._terms_by_language: dict[str, Terms] = {}

    def read(
        self, question: str, today: date, locale: Locale, previous: Answer | None = None, unanswered: Sequence[str] = ()
    ) -> list[Reading] | Clarification:
        """A reading for each thing that is asked. `previous` is the answer that a follow-up continues, and
        `unanswered` the questions since then that were asked back."""
        terms = self._terms(locale)
        if len(question) <= _LONGEST_READ_AS and (again := read_back(question, terms)):
            return again
        if len(question) > LONGEST_QUESTION:
            return Clarification(text=locale.tr("understand.too_long", length=len(question), most=LONGEST_QUESTION))
        lexicon = terms.lexicon
        context = self._context(lexicon, today, locale, previous)
        resumed = _resumed(question, unanswered, lexicon, context) if unanswered else None
        return resumed or _understood(question, lexicon, context, _MOST_TYPOS)

    def attempt(self, text: str, today: date, locale: Locale, previous: Answer | None = None) -> list[Reading]:
        """The likeliest readings, sure or not, or none. It is quick, since it prepares no question back."""
        lexicon = self._lexicon()
        context = self._context(lexicon, today, locale, previous)
        try:
            return read_sentence(text, lexicon.tokens(text, context.calendar, context.query), context)
        except DoubtError as doubt:
            return doubt.rivals[0] if doubt.rivals else []

    def accounts_for(
        self, question: str, readings: list[Reading], today: date, locale: Locale, previous: Answer | None = None
    ) -> bool:
        """Whether readings that came from other words do what each known word of the question demands."""
        context = self._context(self._lexicon(), today, locale, previous)
        tokens, _ = without_background(self.spans(question, today), context.calendar, follows=bool(context.query))
        try:
            refuse_lost_words(tokens, readings, context)
        except DoubtError:
            return False
        return True

    def read_as(self, readings: Sequence[Reading], locale: Locale) -> str:
        """The readings in one sentence, which `read` turns into the same queries."""
        return Writer(self._terms(locale)).sentence(readings)

    def spans(self, question: str, today: date) -> Tokens:
        """All the tokens, fillers and unknown words too, with their places in the question as it was given."""
        return self._lexicon().tokens(question[:LONGEST_QUESTION], self._calendar(today))

    def period(self, text: str, today: date) -> Period | None:
        """The period, if the text is one and nothing more."""
        tokens = [token for token in self.spans(text, today) if token.kind not in ("filler", "stop")]
        return tokens[0].value.period if [token.kind for token in tokens] == ["period"] else None

    def names(self, text: str) -> list[Name]:
        """Every member of the data that the text may name."""
        found = [name for token in self.spans(text, date.today()) if token.kind == "name" for name in token.value]
        return list(dict.fromkeys(name._replace(members=(member,)) for name in found for member in name.members))

    def complete(self, prefix: str, locale: Locale) -> list[str]:
        """The whole text, once for each name or metric that its last word may become."""
        return completions(prefix, self._lexicon(), locale)

    def warm(self) -> None:
        """Load the words, the dates and every name, which the first question would otherwise wait for."""
        self.spans("unknownword", date.today())

    def _context(self, lexicon: Lexicon, today: date, locale: Locale, previous: Answer | None) -> Context:
        rows = tuple(previous.table.rows) if previous and previous.table else ()
        reading = previous.reading if previous else None
        return Context(lexicon.catalog, self._calendar(today), locale, partial(self._rows, today), reading, rows)

    def _calendar(self, today: date) -> Calendar:
        business = self._workspace.business
        return Calendar(today, business.week_start, business.fiscal_year_start)

    def _lexicon(self) -> Lexicon:
        catalog = self._engine.catalog()
        state = (catalog, template_edits(self._workspace))
        if not self._loaded or self._loaded[0] != state:
            self._loaded = (state, Lexicon(catalog, load_topics(template_files(self._workspace))))
        return self._loaded[1]

    def _terms(self, locale: Locale) -> Terms:
        lexicon, terms = self._lexicon(), self._terms_by_language.get(locale.language)
        if not terms or terms.lexicon is not lexicon:
            terms = self._terms_by_language[locale.language] = Terms(lexicon, locale)
        return terms

    def _rows(self, today: date, query: Query) -> tuple[Row, ...]:
        try:
            return tuple(self._engine.run(query, today).rows)
        except UnavailableError:
            return ()


def _resumed(
    question: str, unanswered: Sequence[str], lexicon: Lexicon, context: Context
) -> list[Reading] | Clarification | None:
    """毛利 completes a question that named no figure, and 那按天呢 cannot continue one that was not understood."""
    tokens, earlier = lexicon.tokens(question, context.calendar, context.query), "，".join(unanswered)
    if stands_alone(tokens) or len(earlier + question) >= LONGEST_QUESTION:
        return None
    missed = lexicon.tokens(earlier, context.calendar)
    if len(unanswered) <= _MOST_REPLIES and not (holds(tokens, "period") or holds(missed, UNKNOWN)):
        whole = _understood(f"{earlier}，{question}", lexicon, context, _MOST_TYPOS)
        if isinstance(whole, list) and len(whole) == 1:
            return whole
    if not would_lose(tokens, missed):
        return None
    words = asking.quoted(earlier, [(0, len(earlier))], context.locale)
    without = _choice(context.locale.tr("understand.without", words=words), question, lexicon, context)
    return Clarification(
        text=context.locale.tr("understand.unanswered", words=words), choices=(without,) if without else ()
    )


def _read(question: str, tokens: Tokens, lexicon: Lexicon, context: Context) -> list[Reading]:
    return read_supposing(question, tokens, lexicon, context) or read_sentence(question, tokens, context)


def _understood(question: str, lexicon: Lexicon, context: Context, typos: int) -> list[Reading] | Clarification:
    tokens = lexicon.tokens(question, context.calendar, context.query)
    try:
        return _read(question, tokens, lexicon, context)
    except DoubtError as error:
        doubt = error
    if doubt.key != "unknown" and holds(tokens[:-1], "comma|stop|gap"):
        with suppress(DoubtError):
            return read_sentence(question, tokens, context, unread=True)
    near = guesses(question, tokens, asking.doubted(doubt, tokens), lexicon) if doubt.key in asking.UNREAD else []
    sure = [guess for guess in near if guess.sure]
    if typos and sure and all(guess.word == sure[0].word or guess[:2] != sure[0][:2] for guess in sure):
        start, end, word, _ = sure[0]
        mended = _understood(question[:start] + word + question[end:], lexicon, context, typos - 1)
        if not isinstance(mended, Clarification):
            return assuming(mended, [context.locale.tr("understand.taken_as", word=question[start:end], name=word)])
        if mended.reason == "unsure":
            return mended
    return _asked_back(question, tokens, doubt, near, lexicon, context)


def _asked_back(
    question: str, tokens: Tokens, doubt: DoubtError, near: list[Guess], lexicon: Lexicon, context: Context
) -> Clarification:
    def answerable(rewrites: dict[str, str]) -> list[Choice]:
        return [each for pair in rewrites.items() if (each := _choice(*pair, lexicon, context))]

    rivals = (Writer(Terms(lexicon, context.locale)).sentence(each) for each in doubt.rivals)
    choices = [Choice(label=each, question=each) for each in rivals]
    choices = choices or answerable(asking.rewrites(question, tokens, doubt, near, context))
    spans = asking.doubted_spans(doubt, tokens) if doubt.key in asking.UNREAD else []
    return Clarification(
        text=asking.explained(question, tokens, doubt, context.locale),
        choices=tuple(choices or answerable(asking.nearest(question, tokens, context.locale))),
        unknown=tuple(question[start:end] for start, end in spans),
        reason=doubt.key,
    )


def _choice(label: str, question: str, lexicon: Lexicon, context: Context) -> Choice | None:
    """None for a question that would only be asked about again."""
    with suppress(DoubtError):
        found = _read(question, lexicon.tokens(question, context.calendar, context.query), lexicon, context)
        return Choice(label=label, question=question, reading=found[0] if len(found) == 1 else None)
    return None
