import json

import pytest

from somviewer import SomviewerError
from tests.corpus.makers import reasons, texts

RECORDS = [{"id": "a", "text": "Hot tea"}, {"id": "b", "text": "Cold milk"}]
SHAPES = {
    "records": RECORDS,
    "texts": ["Hot tea", "Cold milk"],
    "wrapped": {"title": "Drinks", "result": {"count": 2, "items": RECORDS}},
    "keyed records": {record["id"]: record for record in RECORDS},
    "keyed texts": {"a": "Hot tea", "b": "Cold milk"},
    "columns": {"id": ["a", "b"], "text": ["Hot tea", "Cold milk"]},
    "indexed columns": {"text": {"0": "Hot tea", "1": "Cold milk"}},
    "rows": {"columns": ["id", "text"], "data": [["a", "Hot tea"], ["b", "Cold milk"]]},
    "nested": [{"post": record} for record in RECORDS],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(read_files, shape):
    collection = read_files({"t.json": json.dumps(SHAPES[shape], indent=1)})
    assert texts(collection) == ["Hot tea", "Cold milk"]


def test_one_object_is_one_document(read_files):
    page = {"title": "Tea", "text": "Hot tea", "links": [{"to": f"page {n}"} for n in range(9)]}
    assert texts(read_files({"t.json": json.dumps(page)})) == ["Hot tea"]


def test_the_suffixes_may_be_mixed_up(read_files):
    files = {"a.json": "\n".join(map(json.dumps, RECORDS)), "b.jsonl": json.dumps(RECORDS)}
    assert texts(read_files(files)) == ["Hot tea", "Cold milk"] * 2


def test_json_lines(read_files):
    lines = '{"id": 1E5, "text": "one", "labels": ["a", "b"], "split": "Test"}\n\n{oops\n"\\ud800"'
    collection = read_files({"t.jsonl": lines})
    first, second = collection.documents
    assert (first.id, first.labels, first.split, second.text) == ("1E5", ("a", "b"), "test", "?")
    assert reasons(collection) == {"t.jsonl, line 3": "it is not a JSON object"}


def test_a_mistake_is_located(read_files):
    with pytest.raises(SomviewerError, match="not valid JSON on line 3"):
        read_files({"t.json": '[\n"a"\n"b"]'})
