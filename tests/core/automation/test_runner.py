from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

from storelens.app import App
from storelens.automation import runner as runner_module
from storelens.automation.channels.sender import Desktop
from storelens.automation.plan import Schedule, TriggerPlan, TriggerTask
from storelens.automation.runner import Runner
from storelens.automation.triggers import Triggers
from storelens.jobs import CancelledError, Job
from storelens.llm.model import FixedModels
from storelens.llm.settings import ModelSettings
from storelens.text.errors import UserError
from support.asking import ask, click, step, use_model
from support.automation import inbox, make, run_due


@pytest.fixture
def daily(app, clock):
    make(app, "每天早上9点提醒我开门")
    return Triggers(app.workspace).all()[0]


def restarted(app, clock):
    return clock.drive(App(app.workspace.folder, models=FixedModels()))


def test_a_trigger_is_shown_with_its_next_runs_and_made_only_on_consent(app, clock):
    chat = app.chats.create()
    offer = ask(app, "每天早上9点给我发销售日报", chat)
    assert offer.intent == "automation"
    assert all(f"11月{day}日" in offer.headline for day in (19, 20, 21))
    assert Triggers(app.workspace).all() == []
    made = ask(app, "确认", chat)
    assert (made.status, made.intent, len(Triggers(app.workspace).all())) == ("answered", "automation", 1)
    assert "已经有" in make(app, "每天9点给我发日报").headline


def test_a_reminder_does_not_wait_for_a_sync(app, clock, daily, monkeypatch):
    told_by_then = []
    monkeypatch.setattr(runner_module, "sync_due", lambda *_: told_by_then.extend(inbox(app)))
    clock.advance(days=1)
    run_due(app)
    assert len(told_by_then) == 1


def test_a_restored_backup_repeats_no_run_and_leaves_the_cloud_off(app, clock, tmp_path):
    clock.now = datetime.now().astimezone() - timedelta(days=3)
    make(app, "每天早上9点提醒我开门")
    app.workspace.change(ModelSettings, cloud_chat=True, chat_model="mine")
    app.backups.save(tmp_path / "old.storelens", Job())
    clock.now = datetime.now().astimezone()
    assert len(run_due(app)) == 1
    app.backups.restore(tmp_path / "old.storelens", Job())
    assert run_due(app) == []
    assert app.workspace.load(ModelSettings) == ModelSettings(chat_model="mine")


def test_a_schedule_runs_once_at_its_time(app, clock, daily):
    assert run_due(app) == []
    clock.set("2026-11-19 08:59:59")
    assert run_due(app) == []
    clock.advance(seconds=1)
    assert [run_due(app), run_due(app)] == [["done"], []]
    assert [message.title for message in inbox(app)] == ["提醒：开门"]


def test_a_long_sleep_or_a_restart_catches_up_once(app, clock, daily):
    clock.set("2026-11-27 13:00")
    assert [run_due(restarted(app, clock)), run_due(restarted(app, clock))] == [["late"], []]
    assert "11月27日" in inbox(app)[0].text


def test_a_run_that_is_caught_up_is_about_the_day_that_it_missed(app, clock):
    clock.set("2026-11-17 10:00")
    make(app, "每天晚上9点告诉我今天的营收")
    clock.set("2026-11-18 08:00")
    assert (run_due(app), "21,155.38" in inbox(app)[0].text) == (["late"], True)
    clock.set("2026-11-18 21:00")
    assert run_due(app) == ["empty"]


def test_a_late_brief_is_listed_by_its_figures(app, clock):
    clock.set("2026-11-17 10:00")
    make(app, "每天8点给我发晨报")
    clock.set("2026-11-18 11:00")
    assert run_due(app) == ["late"]
    assert ("营业额" in inbox(app)[0].gist, "补发" in inbox(app)[0].report.footer) == (True, True)


def test_a_single_reminder_survives_a_restart_and_is_then_finished(app, clock):
    make(app, "30分钟后提醒我开会")
    shown = []
    clock.advance(minutes=29)
    assert run_due(app) == []
    clock.advance(days=2)
    assert [run_due(restarted(app, clock), notify=shown.append) for _ in range(2)] == [["late"], []]
    triggers = Triggers(app.workspace)
    assert ([each.title for each in shown], triggers.next_runs(triggers.all()[0], clock.now)) == (["提醒：开会"], [])


def test_two_processes_run_and_send_it_once(app, clock, group):
    make(app, "每天9点把昨天的营收发到群里")
    clock.set("2026-11-18 09:00")
    app.workspace.db.execute("UPDATE triggers SET since = '2026-11-17T12:00:00'")
    with ThreadPoolExecutor() as pool:
        outcomes = list(pool.map(run_due, [restarted(app, clock) for _ in range(3)]))
    assert (sorted(outcomes), len(group.texts), len(inbox(app))) == ([[], [], ["done"]], 1, 1)


def test_a_run_that_is_cut_short_is_done_again(app, clock, daily, monkeypatch):
    def dies(*_):
        raise CancelledError

    clock.set("2026-11-19 09:00")
    with monkeypatch.context() as patch:
        patch.setattr("storelens.automation.outbox.Outbox.add", dies)
        with pytest.raises(CancelledError):
            run_due(app)
    assert (inbox(app), run_due(app), len(inbox(app))) == ([], ["done"], 1)


@pytest.mark.parametrize(
    "moments",
    [
        pytest.param([("19 09:00", 1), ("19 08:00", 0), ("19 09:00", 0), ("20 09:00", 1)], id="put back"),
        pytest.param([("21 09:00", 1), ("20 10:00", 0), ("21 09:30", 0), ("22 09:00", 1)], id="put back a day"),
    ],
)
def test_a_clock_that_is_put_back_repeats_nothing(app, clock, daily, moments):
    for moment, runs in moments:
        clock.set(f"2026-11-{moment}")
        assert len(run_due(app)) == runs, moment


@pytest.mark.parametrize("wrong", ["2001-01-01 12:00", "2035-01-01 12:00"])
def test_a_wildly_wrong_clock_neither_repeats_nor_blocks_a_run(app, clock, daily, wrong):
    for moment in ("2026-11-19 09:00", wrong):
        clock.set(moment)
        run_due(app)
    clock.set("2026-11-19 11:00")
    assert run_due(app) == []
    clock.set("2026-11-20 09:00")
    assert run_due(app) == ["done"]


def test_a_schedule_follows_the_local_clock_to_another_zone(app, clock, daily):
    clock.set("2026-11-19 09:00")
    assert run_due(app) == ["done"]
    for moment, runs in [("19 02:00", []), ("19 09:00", []), ("20 08:00", []), ("20 09:00", ["done"])]:
        clock.set(f"2026-11-{moment}", "Europe/London")
        assert run_due(app) == runs, moment


def test_summer_time_neither_skips_nor_doubles_a_run(app, clock):
    clock.set("2027-03-27 12:00", "Europe/London")
    make(app, "remind me every day at 1:30am to back up")
    clock.set("2027-03-28 02:00")
    assert len(run_due(app)) == 1
    clock.set("2027-10-31 01:30")
    assert run_due(app) == ["done"]
    clock.now = clock.now.replace(fold=1)
    assert run_due(app) == []


def test_a_pause_is_not_caught_up_and_a_run_now_leaves_the_schedule_alone(app, clock, daily):
    triggers = Triggers(app.workspace)
    triggers.pause(daily.id, True, clock.now)
    clock.set("2026-11-20 12:00")
    assert run_due(app) == []
    triggers.pause(daily.id, False, clock.now)
    assert run_due(app) == []
    Runner(app, Desktop(), Job()).run_now(triggers.get(daily.id))
    clock.set("2026-11-21 09:00")
    assert (run_due(app), len(triggers.history())) == (["done"], 2)


def test_a_report_on_stale_data_says_so_at_the_top(app, clock, group):
    make(app, "每天9点把日报发到店长群")
    clock.set("2026-11-25 09:00")
    run_due(app)
    first_after_the_title = group.texts[0].split("\n\n")[1]
    assert first_after_the_title.startswith("⚠")
    assert "11月24日" in first_after_the_title
    assert inbox(app)[0].report.warnings


def test_a_command_runs_on_a_schedule(app, clock):
    make(app, "每天11点运行/补货")
    clock.advance(hours=1)
    assert run_due(app) == ["done"]
    assert "干红葡萄酒" in inbox(app)[0].text


def test_a_failure_stays_on_this_computer_and_holds_up_nothing(app, clock, group):
    plan = TriggerPlan(
        when=Schedule(cron="0 11 * * *"), task=TriggerTask(kind="report", text="daily", stores=("关了的店",))
    )
    Triggers(app.workspace).save(plan.replace(channels=(group.channel.id,)), clock.now)
    make(app, "每天11点告诉我昨天的营收")
    clock.advance(hours=1)
    assert (run_due(app), group.bodies) == (["failed", "done"], [])
    assert "关了的店" in inbox(app)[0].gist


def test_a_failed_sync_is_a_notice_and_holds_up_no_trigger(app, clock, monkeypatch):
    def broken(app, job):
        raise UserError("channels.busy")

    make(app, "30分钟后提醒我开会")
    clock.advance(minutes=30)
    monkeypatch.setattr(runner_module, "sync_due", broken)
    (runner := Runner(app, Desktop(), job := Job())).run_due()
    assert (len(runner.runs), len(job.notices)) == (1, 1)


class TestUnattendedAgent:
    def run(self, app, clock, channels, *replies):
        task = TriggerTask(kind="question", text="连续萎靡的门店")
        Triggers(app.workspace).save(
            TriggerPlan(when=Schedule(cron="0 11 * * *"), task=task, channels=channels), clock.now
        )
        use_model(app, *replies)
        clock.advance(hours=1)
        return run_due(app)

    def test_it_sends_where_the_user_agreed(self, app, clock, group):
        outcomes = self.run(app, clock, (group.channel.id,), step("send_message", question="昨天的营收", to="店长群"))
        assert (outcomes, len(group.texts)) == (["done"], 1)
        assert "21,155.38" in group.texts[0]

    def test_sending_anywhere_else_waits_in_the_inbox(self, app, clock, group):
        assert self.run(app, clock, (), step("send_message", question="昨天的营收", to="店长群")) == ["waits"]
        assert group.bodies == []
        click(app, inbox(app)[0].actions[0])
        assert len(group.texts) == 1

    def test_other_actions_wait_and_are_not_told_to_the_group(self, app, clock, group):
        replies = step("figures", question="昨天的营收"), step("export", question="昨天各店营收")
        assert self.run(app, clock, (group.channel.id,), *replies) == ["waits"]
        assert not (app.workspace.folder / "exports").exists()
        assert "21,155.38" in group.texts[0]
        assert "exports" not in group.texts[0]
