"""The causes outside the data that are worth checking for a finding."""

from storelens.analysis.commentary.points import Point
from storelens.answers.answer import Answer
from storelens.knowledge.terms import terms_of
from storelens_resources import read_toml


def causes_for(point: Point, answer: Answer) -> list[str]:
    """Ids from commentary.toml. A movement that no analysis established gets none, as it may be chance."""
    if point.where is None or not point.kinds:
        return []
    subject = _subject(point, answer)
    return [
        name
        for name, cause in read_toml("commentary.toml")["check"].items()
        if subject in cause["subjects"]
        and point.kinds.isdisjoint(cause.get("unless", ()))
        and not _moved_the_other_way(cause.get("through"), answer)
    ]


def speaks_of(fact: str, cause: str) -> bool:
    own = set(terms_of(fact))
    return any(own.issuperset(terms_of(word)) for word in read_toml("commentary.toml")["mentions"][cause].split())


def _subject(point: Point, answer: Answer) -> str | None:
    query = answer.reading and answer.reading.query
    dimensions = {each.dimension for each in point.where or ()} | (query.fixed if query else set()) or {"store"}
    subjects: dict[str, list[str]] = read_toml("commentary.toml")["subjects"]
    return next((subject for subject, own in subjects.items() if dimensions.intersection(own)), None)


def _moved_the_other_way(name: str | None, answer: Answer) -> bool:
    return any(
        factor.change * sum(each.change for each in answer.factors if each.split == factor.split) <= 0
        for factor in answer.factors
        if factor.name == name
    )
