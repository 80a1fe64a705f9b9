from storelens.tools import playbooks
from storelens_desktop.pages.activity.page import ActivityPage
from storelens_desktop.pages.words.page import WordsPage
from support.asking import ask, finish, step, use_model


def run_task(app):
    use_model(app, step("figures", question="orders yesterday"), finish())
    return ask(app, "what if it gets colder", app.chats.create())


def test_an_answer_opens_its_steps_and_counts_in_the_totals(sample_ui):
    ui, app = sample_ui, sample_ui.context.app
    answer = run_task(app)
    app.assistant.vote(answer.done.turn_id, answer, up=False)
    page = ui.show(ActivityPage(ui.context))
    assert [trace.question for trace in page._disliked.items] == ["what if it gets colder"]
    ui.click_cell(page._answers.view, 0, "Steps")
    assert "figures" in ui.text()
    ui.click("Close")
    ui.open_tab("Totals")
    ui.click("By model")
    [(model, usage)] = page._totals._list.items
    assert (model, usage.answers, usage.calls) == ("scripted", 1, 2)


def test_commands_run_from_their_list_and_a_broken_file_is_named(ui):
    folder = playbooks.user_folder(ui.context.app.workspace, "skills")
    folder.mkdir()
    (folder / "half.md").write_text("---\nname: half\n")
    page = ui.show(ActivityPage(ui.context))
    ui.open_tab("Commands and skills")
    assert "half.md was skipped" in ui.text()
    ui.click_cell(page._shelves[0]._list.view, 0, "Run")
    assert [choice.question for choice in ui.asked] == ["/daily"]


def test_a_plan_is_listed_beside_the_readings_and_can_be_deleted(sample_ui):
    ui, app = sample_ui, sample_ui.context.app
    run_task(app)
    page = ui.show(WordsPage(ui.context))
    ui.open_tab("Learned questions")
    ui.click_cell(page.plans._list.view, 0, "Delete")
    assert app.assistant.reception.plans.all() == []
