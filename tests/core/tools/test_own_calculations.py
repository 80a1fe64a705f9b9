import pytest

from storelens.tools import sandbox, select
from support.asking import ask, call

WHAT_IF = 'now = figures("revenue last month")[0]["revenue"]\n[{"revenue": now, "after": now * 1.05}]'


def test_a_program_works_on_the_tools_figures_and_shows_its_code(sample_app):
    revenue = ask(sample_app, "revenue last month").table.rows[0]["revenue"]
    result = call(sample_app, "run_python", code=WHAT_IF)
    assert result.table.rows == [{"revenue": revenue, "after": revenue * 1.05}]
    assert result.working.code == WHAT_IF
    assert "model's own calculation" in result.headline


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("while True: pass", "time limit"),
        ("[0] * 10**9", "memory limit"),
        ("print('x' * 10**6)", "limit"),
        ("open('{file}').read()", "Permission denied"),
        ("import socket", "No module"),
        ("1 +", "Expected an expression"),
        ("[{{'revenue': 123456}}]", "must get its figures from a tool"),
        ("export('revenue last month')", "NameError"),
        ("figures('revenue on rainy days')", "rainy"),
        ("for _ in range(50):\n try: figures('orders yesterday')\n except Exception: pass\n1", "at most 20 times"),
        ("figures('orders yesterday')\nlist(range(5000))", "more than 1,000 rows"),
    ],
)
def test_a_bad_program_ends_in_a_clear_error(sample_app, tmp_path, monkeypatch, code, reason):
    monkeypatch.setattr(sandbox, "SECONDS", 0.3 if "while" in code else 20)
    (file := tmp_path / "mine.txt").write_text("private")
    result = call(sample_app, "run_python", code=code.format(file=file.as_posix()))
    assert result.status == "error"
    assert reason in result.headline


def test_sql_reads_the_documented_views(sample_app):
    expected = ask(sample_app, "revenue in October").table.rows[0]["revenue"]
    october = "WITH october AS (FROM sales WHERE day BETWEEN '2026-10-01' AND '2026-10-31')"
    result = call(sample_app, "sql", select=f"{october} SELECT sum(revenue) AS revenue FROM october")
    assert result.table.rows == [{"revenue": pytest.approx(expected)}]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM sales",
        "DROP VIEW sales",
        "SELECT 1 FROM sales; SELECT 2 FROM sales",
        "COPY sales TO '{folder}/out.csv'",
        "SELECT content FROM sales, read_text('{folder}/mine.txt')",
        "SELECT count(*) FROM sales, read_parquet('{facts}/*.parquet')",
        "SELECT count(*) FROM sales, '{facts}/*.parquet'",
        'SELECT 1 FROM (WITH "{facts}/*.parquet" AS (FROM sales) SELECT 1), "{facts}/*.parquet"',
        "SELECT 1 FROM sales, query('SELECT 1')",
        "SELECT 1 FROM sales, information_schema.views",
        "SELECT 123456 AS revenue",
    ],
)
def test_sql_refuses_all_but_one_select_over_them(sample_app, tmp_path, statement):
    (tmp_path / "mine.txt").write_text("private")
    result = call(sample_app, "sql", select=statement.format(folder=tmp_path, facts=sample_app.facts.files.folder))
    assert "Only one SELECT" in result.headline
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_sql_has_a_row_cap_and_a_timeout(sample_app, monkeypatch):
    assert "more than 1,000 rows" in call(sample_app, "sql", select="SELECT day FROM sales").headline
    monkeypatch.setattr(select, "SECONDS", 0.2)
    endless = "SELECT max(a.revenue * b.cost * c.units) FROM sales a, sales b, sales c"
    assert "stopped after" in call(sample_app, "sql", select=endless).headline


@pytest.mark.parametrize(
    "statement",
    [
        "WITH sales AS (SELECT 123456 AS revenue) FROM sales",
        "WITH duckdb_views AS (FROM duckdb_views) SELECT view_name FROM duckdb_views, sales",
        "SELECT name FROM (WITH SQLITE_MASTER AS (FROM sales) SELECT 1), sqlite_master",
        "WITH stock_lines AS (FROM stock_lines) SELECT count(*) FROM stock_lines UNION SELECT 1 FROM stock",
    ],
)
def test_a_cte_cannot_take_the_name_of_a_table(sample_app, statement):
    assert "which is the name of a table" in call(sample_app, "sql", select=statement).headline
