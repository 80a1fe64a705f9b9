import json
import subprocess
import sys
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storelens.answers.answer import Answer
from storelens.answers.reading import Choice, Clarification, Reading
from storelens.app import App
from storelens.jobs import Job
from storelens.llm.model import FixedModels, ModelError
from storelens.llm.prompt import estimate_tokens
from storelens.text.errors import UserError
from storelens.text.locale import Locale
from storelens.understand.assisted.examples import opening_examples
from storelens.understand.assisted.reader import Reader
from storelens.understand.assisted.restating import BUDGET
from support.model_server import ollama_says
from support.models import ScriptedModel
from support.readings import pass_check, restated, script

TODAY, ZH = date(2026, 11, 18), Locale("zh")
# 嚼裹 and the like stand for any dialect word that the vocabulary lacks.
QUESTION, REVENUE = "北京店上个月嚼裹多少", "北京店上个月营业额多少"


@pytest.fixture
def model(app):
    return script(app)


@pytest.fixture
def trusted(app, model):
    pass_check(app)
    return model


def read(app, question, *replies, previous=None, today=TODAY):
    """What the pipeline does, up to the reading."""
    app.models.chat().replies += [restated(each) if isinstance(each, str) else each for each in replies]
    if learned := app.reader.recall(question, today, ZH, previous):
        return learned
    doubt = app.grammar.read(question, today, ZH, previous)
    return app.reader.ask_model(question, doubt, today, ZH, previous, Job())


def query_of(app, plain, today=TODAY):
    return app.grammar.read(plain, today, ZH, None)[0].query


def proposed(result):
    assert isinstance(result, Clarification)
    return next((each for each in result.choices if each.reading and each.reading.source == "model"), None)


@pytest.mark.parametrize(
    ("question", "plain"),
    [
        (QUESTION, REVENUE),
        (QUESTION, "上个月北京店的营收"),
        ("上个月营收挨门挨户列出来", "上个月各门店营收"),
        ("上个月哪个商品销售额拔得头筹", "上个月哪个商品销售额最高"),
        ("有劳尊驾，上周订单数", "上周订单数"),
        ("moolah last month sine 饮料", "revenue last month excluding 饮料"),
    ],
)
def test_a_passed_model_reads_what_the_rules_cannot_in_one_call(app, trusted, question, plain):
    reading = read(app, question, plain)
    assert (reading.query, reading.source, len(trusted.prompts)) == (query_of(app, plain), "model", 1)
    assert app.grammar.read_as([reading], ZH) in reading.assumptions[0]


@pytest.mark.parametrize("plain", ["上个月营收", "北京店营收", "营收？", "北京店去年营收"])
def test_a_name_or_date_that_the_model_forgot_or_changed_is_put_back(app, model, plain):
    assert proposed(read(app, QUESTION, plain)).reading.query == query_of(app, REVENUE)


def test_the_next_question_of_that_shape_needs_no_model(app, trusted):
    read(app, QUESTION, REVENUE)
    assert read(app, "天河店 去年 嚼裹多少？").query == query_of(app, "天河店去年营收")
    assert read(app, QUESTION, today=date(2026, 8, 3)).query.period.start == date(2026, 7, 1)
    assert len(trusted.prompts) == 1
    assert app.reader.recall("北京店上个月雪天嚼裹多少", TODAY, ZH) is None


def test_the_model_is_shown_the_users_own_readings_last_and_similar_examples(app, trusted):
    read(app, QUESTION, REVENUE)
    read(app, "北京店上个月嚼裹咋就跳水了", "cannot")
    *_, bundled, _, own, meant, _ = trusted.prompts[1].splitlines()
    assert ("跳水" in bundled, own, json.loads(meant)) == (True, QUESTION, restated(REVENUE))


def test_the_prompt_keeps_its_opening_and_its_budget(app, trusted):
    for word in ("嚼裹", "银两", "进项"):
        app.reader.bind(f"{QUESTION}{word * 40}", REVENUE, TODAY, ZH)
    for question in (QUESTION, f"{QUESTION}{'嚼裹' * 35}"):
        read(app, question, "cannot")
    short, long = (prompt.partition(opening_examples("zh")[-1].plain) for prompt in trusted.prompts)
    assert short[:2] == long[:2]
    assert BUDGET / 2 < estimate_tokens(long[2]) <= BUDGET


def test_a_follow_up_is_learned_without_its_context(app, trusted):
    def after(plain):
        return Answer(reading=Reading(intent="query", query=query_of(app, plain)))

    first = read(app, "那嚼裹呢", "那营收呢", previous=after("北京店9月客流"))
    second = read(app, "那嚼裹呢", previous=after("天河店8月客流"))
    assert (first.query, second.query) == (query_of(app, "北京店9月营收"), query_of(app, "天河店8月营收"))


def test_an_unchecked_model_only_proposes_and_a_click_teaches(app, model):
    choice = proposed(read(app, QUESTION, REVENUE))
    assert (choice.label, app.reader.experiences.all()) == ("对，我是想问：2026年10月，北京王府井店，营业额", [])
    model.replies.append("")
    answer = Answer.of(app.assistant.run(choice, Job()))
    expected = app.engine.run(query_of(app, "北京店上个月营收"), TODAY).rows[0]["revenue"]
    assert answer.table.rows[0]["revenue"] == expected
    assert read(app, "南山店上周嚼裹多少").query == query_of(app, "南山店上周营收")


@pytest.mark.parametrize(
    ("question", "plain", "learns"),
    [
        ("羊城店上个月营收", "广州店上个月营收", True),
        ("夜儿个的营收", "昨天的营收", True),
        ("上个月冰雹后嚼裹", "上个月营收", True),
        ("上个月驴友的营收", "上个月营收", False),
        ("上个月驴友的嚼裹", "上个月营收", False),
        (
            "Is 北京店 a dud? Moolah in October, and be a lamb about the categories",
            "北京店 sales by category in Oct",
            False,
        ),
        ("tot the moolah from May to June thusly", "revenue in June vs May", False),
    ],
)
def test_a_name_a_date_a_dropped_word_or_a_new_sentence_always_takes_a_click(app, trusted, question, plain, learns):
    choice = proposed(read(app, question, plain))
    assert choice.reading.query == query_of(app, plain)
    list(app.assistant.run(choice, Job()))
    assert choice.confirms == bool(app.reader.experiences.all()) == learns


@pytest.mark.parametrize(("has_passed", "place"), [(False, 1), (True, 0)])
def test_only_a_passed_models_proposal_goes_ahead_of_the_users_own_words(app, model, has_passed, place):
    if has_passed:
        pass_check(app)
    asked = read(app, "上个月驴友的毛利率", "上个月各门店的毛利率和客流")
    assert asked.choices.index(proposed(asked)) == place
    assert asked.choices[1 - place].reading.query == query_of(app, "上个月毛利率")


def test_any_models_proposal_goes_ahead_of_mere_examples(app, model):
    asked = read(app, "嚼裹", "营收")
    assert (asked.choices.index(proposed(asked)), len(asked.choices) > 1) == (0, True)


def test_a_dropped_word_is_named_and_not_even_praise_teaches_it(app, trusted):
    choice = proposed(read(app, "上个月驴友的营收", "上个月营收"))
    app.reader.confirm(choice.question, choice.reading, TODAY)
    assert (choice.label.startswith("不考虑“驴友”"), app.reader.experiences.all()) == (True, [])


def test_a_restatement_as_several_questions_is_proposed_whole(app, trusted):
    asked = read(app, "昨天的嚼裹和上个月的客流", "昨天的营收和上个月的客流")
    readings = app.grammar.read(asked.choices[0].question, TODAY, ZH)
    assert [each.query for each in readings] == [query_of(app, "昨天的营收"), query_of(app, "上个月的客流")]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("上个月驴友的嚼裹", "cannot"),
        ("上个月驴友的嚼裹", "上个月驴友的营收"),
        ("上个月下雨天的营收", "上个月营收"),
        ("杭州店上个月营收", "北京店上个月营收"),
        ("北京店9月和10月嚼裹多少", "北京店去年营收"),
        (QUESTION, "天河店上个月营收"),
        (QUESTION, "北京店和天河店上个月营收"),
        (QUESTION, "北京店上个月营收比去年8月"),
        (QUESTION, "北京店上个月营收最高的3个商品"),
        ("上个月嚼裹超过5万的店", "上个月各店营收"),
        ("上个月嚼裹超过5万的店", "上个月营收超过5000的店"),
        ("上个月不含饮料的嚼裹", "上个月饮料的营收"),
        ("上个月饮料嚼裹的占比", "上个月饮料的营收"),
        ("上个月毛利率挨门挨户列出来", "上个月各门店营收"),
        (QUESTION, "你好"),
        (QUESTION, ""),
        (QUESTION, {"ask": ["营收"]}),
        (QUESTION, {"sql": "SELECT 1"}),
        (QUESTION, ModelError("models.too_slow", model="qwen")),
    ],
)
def test_what_loses_or_adds_something_is_asked_back(app, trusted, question, reply):
    assert read(app, question, reply) == app.grammar.read(question, TODAY, ZH, None)


@given(
    st.sampled_from(["{}上个月营收", "上个月{}的营收", "北京店上周订单数{}", "上个月{}各门店客流"]),
    st.sampled_from(["驴友", "下雨天", "杭州店", "女顾客", "冰雹"]),
    st.sampled_from(["", "cannot", "北京王府井店", "美团", "周末", "顾客数", "会员"]),
)
def test_not_even_a_passed_model_can_drop_a_qualifier(sample_app, frame, qualifier, means):
    model = ScriptedModel(restated(frame.format(means)))
    reader = Reader(sample_app.workspace, sample_app.engine, sample_app.grammar, FixedModels(model))
    reader._passed = lambda model: True
    doubt = sample_app.grammar.read(question := frame.format(qualifier), TODAY, ZH, None)
    assert isinstance(reader.ask_model(question, doubt, TODAY, ZH, None, Job()), Clarification)


@pytest.mark.parametrize(("reply", "intent"), [("task", "task"), ("documents", "knowledge")])
def test_what_is_no_query_is_passed_on_whole(app, model, reply, intent):
    assert proposed(read(app, QUESTION, reply)).reading.intent == intent
    pass_check(app)
    assert read(app, QUESTION, reply) == Reading(intent=intent, source="model")


@pytest.mark.parametrize(("reason", "restates"), [("one_at_a_time", True), ("which_name", False), ("", False)])
def test_the_model_is_spared_what_only_the_user_can_settle(reason, restates):
    assert Clarification(text="", reason=reason).may_be_restated == restates


def test_thumbs_down_retires_a_reading_and_the_model_may_not_repeat_it(app, trusted):
    reading = read(app, QUESTION, REVENUE)
    app.reader.retire(QUESTION, reading)
    choice = proposed(read(app, "南山店上周嚼裹多少", "南山店上周费用多少"))
    app.reader.confirm(choice.question, choice.reading, TODAY)
    assert read(app, QUESTION).query.metrics == ("expenses",)


def change(app, question, reading, plain):
    changed = reading.replace(query=query_of(app, plain), source="user")
    app.reader.confirm(question, changed, TODAY)


def test_correcting_the_models_word_is_learned_and_exploring_is_not(app, trusted):
    reading = read(app, QUESTION, REVENUE)
    for plain in ("天河店上个月营收", "北京店8月营收", "北京店上个月费用", "北京店上个月客流"):
        change(app, QUESTION, reading, plain)
    assert read(app, "南山店上周嚼裹多少").query == query_of(app, "南山店上周费用")


def test_plain_words_are_not_learned_for_another_question(app, trusted):
    change(app, "2026年10月 · 北京店 · 费用", read(app, QUESTION, REVENUE), "北京店上个月费用")
    assert [each.question for each in app.reader.experiences.all()] == [QUESTION]


def test_a_name_or_date_that_the_model_supplied_can_be_corrected(app, trusted):
    for question, reply, plain in (
        ("羊城店上个月营收", "深圳南山店上个月营收", "天河店上个月营收"),
        ("夜儿个的营收", "上周的营收", "昨天的营收"),
    ):
        result = read(app, question, reply)
        change(app, question, result if isinstance(result, Reading) else proposed(result).reading, plain)
        assert read(app, question).query == query_of(app, plain)


def test_correcting_a_vague_word_is_learned_and_changing_an_exact_one_is_not(app, model):
    for question, plain in (("上个月利润", "上个月客流"), ("上个月利润", "上个月毛利"), ("上个月营收", "上个月毛利")):
        change(app, question, app.grammar.read(question, TODAY, ZH, None)[0], plain)
    assert app.reader.recall("8月利润", TODAY, ZH).query == query_of(app, "8月毛利")
    assert app.reader.recall("上个月营收", TODAY, ZH) is None


def test_a_bound_phrase_has_slots_only_where_its_meaning_repeats_them(app, model):
    app.reader.bind("北京店盘盘道", "北京店昨天的营收和订单数", TODAY, ZH)
    app.reader.bind("周一例账", "上周各门店营收", TODAY, ZH)
    assert read(app, "南山店盘盘道").query == query_of(app, "南山店昨天的营收和订单数")
    assert read(app, "週一例賬！").query == query_of(app, "上周各门店营收")
    assert app.reader.recall("周五例账", TODAY, ZH) is None


@pytest.mark.parametrize(
    ("phrase", "meaning", "key"),
    [("？", "昨天营收", "needs_both"), ("早" * 501, "昨天营收", "too_long"), ("早账", "昨天嚼裹", "not_understood")],
)
def test_a_bad_edit_is_refused_and_loses_nothing(app, model, phrase, meaning, key):
    app.reader.bind("早账", "昨天营收", TODAY, ZH)
    [old] = app.reader.experiences.all()
    with pytest.raises(UserError) as caught:
        app.reader.bind(phrase, meaning, TODAY, ZH, replacing=old)
    assert (caught.value.key, app.reader.experiences.all()) == (f"learning.{key}", [old])


def test_only_what_the_user_vouched_for_is_exported_and_all_is_searched(app, trusted, tmp_path):
    def exported():
        app.reader.experiences.export(path := tmp_path / "pairs.jsonl")
        lines = path.read_text("utf-8").splitlines()
        return [[turn["content"] for turn in json.loads(line)["messages"]] for line in lines]

    reading = read(app, QUESTION, REVENUE)
    assert exported() == []
    app.reader.confirm(QUESTION, reading, TODAY)
    assert exported() == [[QUESTION, "北京店上个月营业额多少"]]
    assert [hit.title for hit in app.reader.experiences.search("上个月嚼裹", Job())] == [QUESTION]
    app.reader.retire(QUESTION, reading)
    assert exported() == app.reader.experiences.search(QUESTION, Job()) == []


def test_with_no_ollama_the_rules_answer_and_say_how_to_add_the_model(app):
    assistant = App(app.workspace.folder, app.today).assistant
    for question, status in (("上个月营收为什么下降", "answered"), (QUESTION, "clarify")):
        answer = Answer.of(assistant.ask(question, Job()))
        assert (answer.status, answer.done.model_calls) == (status, 0)
        assert sum("ollama pull qwen3:4b-instruct" in note.text for note in answer.notes) == 1


def test_by_default_nothing_but_the_local_ollama_is_contacted(app, ollama, dashscope):
    ollama.has_models("qwen3:4b-instruct", "qwen3-embedding:0.6b")
    ollama.on("/api/chat", ollama_says("{}"))
    code = """import sys
from storelens_desktop.cli.main import main
def record(event, values):  # On Windows, a socket pair is a connection to oneself.
    if event == "socket.connect" and not sys._getframe(1).f_code.co_name.endswith("socketpair"):
        print(*values[1][:2], file=sys.stderr)
sys.addaudithook(record)
main(["--workspace", sys.argv[1], "ask", "-", "--json", "--today", "2026-11-18"])"""
    asked = "\n".join(json.dumps({"question": question}) for question in (QUESTION, "为什么北京店上个月营收下降"))
    run = subprocess.run([sys.executable, "-c", code, app.workspace.folder], input=asked.encode(), capture_output=True)
    assert set(run.stderr.decode().splitlines()) == {f"127.0.0.1 {ollama.server_port}"}


def test_a_real_weak_model_cannot_put_a_figure_on_screen(app, real_ollama):
    assistant = App(app.workspace.folder, app.today).assistant
    answer = Answer.of(assistant.run(Choice(label="", question=QUESTION), Job()))
    assert (answer.status, answer.table, answer.done.model_calls) == ("clarify", None, 1)
