"""What any answer about profit must add: a cost that two files record or none, and fees beside a gross profit."""

from collections.abc import Iterator

from storelens.analysis.accounts.double_costs import double_costs
from storelens.analysis.accounts.estimates import cost_remarks
from storelens.analysis.accounts.fees import after_fees
from storelens.analysis.accounts.missing_records import missing_records
from storelens.analysis.changes import whole
from storelens.analysis.study import Study
from storelens.answers.events import Event
from storelens.metrics.descriptions import kinds_in
from storelens.metrics.trees import found


def remarks(study: Study) -> Iterator[Event]:
    query = study.reading.query
    if not query:
        return
    yield from cost_remarks(study)
    if "expenses" in kinds_in(query.metrics, study.catalog.metrics):
        yield from (each.note(study) for each in double_costs(study, query))
        yield from missing_records(study, query)
    is_gross = {"gross_profit", "gross_margin"} & {*found(query.metrics, str)}
    if is_gross and "channel" in query.dimensions and study.reading.topic != "channel_profit":
        yield from after_fees(study, whole(query))
