from storelens_desktop.startup import warm_up


def test_the_rollups_are_in_memory_before_the_first_question(sample_ui):
    context = sample_ui.context
    warm_up.start(context)
    sample_ui.qtbot.waitUntil(lambda: not context.tasks.running)
    databases = {name for (name,) in context.app.engine.select("SELECT database_name FROM duckdb_tables()")}
    assert {"sales_days_loaded", "sales_products_loaded"} <= databases
