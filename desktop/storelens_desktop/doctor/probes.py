"""Each probe uses one part for real, and raises if it fails. They import late, since an import may be what fails."""

import pkgutil
import shutil
import sys
import tempfile
import uuid
from datetime import date, datetime, timedelta
from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

from storelens.app import App
from storelens.jobs import Job
from storelens.text.errors import UserError
from storelens_desktop.doctor.native import load_each

_LEAST_FREE_MEGABYTES = 500
_SCREEN_PLUGINS = {"win32": "qwindows.dll", "darwin": "libqcocoa.dylib", "linux": "libqxcb.so"}
_WORD = "门店"


def program(app: App) -> None:
    from storelens.tools.discovery import discover

    for package in map(import_module, ("storelens", "storelens_desktop")):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    _expect(bool(discover(app)), True)


def libraries(app: App) -> None:
    """Load each native library of a packaged program, which alone can lack what a wheel brought."""
    if folder := getattr(sys, "_MEIPASS", None):
        load_each(Path(folder), [sys.executable, "--load-modules"])


def disk(app: App) -> None:
    tempfile.TemporaryFile(dir=app.workspace.folder).close()
    if (free := shutil.disk_usage(app.workspace.folder).free // 10**6) < _LEAST_FREE_MEGABYTES:
        raise UserError("doctor.little_room", free=free)


def duckdb(app: App) -> None:
    from storelens.facts.sql import literal, parquet

    with tempfile.TemporaryDirectory() as folder, app.facts.files.open_database() as db:
        file = Path(folder, f"{_WORD}.parquet")
        db.execute(f"COPY (FROM range(101)) TO {literal(file)}")
        _expect(db.execute(f"SELECT sum(range) FROM {parquet(file)}").fetchall(), [(5050,)])


def search(app: App) -> None:
    import apsw

    from storelens.knowledge.vectors import with_vector_functions

    db = with_vector_functions(apsw.Connection(":memory:"))
    _expect(db.execute("SELECT vec_distance_l2('[0, 0]', '[3, 4]')").get, 5)
    db.execute("CREATE VIRTUAL TABLE words USING fts5(text); INSERT INTO words VALUES (?)", (_WORD,))
    _expect(db.execute("SELECT text FROM words(?)", (_WORD,)).get, _WORD)


def excel(app: App) -> None:
    from xlsxwriter import Workbook

    from storelens.ingest.sources.grid import Scratch
    from storelens.ingest.sources.workbook import read_workbook

    with tempfile.TemporaryDirectory() as folder:
        with Workbook(file := Path(folder, f"{_WORD}.xlsx")) as book:
            book.add_worksheet().write_row(0, 0, [_WORD, 1.5])
        _expect(read_workbook(file, Scratch(Path(folder), Job()))[0].head, [[_WORD, "1.5"]])


def documents(app: App) -> None:
    import docx
    from PySide6.QtGui import QPdfWriter, QTextDocument

    from storelens.knowledge.formats import read_lines
    from storelens_desktop.charts.image import application

    application()
    with tempfile.TemporaryDirectory() as folder:
        word, pdf = Path(folder, "page.docx"), Path(folder, "page.pdf")
        document = docx.Document()
        document.add_paragraph("StoreLens")
        document.save(str(word))
        QTextDocument("StoreLens").print_(QPdfWriter(str(pdf)))
        for file in (word, pdf):
            _expect(read_lines(file.read_bytes(), file.suffix)[0].text, "StoreLens")


def chinese(app: App) -> None:
    from pypinyin import lazy_pinyin

    from storelens.text.characters import detect_encoding, simplified

    _expect(simplified("門店"), _WORD)
    _expect(lazy_pinyin(_WORD), ["men", "dian"])
    _expect(detect_encoding("日期,门店,商品名称,销售金额".encode("gbk")), "gb18030")


def calendar(app: App) -> None:
    from storelens.dates.countries import CHINA, COUNTRIES

    _expect(CHINA.day_type(date(2025, 9, 28)), "makeup")
    _expect({each.day_type(date(2025, 7, 16)) for each in COUNTRIES.values()}, {"workday"})
    _expect(datetime(2025, 1, 1, tzinfo=ZoneInfo("Asia/Shanghai")).utcoffset(), timedelta(hours=8))


def sandbox(app: App) -> None:
    from storelens.tools.sandbox import run_program

    _expect(run_program("sum(figures())", {"figures": lambda: [1, 2, 3]}), 6)


def solver(app: App) -> None:
    from storelens.analysis.rota.program import Program

    program = Program()
    program.constrain({program.variable(1, whole=True): 2}, least=5)
    _expect(program.solve(), [3])


def qt(app: App) -> None:
    """Load the screen's plug-in without opening a window, whose failure would end the process."""
    from PySide6.QtCore import QLibrary, QLibraryInfo
    from PySide6.QtGui import QImage

    from storelens_resources import ROOT

    plugins = QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)
    plugin = QLibrary(f"{plugins}/platforms/{_SCREEN_PLUGINS[sys.platform]}")
    if not plugin.load():
        raise OSError(plugin.errorString())
    _expect(QImage(str(ROOT / "icons" / "logo.svg")).isNull(), False)


def font(app: App) -> None:
    from storelens_desktop.reports.strips import has_chinese_font

    if not has_chinese_font():
        raise UserError("doctor.no_font")


def keyring(app: App) -> None:
    from storelens.workspace import secrets

    name = f"doctor-{uuid.uuid4().hex}"
    if not secrets.keep(name, _WORD):
        raise UserError("doctor.no_keyring")
    try:
        _expect(secrets.get(name), _WORD)
    finally:
        secrets.delete(name)


def ollama(app: App) -> None:
    from storelens.llm.models import Models

    if (status := Models(app.workspace).local_status()).state != "ready":
        raise UserError(f"models.{status.place}_{status.state}", model=status.model)


def _expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise ValueError(f"{found!r} instead of {wanted!r}")
