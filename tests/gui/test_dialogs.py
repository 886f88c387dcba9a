import hashlib
import io
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from somviewer.explore.summary import summary
from tests.samples import themed_documents, write_table


def test_a_preset_and_the_printed_rules(user, notes):
    user.open(notes)
    user.click(user.window.toolbar.more)
    dialog = user.window.training
    user.choose(dialog.choices["preset"], "marginal-median")
    assert dialog.sizes["word_size"].text() == "15x15"
    user.type(dialog.sizes["word_size"], "four")
    assert "ROWSxCOLUMNS" in dialog.problem.text() and not dialog.train.isEnabled()
    user.type(dialog.sizes["word_size"], "4x4")
    user.click(dialog.as_printed, QPoint(6, 8))
    user.click(dialog.train)
    user.wait()
    facts = summary(user.view.annotated)
    made = [facts[key] for key in ("algorithm", "rows", "word_rows", "as_printed")]
    assert made == ["mmwq", 9, 4, True]


def test_comparing_switching_and_replaying(user, notes):
    (notes / "music" / "d3.txt").rename(notes / "space" / "misfiled.txt")
    atlas = user.open(notes)
    user.shortcut(Qt.Key.Key_K)
    dialog = user.window.comparison
    user.click(dialog.boxes["mmq"], QPoint(6, 8))
    user.click(dialog.compare)
    user.wait()
    names = [dialog.table.item(row, 0).text().strip() for row in range(dialog.table.rowCount())]
    assert names == ["Batch", "On-line", "MMWQ", "Zipf †", "TF-IDF", "BM25", "LSA"]
    assert "not comparable" in dialog.footnote.text()
    assert [series.name for series in dialog.errors.chart.series] == [*names[:3], "Zipf", "1/e"]
    assert "F = " in dialog.anova.caption.text() and user.view.shown is atlas

    run = dialog.evaluation.runs[1]
    user.choose(dialog.topic, "space")
    assert np.array_equal(
        dialog.recall.chart.series[1].y, run.scores["neurons"].about("space").curve
    )
    user.click_row(dialog.table, 1)
    assert np.array_equal(dialog.replay.documents.picture.counts, run.model.document_map.counts)
    user.press(dialog.replay.slider, Qt.Key.Key_Home)
    user.press(dialog.replay.slider, Qt.Key.Key_Right)
    assert np.array_equal(dialog.replay.words.picture.counts, run.model.word_map.replay[1].counts)


def test_a_texts_way_to_a_vector(user, notes):
    user.set(algorithm="zipf")
    atlas = user.open(notes)
    user.ask("The sails, the sails and a violin")
    user.click(user.window.query.vector)
    user.wait()
    dialog = user.dialog()
    assert dialog.stems.toPlainText() == "sail sail violin"
    test = atlas.explain("The sails, the sails and a violin").test
    assert dialog.map.overlay.selected == set(test.passing.tolist())
    assert dialog.test.series[-1].x == [test.threshold] * 2
    np.testing.assert_allclose(10 ** dialog.law.series[1].y, [2 / 3, 1 / 3], atol=1e-4)
    dialog.close()
    user.click_row(user.window.query.hits, 0)
    user.click(user.window.reader.more)
    user.pick("vector")
    assert user.dialog().text.toPlainText() == user.window.query.hits.rows[0].hit.document.text


def test_the_import_report_and_changing_columns(user, tmp_path):
    rows = [[d.id, d.text, f"zebra {d.labels[0]}", d.labels[0]] for d in themed_documents()]
    (folder := tmp_path / "in").mkdir()
    write_table(
        folder / "t.csv", [["id", "text", "remark", "label"], *rows, ["blank", "N/A", "", ""]]
    )
    (folder / "empty.pdf").touch()
    assert not user.open(folder).query("zebra")
    user.click(user.window.status.details)
    user.wait()
    dialog = user.dialog()
    assert "empty.pdf: it is empty" in dialog.report.toPlainText()
    assert "blank: 'N/A'" in dialog.report.toPlainText()
    user.choose(dialog.roles["remark"], "text")
    user.click(dialog.confirm)
    user.wait()
    assert user.view.annotated.query("zebra") and user.view.annotated.query("violin")


@pytest.fixture
def nltk_index(tmp_path, monkeypatch):
    """A small stand-in for NLTK's index and corpus, on loopback. Yields the paths asked for."""
    from nltk import downloader, pathsec

    documents, data, asked = themed_documents(), io.BytesIO(), []
    with zipfile.ZipFile(data, "w") as archive:
        names = [f"{'training' if n % 5 else 'test'}/{n}" for n in range(len(documents))]
        lines = [f"{name} {d.labels[0]}" for name, d in zip(names, documents, strict=True)]
        archive.writestr("reuters/cats.txt", "\n".join(lines))
        for name, document in zip(names, documents, strict=True):
            archive.writestr(f"reuters/{name}", f"{document.title} &lt;X>\n  {document.text}")
        unzipped = sum(member.file_size for member in archive.infolist())

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    (served := tmp_path / "served").mkdir()
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        address, content = f"http://127.0.0.1:{server.server_port}", data.getvalue()
        (served / "reuters.zip").write_bytes(content)
        (served / "index.xml").write_text(
            f'<nltk_data><packages><package id="reuters" subdir="corpora" unzip="0" '
            f'url="{address}/reuters.zip" size="{len(content)}" unzipped_size="{unzipped}" '
            f'checksum="{hashlib.md5(content).hexdigest()}" '
            f'sha256_checksum="{hashlib.sha256(content).hexdigest()}"/></packages></nltk_data>'
        )
        monkeypatch.setattr(downloader.Downloader, "DEFAULT_URL", f"{address}/index.xml")
        monkeypatch.setattr(
            downloader.Downloader, "default_download_dir", lambda _: str(tmp_path / "nltk")
        )
        # nltk refuses local addresses. Here, the stand-in's is the only one that it may use.
        monkeypatch.setattr(pathsec, "_ip_is_forbidden", lambda ip: str(ip) != "127.0.0.1")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield asked
        server.shutdown()


def test_reuters_is_downloaded_once_and_only_on_request(user, nltk_index):
    user.window.files.sample.trigger()
    user.wait()
    assert nltk_index == []
    for _ in range(2):
        user.window.files.reuters.trigger()
        user.wait()
    assert nltk_index == ["/index.xml", "/reuters.zip"]
    first = user.view.annotated.documents[0]
    assert (first.id, first.title, first.labels, first.split) == (
        "test/0",
        "Note 0 <X>",
        ("cooking",),
        "test",
    )
