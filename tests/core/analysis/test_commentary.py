import re
from datetime import date, datetime, timedelta

import pytest

from storelens.analysis.commentary import writer
from storelens.analysis.commentary.causes import causes_for
from storelens.analysis.commentary.looks import looks_for, result_text
from storelens.analysis.commentary.menu import BUDGET
from storelens.analysis.commentary.points import Point, points_of
from storelens.answers.answer import Answer
from storelens.answers.parts import Factor, Finding
from storelens.app import App
from storelens.jobs import Job
from storelens.llm.model import FixedModels
from storelens.llm.prompt import estimate_tokens, prefix_tokens
from storelens.metrics.query import Filter
from storelens.text.locale import Locale
from storelens_resources import read_text, read_toml
from support.asking import ask, picked, use_model
from support.facts import add

WHY = "why did revenue fall at 北京店 last month"
FRESH = (Filter(dimension="category", values=("生鲜",)),)
ESTABLISHED = Point("", (), frozenset(["everywhere"]))


def study_of(app, question):
    [reading] = app.grammar.read(question, app.today(), Locale("en"))
    return app.analyst.study(reading, app.today(), Locale("en"), Job())


def test_code_runs_and_words_the_query_that_the_model_picks(app):
    now, before = (
        {row["product"]: row["revenue"] for row in ask(app, f"北京店 生鲜 revenue by product in {month}").table.rows}
        for month in ("October", "September")
    )
    worst = min(before, key=lambda name: now[name] - before[name])
    use_model(app, picked(look=["product"], check="quality"))
    answer = ask(app, WHY)
    finding, looked, check = answer.commentary.splitlines()
    assert answer.findings[0].text.startswith(finding)
    assert f"changed most for {worst} (down {Locale('en').prose(before[worst] - now[worst], 'money')})" in looked
    assert check.startswith("• To check, as the data cannot show it: has its freshness")


@pytest.mark.parametrize(("look", "gone"), [("product", "Cake"), ("hour", "15:00")])
def test_what_stopped_selling_counts_among_the_changes(tmp_path, look, gone):
    app = App(tmp_path, lambda: date(2026, 11, 18), FixedModels())
    days = [datetime(2026, 9, 1) + timedelta(n) for n in range(61)]
    sold = [(day, "Tea", 9, 100) for day in days] + [(day, "Cake", 15, 10) for day in days[:30]]
    rows = [
        {"day": day.date(), "time": day.replace(hour=hour), "store": "Main", "product": name, "revenue": amount}
        for day, name, hour, amount in sold
    ]
    add(app.facts, "sales", rows)
    study = study_of(app, "why did revenue change last month")
    said = result_text(study, looks_for(study, ESTABLISHED)[look])
    assert re.search(f"(for|from) {gone} \\(down ¥300\\), .* \\(up ¥100\\)", said)


def test_a_step_is_named_only_to_put_it_ahead_of_the_others(app):
    use_model(app, picked("2", look=["hour"]), picked("1"))
    answer = ask(app, "How is business?")
    assert answer.commentary.splitlines()[-1] == f"• Start with this: {answer.advice[1].text}"
    assert "Start with this" not in ask(app, "How is business?").commentary


@pytest.mark.parametrize("question", ["How is business?", "how was business at 北京店 this month"])
def test_a_fall_that_began_earlier_is_set_against_a_time_before_it(app, question):
    use_model(app, picked(look=["product"]))
    assert re.search(r"against [^,]*Sep, revenue changed most for \w+ \(down", ask(app, question).commentary)


def test_only_queries_that_could_explain_the_figure_are_offered(app):
    study = study_of(app, "why did the average ticket change at 上海店 in August")
    assert list(looks_for(study, ESTABLISHED)) == ["channel", "basket", "discounts", "last_year"]
    assert looks_for(study, Point("", ())) == {}


def test_a_change_that_is_put_down_to_chance_makes_no_model_call(app):
    model = use_model(app, picked())
    answer = ask(app, "why did revenue change at 上海店 last month")
    assert ("normal variation" in answer.headline, len(answer.findings) > 2) == (True, True)
    assert (model.prompts, answer.commentary) == ([], "")


@pytest.mark.parametrize("question", ["where are we losing money at 北京店", "were there odd days last month"])
def test_no_split_of_sales_is_put_behind_a_tally(app, question):
    model = use_model(app, picked(look=["product"]))
    answer = ask(app, question)
    assert "changed most" in answer.commentary
    assert answer.headline[:40] not in model.prompts[0]


@pytest.mark.parametrize("question", [WHY, "10月有没有异常的日子", "如何提升北京店的营业额"])
def test_every_query_on_offer_gives_a_sentence(app, question):
    model = use_model(app, picked())
    ask(app, question)
    looks = re.search(r"\[1\].* look: ([^;]+);", model.prompts[0])[1].split()
    assert len(looks) > 3
    use_model(app, *(picked(look=[look]) for look in looks))
    assert len({ask(app, question).commentary.splitlines()[1] for _ in looks}) == len(looks)


def test_among_several_causes_no_passage_is_put_under_one(app):
    use_model(app, picked(reference="R1"))
    answer = ask(app, "why did gross profit fall last month")
    assert (bool(answer.sources), "changed most" in answer.commentary, "See “" in answer.commentary) == (
        True,
        True,
        False,
    )


def test_a_step_can_cite_a_remembered_fact_or_the_stores_own_document(app, tmp_path):
    handbook = tmp_path / "handbook.md"
    handbook.write_text(
        "# When a category or channel slumps\nIf a category or channel slumps, ring the buyer.", "utf-8"
    )
    app.library.add([handbook], Job())
    for fact in ("生鲜 changed supplier in October", "We close at ten", "Payday is the fifth"):
        app.memory.facts.save(fact)
    model = use_model(app, picked(reference="R1"), picked(reference="R2"))
    assert ask(app, WHY).commentary.endswith("remember: “生鲜 changed supplier in October”")
    assert "Payday" not in model.prompts[0]
    answer = ask(app, WHY)
    assert re.search("See “.*When a category or channel slumps”.$", answer.commentary)


@pytest.mark.parametrize(
    ("fact", "applies"),
    [
        ("The road outside has been dug up since September", True),
        ("广州店门口在修路", True),
        ("The road outside has been dug up since October", False),
        ("北京店门口在修路", False),
        ("Payday is the fifth", False),
    ],
)
def test_a_fact_is_offered_only_for_its_own_cause_store_and_time(app, monkeypatch, fact, applies):
    monkeypatch.setattr(writer, "causes_for", lambda *_: ["season", "access"])
    app.memory.facts.save(fact)
    model = use_model(app, picked(reference="R1"))
    answer = ask(app, "why did orders change in September at 广州店")
    assert (fact in answer.commentary, "check: access" in model.prompts[0]) == (applies, applies)
    assert "See “" not in answer.commentary


@pytest.mark.parametrize("question", ["昨天的订单数", "revenue by store last month", "今年每个月的营业额"])
def test_a_bare_figure_makes_no_model_call(app, question):
    model = use_model(app)
    assert (ask(app, question).status, model.prompts) == ("answered", [])


@pytest.mark.parametrize("question", [WHY, "How is business?", "如何提升北京店的客流"])
def test_the_prompt_keeps_to_its_budget_however_much_is_remembered(app, question):
    for number in range(30):
        app.memory.facts.save(f"第{number}条：" + "很长的备忘" * 30)
    model, chat = use_model(app, *[picked()] * 3), app.chats.create()
    assert all(ask(app, question, chat).commentary for _ in range(3))
    prefix = prefix_tokens(read_text("prompts/commentary.md").strip())
    assert max(map(estimate_tokens, model.prompts)) - prefix <= BUDGET + 1


def causes(*kinds, where=FRESH, factors=()):
    findings = [Finding(text=kind, where=where, kind=kind) for kind in kinds]
    answer = Answer(headline="Revenue fell.", findings=findings, factors=list(factors))
    return set(causes_for(points_of(answer)[0], answer))


def test_no_cause_is_offered_against_a_finding():
    assert causes("segment") == {"competitor", "display", "quality", "season"}
    assert causes("segment", "ran_out") == set()
    assert "competitor" not in causes("segment", "everywhere")
    assert "season" not in causes("segment", "only_here")
    assert "outage" not in causes("spike", where=(Filter(dimension="day", values=("2026-10-20",)),))


def test_the_way_to_the_door_is_not_blamed_when_more_people_came():
    def split(visitors):
        changes = {"visitors": visitors, "avg_ticket": -900}
        return [Factor(split="customers", name=name, label=name, change=change) for name, change in changes.items()]

    assert "access" in causes("only_here", where=(), factors=split(-100))
    assert "access" not in causes("only_here", where=(), factors=split(100))


def test_a_movement_that_may_be_chance_gets_no_cause():
    assert causes(where=()) == set()


def test_a_cause_that_was_not_offered_for_the_finding_is_not_shown(app):
    use_model(app, picked(check="season"))
    answer = ask(app, WHY)
    assert any("Other stores did not see this" in finding.text for finding in answer.findings)
    assert "To check" not in answer.commentary


def test_goods_that_ran_out_get_no_other_cause(sample_app):
    answer = ask(sample_app, "why did revenue fall last month")
    [sold_out] = [point for point in points_of(answer) if point.step.startswith("Restock")]
    assert causes_for(sold_out, answer) == []


def test_every_cause_is_a_question_in_both_languages():
    for name in read_toml("commentary.toml")["check"]:
        assert read_toml("commentary.toml")["mentions"][name]
        assert "?" in Locale("en").tr(f"commentary.check_{name}")
        assert "？" in Locale("zh").tr(f"commentary.check_{name}")
