"""Has the model pick from an answer's findings in one call, and words what it picked."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from storelens.analysis.commentary.causes import causes_for, speaks_of
from storelens.analysis.commentary.looks import looks_for, result_text
from storelens.analysis.commentary.menu import Offer, Pick, Reference, menu_of
from storelens.analysis.commentary.points import Point, points_of
from storelens.analysis.study import Study
from storelens.answers.answer import Answer
from storelens.answers.events import Commentary
from storelens.knowledge.starter import SCHEME
from storelens.knowledge.terms import pieces_of, terms_of
from storelens.llm.model import ChatModel
from storelens.llm.prompt import PromptSection
from storelens.text.locale import Locale

_MOST_POINTS, _MOST_FACTS, _REPLY_TOKENS = 3, 2, 130
# A fact that names one of these is not for that reason about a finding there.
_WHOLE_SHOP = {"store", "city", "region", "day"}
_SENTENCE_END = re.compile(r"(?<=。)|(?<=\.) (?=[A-Z][a-z]+ )")


def comment(
    study: Study, answer: Answer, model: ChatModel, facts: Sequence[str] = (), sections: Sequence[PromptSection] = ()
) -> Iterator[Commentary]:
    """One paragraph a pick. `facts` are those that the user asked to have remembered, newest first."""
    offers = islice((offer for offer in offers_of(study, answer, facts) if offer.leads_on), _MOST_POINTS)
    menu = menu_of(answer.question, list(offers), sections)
    if not menu.offers:
        return
    reply = model.structured(menu.messages, menu.schema, study.job, _REPLY_TOKENS)
    said: set[str] = set()
    for pick in menu.picks(reply):
        study.job.check()
        lines = [line for line in _lines(study, answer, pick, is_first=not said) if line not in said]
        if lines:
            paragraph = "\n".join([lead_of(pick.point, answer, study.locale), *(f"• {line}" for line in lines)])
            yield Commentary(text=f"\n\n{paragraph}" if said else paragraph)
            said.update(lines)


def offers_of(study: Study, answer: Answer, facts: Sequence[str]) -> Iterator[Offer]:
    for point in points_of(answer):
        # A small model takes the first on offer, so that is the one that the user's own facts point to.
        checks = sorted(causes_for(point, answer), key=lambda cause: not any(speaks_of(fact, cause) for fact in facts))
        # Beside a movement that may be chance, a reference would read as its cause.
        references = _references(study.locale, answer, point, facts, checks) if checks or point.step else []
        yield Offer(point, looks_for(study, point), checks, references)


def lead_of(point: Point, answer: Answer, locale: Locale) -> str:
    """The line that says which finding a paragraph is about, without saying all of it again."""
    if point.text == answer.headline:
        return locale.tr("commentary.overall")
    return _SENTENCE_END.split(point.text, maxsplit=1)[0]


def _references(
    locale: Locale, answer: Answer, point: Point, facts: Sequence[str], causes: Sequence[str]
) -> list[Reference]:
    """The remembered facts that name the finding's goods or one of its causes, and the store's own passages.

    A small model cites whatever it is offered, so nothing is offered merely because it might apply.
    """
    names = set(terms_of(" ".join(_names_in(point, answer))))
    bearing = [fact for fact in facts if names & _words_of(fact) or any(speaks_of(fact, each) for each in causes)]
    # The passages were found for the answer's causes, not for an odd day, and alone they only repeat its sources.
    # Among several causes, one's passage could stand under another, against that one's findings.
    is_only_cause = causes and len(answer.drivers) <= 1 and not _is_one_day(point)
    cited = [source for source in answer.sources if is_only_cause and not source.path.startswith(SCHEME)]
    return [
        *(Reference(fact, locale.tr("commentary.remembered", text=fact)) for fact in bearing[:_MOST_FACTS]),
        *(Reference(source.title, locale.tr("commentary.document", title=source.title)) for source in cited),
    ]


def _is_one_day(point: Point) -> bool:
    return any(each.dimension == "day" for each in point.where or ())


def _names_in(point: Point, answer: Answer) -> list[str]:
    """The goods, channels, suppliers and the like that a finding is about."""
    named = [(each.dimension, str(value)) for each in point.where or () for value in each.values]
    named += [pair for leak in answer.leaks for pair in leak.where.items() if pair[1] in point.text]
    return [name for dimension, name in named if dimension not in _WHOLE_SHOP]


def _words_of(fact: str) -> set[str]:
    """One Chinese character or a number is too little to have in common."""
    return {term for piece in pieces_of(fact) for term in piece.pairs or [piece.term] if not term.isdigit()}


def _lines(study: Study, answer: Answer, pick: Pick, is_first: bool) -> Iterator[str]:
    tr = study.locale.tr
    yield from filter(None, (result_text(study, look) for look in pick.looks))
    if pick.check:
        yield tr("commentary.check", question=tr(f"commentary.check_{pick.check}"))
    # Every step stands right above, so one is named only to put it ahead of the others.
    if is_first and pick.point.step and pick.point.step != answer.advice[0].text:
        yield tr("commentary.step", step=pick.point.step)
    if pick.reference:
        yield pick.reference.sentence
