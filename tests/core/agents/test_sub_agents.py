from datetime import timedelta

import pytest

from storelens.agents.limits import Limits
from storelens.analysis.leaks.marks import LeakMarks
from storelens.answers.answer import Answer
from storelens.answers.parts import Advice
from storelens.answers.plain import as_text
from storelens.jobs import Job
from storelens.text.locale import Locale
from storelens.tools.context import Context
from storelens.tools.tickets import Tickets
from support.asking import (
    BEIJING,
    GUANGZHOU,
    SHANGHAI,
    SHENZHEN,
    ask,
    call,
    context_of,
    finish,
    picked,
    step,
    use_model,
)

TASK = "use a sub-agent, codeword PARENT"
EACH_STORE = "逐店诊断上个月的问题并汇总"
OTHERS = (SHANGHAI, GUANGZHOU, SHENZHEN)


def create(name, **more):
    return step("create_sub_agent", name=name, role=f"role of {name}", **more)


def chat(name, request="go"):
    return step("chat_with_sub_agent", name=name, request=request)


def test_nothing_crosses_between_the_memories_of_parent_and_siblings(app):
    model = use_model(
        app,
        *(create("ONE"), create("TWO"), chat("ONE", "codeword FIRST")),
        *(step("parse_time", words="PRIVATE"), step("figures", question="orders yesterday"), finish()),
        *(chat("TWO", "codeword SECOND"), step("figures", question="visitors yesterday"), finish()),
        *(chat("ONE", "again"), step("figures", question="orders last week"), finish(), finish()),
    )
    answer = ask(app, TASK)
    one, two, parent = model.prompts[-2], model.prompts[8], model.prompts[-1]
    assert ["FIRST" in one, "PRIVATE" in one, "SECOND" in one, "PARENT" in one] == [True, True, False, False]
    assert ["SECOND" in two, "FIRST" in two, "PRIVATE" in two, "PARENT" in two] == [True, False, False, False]
    assert "PRIVATE" not in parent
    assert {run.name: run.status for run in answer.agents} == {"Sub-agent 1": "done", "Sub-agent 2": "done"}
    assert [line.partition(":")[0] for line in answer.agents[0].transcript] == [
        "A step gave no result.",
        *["figures"] * 2,
    ]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("figures", {"question": "revenue by store last month"}),
        ("diagnose", {"about": "last month"}),
        ("finance", {"about": "last month"}),
        ("stock", {}),
        ("find_order", {"about": "yesterday at 12:00"}),
        ("list_tickets", {}),
        (
            "sql",
            {"select": "SELECT DISTINCT store FROM sales UNION SELECT store FROM stock"},
        ),
        ("run_python", {"code": "figures('revenue by store last month') + sql('SELECT DISTINCT store FROM traffic')"}),
    ],
)
def test_a_scoped_agent_sees_its_own_store_alone(app, tool, arguments):
    for store in (BEIJING, GUANGZHOU):
        Tickets(app.workspace).open("2026-11-17", "return", store, "", "torn", urgent=False)
    call(app, tool, **arguments)  # What the parent has cached must not reach the child either.
    result = call(app, tool, stores=(BEIJING,), **arguments)
    assert result.status == "answered", result.headline
    assert not any(store in result.model_dump_json() for store in OTHERS)


def test_a_scoped_total_is_the_stores_own_and_another_store_has_none(app):
    own = ask(app, "北京店上个月营收").table.rows[0]["revenue"]
    assert call(app, "figures", stores=(BEIJING,), question="上个月营收").table.rows[0]["revenue"] == own
    assert call(app, "figures", stores=(BEIJING,), question="广州天河店上个月营收").table is None
    assert call(app, "export", stores=(BEIJING,), question="revenue").status == "error"


def test_a_sub_agent_has_only_the_tools_and_stores_that_it_was_given(app):
    model = use_model(
        app,
        *(create("A", tools=["figures"], stores=[BEIJING]), chat("A")),
        *(step("finance", about="last month"), step("figures", question="orders by store"), finish(), finish()),
    )
    assert [row["store"] for row in ask(app, TASK).table.rows] == [BEIJING]
    assert "The choices are: figures." in model.prompts[3]


def test_depth_and_count_are_limited(app):
    model = use_model(app, create("A"), chat("A"), create("B"), chat("B"), create("C"), *[finish()] * 3)
    ask(app, TASK)
    assert "There is no “create_sub_agent”" in model.prompts[5]
    crowd = [{"calls": [create(f"{wave}{n}")["calls"][0] for n in range(4)]} for wave in "XYZ"]
    model = use_model(app, *crowd, finish())
    ask(app, TASK)
    assert model.prompts[-1].count(f"at most {Limits.sub_agents} sub-agents") == 4


def test_a_destroyed_sub_agent_is_gone(app):
    model = use_model(app, create("A"), step("destroy_sub_agent", name="A"), chat("A"), finish())
    ask(app, TASK)
    assert "no sub-agent “A”" in model.prompts[-1]


@pytest.mark.parametrize(("whole_tree", "outcome"), [(False, "finished"), (True, "stopped")])
def test_one_sub_agent_can_be_stopped_and_stop_ends_them_all(app, whole_tree, outcome):
    job = Job()

    def stop(_):
        job.cancel() if whole_tree else job.stop("Sub-agent 1")
        return step("figures", question="orders yesterday")

    model = use_model(app, create("A"), chat("A"), stop, step("figures", question="revenue yesterday"), finish())
    answer = Answer.of(app.assistant.ask(TASK, job))
    assert (answer.done.outcome, answer.agents[0].status) == (outcome, "stopped")
    assert len(model.replies) == (2 if whole_tree else 0)


@pytest.mark.parametrize("question", [EACH_STORE, "diagnose each store last month and summarise"])
def test_store_by_store_needs_no_model(sample_app, question):
    answer = ask(sample_app, question)
    assert {run.name: run.status for run in answer.agents} == dict.fromkeys((BEIJING, *OTHERS), "done")
    assert {row["store"] for row in answer.table.rows} == {BEIJING, *OTHERS}
    assert {"store": BEIJING, "category": "生鲜"} in [driver.where for driver in answer.drivers]
    assert "生鲜" in as_text(answer, Locale())


def test_advice_that_several_stores_share_is_given_once(app, monkeypatch):
    answer_of = Context.answer

    def with_the_chains_leak(context, reading):
        shared = Advice(text="Ask the supplier.", because=str(context.stores), monthly_value=10**6, leak="dearer")
        return answer_of(context, reading).replace(advice=[shared, Advice(text="Count the stock.")])

    monkeypatch.setattr(Context, "answer", with_the_chains_leak)
    monkeypatch.setattr(Answer, "stream", lambda answer: [answer.table])
    assert [each.text for each in ask(app, EACH_STORE).advice] == ["Ask the supplier.", "Count the stock."]


def test_a_scoped_agent_hears_of_no_other_stores_marked_leak(app):
    listed = ask(app, "where are we losing money")
    leak = next(each for each in listed.leaks if each.where.get("store") == GUANGZHOU)
    LeakMarks(app.workspace).set(leak, "handled", app.today() - timedelta(days=10))
    for store, hears in ((GUANGZHOU, True), (BEIJING, False)):
        answer = context_of(app, stores=(store,)).answer(listed.reading)
        assert any(GUANGZHOU in finding.text for finding in answer.findings) == hears


def test_each_stores_agent_is_told_of_that_store_alone(app):
    model = use_model(app, *[picked(look=["product"])] * 4)
    answer = ask(app, EACH_STORE)
    named = [[store for store in (BEIJING, *OTHERS) if store in prompt] for prompt in model.prompts]
    assert (named[0], len(named) > 1, max(map(len, named))) == ([BEIJING], True, 1)
    assert f"{BEIJING}\n生鲜营业额" in answer.commentary
