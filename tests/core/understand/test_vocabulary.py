from collections import defaultdict

import pytest

from storelens.metrics.definitions import METRICS
from storelens.text.locale import Locale
from storelens.understand.lexicon import FILES
from storelens.understand.lexing.folding import key_of
from storelens.understand.lexing.phrases import entries, spellings
from support.wording import TODAY


def test_choices_and_slots_are_spelled_out():
    assert list(spellings("(上|前)(|个)月, last month\nq#")) == ["上月", "上个月", "前月", "前个月", "lastmonth", "q\0"]


@pytest.mark.parametrize("files", [FILES, ("dates",), ("events",), ("hours",), ("supposing",)])
def test_a_phrase_has_one_meaning_and_is_written_as_it_is_looked_up(files):
    meanings = defaultdict(set)
    for key, meaning in entries(*files):
        meanings[key].add(meaning)
    assert {key: found for key, found in meanings.items() if len(found) > 1} == {}
    assert [key for key in meanings if key != key_of(key)] == []


def test_no_list_multiplies_into_a_vocabulary_that_is_slow_to_load():
    assert sum(1 for _ in entries(*FILES)) < 24_000


def test_every_name_of_a_metric_asks_for_that_metric(chain):
    for metric in METRICS.values():
        for name in metric.names:
            [reading] = chain.grammar.read(f"{name} last month", TODAY, Locale())
            assert reading.topic or reading.query.metrics == (metric.id,), name
