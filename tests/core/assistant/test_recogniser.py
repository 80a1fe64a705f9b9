import pytest

from storelens.answers.plain import as_json
from storelens.assistant import recogniser
from storelens.assistant.turn import Turn
from storelens.jobs import Job
from support.asking import BEIJING, SHANGHAI, ask
from support.wording import written


def recognised(app, text):
    turn = Turn(text, app.today(), app.locale, None, Job(), app, reception=None)
    return type(turn[recogniser.request]).__name__


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("/help", "Command"),
        ("北京店上个月营收", "Question"),
        ("上个月100元以上的订单有多少", "Question"),
        ("如果房租调高10%，上个月净利润是多少", "Question"),
        ("If we had had 10% more orders in October at the same ticket, what would revenue be?", "Question"),
        ("北京店昨天营业额多少，我要发群里", "Question"),
        ("每天早上9点给我发日报", "Errand"),
        ("忘掉我负责北京店", "ForMemory"),
        ("下雨天的营收", "Unread"),
    ],
)
def test_a_message_is_one_kind_of_request(sample_app, text, kind):
    assert recognised(sample_app, text) == kind


@pytest.mark.parametrize(
    "question", ["上个月营业额最高的店里，销量前三的商品", "How many orders were over 100 in October?"]
)
def test_the_json_says_how_a_question_was_read_in_words_that_give_the_same_answer(sample_app, question):
    answer = ask(sample_app, question)
    again = ask(sample_app, as_json(answer, sample_app.today(), sample_app.locale)["read_as"])
    assert again.table.rows == answer.table.rows != ()


def test_a_question_back_says_what_was_understood_and_offers_the_nearest_question(sample_app):
    answer = ask(sample_app, "北京店上个月嚼裹的营收")
    assert all(
        word in as_json(answer, sample_app.today(), sample_app.locale)["text"] for word in ("北京店", "上个月", "嚼裹")
    )
    assert "revenue 10 store=北京王府井店" in [written([each.reading]) for each in answer.choices if each.reading]


def test_targets_are_suggested_for_each_store(sample_app):
    answer = ask(sample_app, "下个月各店目标定多少合适")
    assert answer.reading.topic == "suggested_targets"
    assert {row["store"] for row in answer.table.rows} >= {BEIJING, SHANGHAI}


def test_the_json_lists_the_rows_of_each_part_that_is_split_alike(sample_app):
    answer = ask(sample_app, "上个月营业额最高和最低的门店")
    best, worst = as_json(answer, sample_app.today(), sample_app.locale)["rows"]
    assert best["revenue"] > worst["revenue"]
    assert ("section" in best, "section" in worst) == (False, True)
