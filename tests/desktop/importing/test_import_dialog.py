import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from storelens.ingest.watch_settings import WatchSettings
from storelens.jobs import Job
from storelens_desktop import kit
from storelens_desktop.importing.blanks import save_templates
from storelens_desktop.importing.flow import import_files
from storelens_desktop.importing.watching import Lookout, open_watch_dialog
from storelens_desktop.pages.data.page import DataPage
from storelens_desktop.pages.settings.cards import importing as settings_card
from support.exports import SALES, stored_by_the_first_release, write_text


@pytest.fixture
def drop(ui, tmp_path):
    def dropped(*texts):
        import_files(ui.context, [write_text(tmp_path / f"{index}.csv", text) for index, text in enumerate(texts)])
        ui.settle()

    return dropped


def stored(ui, columns="sum(revenue)::DOUBLE"):
    return ui.context.app.engine.select(f"SELECT {columns} FROM sales")


def test_the_preview_comes_before_anything_is_stored(ui, drop):
    drop(SALES)
    assert all(text in ui.text() for text in ("4 rows", "2026-10-01 to 2026-10-13", "西单店", "1,395.50"))
    assert ui.context.app.facts.imports() == []
    ui.click("Import")
    assert (stored(ui), ui.dialog, "data" in ui.changed) == ([(1395.5,)], None, True)


def test_a_known_layout_needs_no_click_and_can_be_undone(ui, drop):
    drop("Date,Sales\n2026-10-01,10")
    ui.click("Import")
    drop("Date,Sales\n2026-10-02,20")
    assert (stored(ui), ui.dialog) == ([(30,)], None)
    ui.click("Undo")
    assert stored(ui) == [(10,)]


def test_the_toast_for_several_files_gives_their_revenue(ui, drop):
    drop("Date,Sales\n2026-10-01,10")
    ui.click("Import")
    drop("Date,Sales\n2026-10-02,21", "Date,Sales\n2026-10-03,34")
    assert all(text in ui.toasts[-1] for text in ("2026-10-02: Revenue 21", "2026-10-03: Revenue 34"))


def test_remapping_a_column_changes_the_total(ui, drop):
    drop("Date,Sales,Banked\n2026-10-01,10,7")
    ui.select("Banked", "Revenue")
    assert ("7.00" in ui.text(), ui.find("Sales").currentText()) == (True, "Not used")
    ui.click("Import")
    assert stored(ui) == [(7,)]


def test_a_question_is_answered_from_a_list(ui, drop):
    drop("Date,Sales\n01/02/2026,10")
    ui.select('In "Date", which date is 01/02/2026?', "Month first")
    ui.click("Import")
    assert stored(ui, "day::VARCHAR") == [("2026-01-02",)]


def test_a_typed_answer_is_required_and_may_be_corrected(ui, drop):
    drop("Product,Qty,Sales\nTea,2,10")
    ui.click("Import")
    assert "still unanswered" in ui.text()
    ui.type("e.g. 2026-10-01", "soon")
    ui.click("Import")
    assert '"soon" is no date' in ui.text()
    ui.type("e.g. 2026-10-01", "2026-10-05")
    ui.press(ui.find("e.g. 2026-10-01"), Qt.Key.Key_Return)
    ui.click("Import")
    assert stored(ui, "day::VARCHAR") == [("2026-10-05",)]


@pytest.mark.parametrize(("answer", "total"), [("Replace", 12), ("Add", 22)])
def test_replace_or_add(ui, drop, answer, total):
    drop("Date,Sales\n2026-10-01,10", "Date,Sales\n2026-10-01,12")
    ui.click("Import")
    ui.click(answer)
    assert stored(ui) == [(total,)]


def test_the_result_lists_skipped_rows_and_failed_files(ui, drop):
    drop("Date,Sales\n2017-02-28,10\n2017-02-29,5", "Date,Sales", "Date,Visitors\n2017-02-28,3")
    ui.click("Import")
    ui.click("Skip this file")
    assert all(text in ui.text() for text in ('3 "2017-02-29" is not a date', "The file is empty", "Not imported"))
    assert len(ui.context.app.facts.imports()) == 1


def test_cancelling_stops_the_work_and_leaves_no_file(ui, drop, tmp_path, monkeypatch):
    drop(SALES)
    ui.click("Cancel")
    assert list(ui.context.app.facts.files.folder.glob("*.parquet")) == []
    stopped = threading.Event()

    def slow(path, job, choices):
        with job.interruptible(stopped.set):
            stopped.wait(60)

    monkeypatch.setattr(ui.context.app.importer, "prepare", slow)
    import_files(ui.context, [tmp_path / "0.csv"])
    ui.qtbot.waitUntil(lambda: ui.dialog is not None and "Reading 0.csv" in ui.text(), timeout=60_000)
    ui.click("Cancel")
    assert (ui.dialog, ui.toasts, ui.context.app.facts.imports()) == (None, [], [])


def test_in_chinese(make_ui, empty_app, tmp_path):
    ui = make_ui(empty_app, "zh")
    import_files(ui.context, [write_text(tmp_path / "a.csv", SALES + "    合计,,,,5,1395.50")])
    ui.settle()
    assert "与文件自带的合计 1,395.50 一致" in ui.text()
    ui.click("导入")
    assert ui.toasts[0].startswith("已导入")


def test_the_watched_folder(ui, pick, tmp_path):
    (folder := tmp_path / "inbox").mkdir()
    pick(folder)
    open_watch_dialog(ui.context)
    ui.click("Choose a folder")
    ui.click("Close")
    lookout = Lookout(ui.context)

    def arrive(day):
        write_text(folder / f"{day}.csv", f"Date,Sales\n2026-10-0{day},10")
        for _ in range(2):
            lookout.look()
            ui.settle()

    arrive(1)
    ui.click("Review")
    ui.click("Import")
    arrive(2)
    assert stored(ui) == [(20,)]
    open_watch_dialog(ui.context)
    ui.click("Stop watching")
    assert ui.context.app.workspace.load(WatchSettings).folder is None


def test_forgetting_layouts_brings_back_the_preview(ui, drop):
    drop("Date,Sales\n2026-10-01,10")
    ui.click("Import")
    ui.show(settings_card.build(ui.context))
    ui.click("Forget remembered columns")
    ui.click("Forget remembered columns")
    drop("Date,Sales\n2026-10-02,20")
    assert "Read as" in ui.text()


def test_saving_a_template(ui, pick, tmp_path):
    pick(tmp_path / "targets.xlsx")
    save_templates(ui.context)
    ui.select("Template", "Sales targets")
    assert "Month, Store, Sales target" in ui.text()
    ui.click("Save")
    assert (tmp_path / "targets.xlsx").read_bytes().startswith(b"PK")


def test_the_preview_claims_no_more_than_it_knows(ui, drop):
    drop("Item,Sales,Status\nTea,10.5,Paid\nBun,4,Voided\nPie,6,Paid\nTotal,20.5,")
    assert all(text in ui.text() for text in ("To be entered above", "As the file gives them, the rows add up to"))
    ui.click("Cancel")
    drop("Date,Xyz\n2026-10-01,10.5\n2026-10-02,4")
    assert all(text in ui.text() for text in ("If this is right, press Import", "its header is not known"))


def test_a_corrected_file_says_what_it_replaced(ui, drop):
    lines = "Date,Order No,Sales\n2026-10-01,A1,{}\n2026-10-01,A2,20"
    drop(lines.format(1000))
    ui.click("Import")
    drop(lines.format(10))
    assert all(text in ui.text() for text in ("Stored now\n¥1,020", "In this file\n¥30", "After Replace\n¥30"))
    assert "What is stored came from 0.csv." in ui.text()
    ui.click("Replace")
    assert stored(ui) == [(30,)]
    assert "This replaces 2 rows imported earlier (Revenue: ¥1,020)" in ui.toasts[-1]
    ui.show(DataPage(ui.context))
    assert [row[5] for row in ui.cells(ui.all(kit.TableView)[0])] == ["Counted", "Replaced"]


def test_a_known_layout_with_a_new_store_is_shown_first(ui, drop):
    drop("Date,Store,Sales\n2026-10-01,Soho,10")
    ui.click("Import")
    drop("Date,Store,Sales\n2026-10-02,Training,20")
    assert "Not seen before: Training" in ui.text()
    assert stored(ui) == [(10,)]


def test_figures_that_are_not_used_are_named_above_the_columns(ui, drop):
    drop("Date,Sales,Corkage\n2026-10-01,10,3\n2026-10-02,10,4")
    assert "no total here: Corkage" in ui.text()


def test_a_document_is_offered_to_the_knowledge_library(ui, tmp_path):
    import_files(ui.context, [write_text(tmp_path / "Returns.txt", "Cut flowers, once sold, are not taken back.")])
    ui.settle()
    ui.click("Add to the knowledge library")
    assert ui.context.app.library.search("cut flowers", Job())[0].title == "Returns"


def test_a_file_that_was_given_its_date_can_be_imported_for_another(ui, drop):
    drop("Product,Qty,Sales\nTea,2,10")
    ui.type("e.g. 2026-10-01", "2026-10-05")
    ui.press(ui.find("e.g. 2026-10-01"), Qt.Key.Key_Return)
    ui.click("Import")
    drop("Product,Qty,Sales\nTea,2,10")
    ui.click("Import for another store or date")
    ui.type("Date", "2026-10-06")
    ui.click("OK")
    assert stored(ui, "count(DISTINCT day), sum(revenue)::DOUBLE") == [(2, 20)]


def test_the_preview_proves_itself_and_its_kind_can_be_changed(ui, drop):
    drop("Date,Store,Dish,Qty,Price,Sales\n2026-10-01,Quay,Pie,2,5,10\n2026-10-01,Hill,Tea,3,2,6")
    assert all(text in ui.text() for text in ('Taken for Sales because of "Sales"', 'equals "Price" × "Qty"'))
    assert ui.cells(ui.all(QTableView, within=ui.dialog)[0]) == [["Quay", "10.00"], ["Hill", "6.00"]]
    ui.select("This table holds", "Waste")
    ui.click("Import")
    app = ui.context.app
    assert (app.facts.imports()[0].kinds, app.workspace.business.business_type) == (["waste"], "restaurant")


def test_an_import_that_now_looks_like_another_kind_is_read_again(ui, tmp_path, monkeypatch):
    app, path = ui.context.app, write_text(tmp_path / "a.csv", "日期,商品,数量,金额,报损原因\n2026-10-01,茶,2,20,过期")
    stored_by_the_first_release(app, path)
    monkeypatch.setattr(kit, "choose_files", lambda *_: [path])
    ui.show(DataPage(ui.context))
    assert "is stored as Sales, but looks like Waste" in ui.text()
    ui.click("Read again")
    ui.click("Import", within=ui.dialog)
    assert [record.kinds for record in app.facts.imports()] == [["waste"]]


def test_cancel_stays_where_it_was_while_the_next_file_is_read(ui, drop, monkeypatch):
    drop(SALES, SALES + "\n")
    cancel, started, go_on = ui.dialog.cancel_button, threading.Event(), threading.Event()
    before, prepare = cancel.pos(), ui.context.app.importer.prepare

    def slow(*given):
        started.set()
        go_on.wait(60)
        return prepare(*given)

    monkeypatch.setattr(ui.context.app.importer, "prepare", slow)
    ui.click("Import", wait=False)
    ui.qtbot.waitUntil(started.is_set)
    ui.dialog.layout().activate()
    during = cancel.pos(), ui.find("Import").isEnabled()
    go_on.set()
    ui.settle()
    assert during == (before, False)
