"""The first choice of a question back, with no model. "Forsooth" and 嚼裹 stand for any word that the rules lack."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storelens.answers.answer import Answer
from storelens.jobs import Job
from storelens.text.locale import Locale
from storelens.understand.assisted.guessing.guesses import guesses
from storelens.understand.assisted.guessing.offering import with_guesses
from storelens.understand.assisted.rules import Rules
from support.asking import ask, click


def figures(answer):
    return {round(value, 4) for row in answer.table.rows for value in row.values() if isinstance(value, int | float)}


def figure(app, plain):
    return next(value for value in ask(app, plain).table.rows[0].values() if isinstance(value, int | float))


def guessed(app, question):
    """What a click on the first guess shows, whether or not the rules have since learned to read the question."""
    rules = Rules(app.grammar, app.today(), Locale("en"))
    reading = next(guesses(question, (), rules, app.engine)).readings[0]
    return Answer.of([reading, *app.analyst.answer(reading, app.today(), rules.locale, Job())])


@pytest.mark.parametrize(
    ("question", "plain"),
    [
        ("forsooth, by store and by golly, orders in October", "orders by store in October"),
        ("Which hour was deadest for orders in October?", "which hour had the fewest orders in October"),
        ("The landlord swears blind it rained. October gross profit, pray?", "gross profit in October"),
        ("products, October, units under 200, forsooth", "products with units under 200 in October"),
        ("饮料 share forsooth, October revenue", "饮料 share of revenue in October"),
        ("orders running, day after day, October", "cumulative orders by day in October"),
        ("if forsooth costs 5% up, October gross profit", "gross profit in October if costs rose 5%"),
        ("10月嚼裹哪家店客单价垫底", "10月哪家店客单价最低"),
        ("嚼裹，几个会员9月来过10月没来", "9月来过、10月没来的会员有多少"),
    ],
)
def test_loose_words_are_put_together_into_what_was_meant(sample_app, question, plain):
    meant, shown = ask(sample_app, plain), guessed(sample_app, question)
    assert len(shown.table.rows) == len(meant.table.rows)
    assert figures(shown) <= figures(meant) or figures(shown) >= figures(meant)


@pytest.mark.parametrize(
    ("question", "plain", "worked"),
    [
        ("my partner gets 30% of October net profit forsooth", "net profit in October", lambda value: value * 0.3),
        ("forsooth, 2 yuan for each order in October", "orders in October", lambda value: value * 2),
    ],
)
def test_a_rate_that_the_question_brings_along_is_applied(sample_app, question, plain, worked):
    assert round(worked(figure(sample_app, plain)), 4) in figures(guessed(sample_app, question))


@pytest.mark.parametrize("question", ["which store, forsooth, was tops for October orders", "10月哪家店订单数嚼裹最多"])
def test_a_guess_waits_for_a_click_and_says_what_it_computes(app, question):
    asked = ask(app, question)
    assert (asked.status, asked.table, asked.done.model_calls) == ("clarify", None, 0)
    assert len({each.label for each in asked.choices}) == len(asked.choices)
    answer = click(app, asked.choices[0])
    assert (answer.reading.read_as, answer.reading.query.group_by) == (asked.choices[0].label, ("store",))
    assert app.reader.experiences.all() == []


def test_a_nearly_spelled_word_comes_before_any_guess(app):
    assert ask(app, "上个月冷咖的销量").choices[0].label == "冷萃咖啡"


@pytest.mark.parametrize(
    "question", ["whats our NPS", "杭州店上个月营收", "上个月下雨天的营收", "嚼裹 " + "营收 9月 " * 30]
)
def test_nothing_is_guessed_of_what_the_data_lacks_or_of_too_many_words(sample_app, question):
    rules = Rules(sample_app.grammar, sample_app.today(), Locale("en"))
    doubt = sample_app.grammar.read(question, rules.today, rules.locale)
    assert with_guesses(question, doubt, rules, sample_app.engine) == doubt


def test_a_follow_up_keeps_what_it_follows(app):
    chat = app.chats.create()
    first = ask(app, "北京店9月营收", chat).reading.query
    assert ask(app, "那嚼裹的毛利呢", chat).choices[0].reading.query == first.replace(metrics=("gross_profit",))


WORDS = """
which store product day members orders revenue margin rent target stock price 饮料 生鲜 北京店 美团 October last_year
30_February weekends after_5pm top_3 top_0 lowest over between and 0 0.5 100 20% 5_yuan if fell share per
average median how_many no vs both first cumulative in_a_row rank bought_together forsooth
"""


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=2, max_size=9))
def test_any_jumble_of_words_gives_choices_that_run(sample_app, words):
    asked = ask(sample_app, " ".join(words).replace("_", " "))
    assert asked.status != "error"
    for choice in asked.choices[:2] if asked.status == "clarify" else ():
        assert click(sample_app, choice).status != "error", choice.label
