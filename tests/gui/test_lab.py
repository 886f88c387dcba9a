"""What a lecturer shows must be true."""

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from somviewer.evaluation.label_judge import LabelJudge
from tests.gui.user import curves
from tests.samples import write_table


def test_a_documents_topic_is_known_and_it_is_not_its_own_hit(user, notes):
    atlas, plot = user.open(notes), user.window.recall
    user.ask(atlas.documents[0].content)
    (label,) = atlas.documents[0].labels
    assert plot.topic.currentText() == label
    assert user.view.reply.itself == 0 and "This query" in curves(plot)
    user.ask("violin")
    assert not plot.topic.currentData()


@pytest.mark.parametrize("ranking", ["neurons", "pool"])
def test_the_search_curve_and_the_hits_follow_the_ranking_in_use(user, notes, ranking):
    (notes / "music" / "d3.txt").rename(notes / "space" / "misfiled.txt")
    user.open(notes)
    atlas, query = user.train(pool=15, size=(4, 4)), user.window.query
    user.ask("violin orbit choir")
    blended = curves(user.window.recall)["Search"]
    user.choose(query.ranking, ranking)
    user.wait()
    trial = LabelJudge(atlas.model.index).trial
    wanted = trial.average_curve(atlas.passage_map, ranking, lambda: None)
    assert curves(user.window.recall)["Search"] == list(wanted) != blended
    hits = [row.hit for row in query.hits.rows]
    assert hits[:5] == atlas.query("violin orbit choir", 5, ranking=ranking)
    assert len({f"{hit.score:.2f}" for hit in hits[:10]}) > 3
    assert user.view.reply.examined < 0.5 and "% examined" in query.caption.text()


@pytest.mark.parametrize("features", ["latent", "categories", "stems"])
def test_the_vector_shown_is_the_one_that_finds_the_neuron(user, notes, features):
    user.open(notes)
    atlas = user.train(features=features)
    user.ask("The sails, the sails and a violin")
    user.click(user.window.query.vector)
    user.wait()
    dialog, codebook = user.dialog(), atlas.passage_map.codebook
    neuron, vector = (np.asarray(series.y) for series in dialog.vector.series)
    winner = np.linalg.norm(codebook - vector, axis=1).argmin()
    assert dialog.map.overlay.selected == {winner} and np.array_equal(neuron, codebook[winner])
    if features == "categories":
        assert dialog.words.picture.counts.sum() == 3
    dialog.close()


def test_a_map_says_what_made_it_after_a_cancelled_training(user, notes):
    user.open(notes)
    user.choose(user.window.toolbar.algorithm, "mmwq")
    user.train_slowly()
    user.click(user.window.toolbar.job.cancel)
    user.wait()
    assert user.window.documents.caption.text().startswith("Batch SOM")
    assert "Batch SOM" in user.window.documents.figure()(False).caption


def test_errors_of_unlike_sizes_are_both_readable(user, notes):
    user.open(notes)
    atlas = user.train(algorithm="mmq", features="categories", as_printed=True)
    assert max(atlas.passage_map.curve) > 10 * max(atlas.word_map.curve)
    highest = {name: max(curve) for name, curve in curves(user.window.errors).items()}
    assert highest == {"Documents": 1, "Words": 1}
    assert "÷" in user.window.errors.chart.corner


def test_a_preset_keeps_a_typed_size_but_not_another_presets(user, notes):
    user.open(notes)
    user.turn_to("Lab")
    form = user.window.training
    user.type(form.sizes["size"], "5x7")
    user.choose(form.choices["preset"], "zipf")  # by way of the other
    assert (user.view.settings.size, user.view.settings.word_size) == ((5, 7), None)


def open_judged(user, folder, judgements):
    write_table(folder / "q.csv", [["id", "text"], ["q1", "violin"], ["q2", "orbit"]])
    (folder / "rel.txt").write_text(judgements)
    user.window.files.queries.trigger()
    for name in ("q.csv", "rel.txt"):
        user.name_file(folder / name)
    user.wait()


def test_judged_queries_show_their_relevant_hits_and_true_curve(user, notes, tmp_path):
    atlas, query = user.open(notes), user.window.query
    ids = [hit.id for hit in atlas.query("violin", 4)]
    open_judged(user, tmp_path, f"q1 {ids[0]} 1\nq1 {ids[3]} 1")
    assert query.examples.count() == 1
    user.click_row(query.examples, 0)
    assert [row.is_relevant for row in query.hits.rows[:5]] == [True, False, False, True, False]
    assert curves(user.window.recall)["This query"] == [1] * 10 + [0.5] * 10
    assert user.window.recall.caption.text() == "1 judged query"
    user.type(query.cut_off, "2")
    assert query.verdict.text().strip() == "1 of 2: precision 0.50, recall 0.50"
    user.shortcut(Qt.Key.Key_K)
    user.click((comparison := user.window.comparison).evaluate)
    user.wait()
    assert comparison.method.text().startswith("1 query from q.csv (too few")
    assert comparison.table.rowCount() == 4


def test_closing_the_judged_queries_brings_back_the_maps_own(user, notes, tmp_path):
    def shown():
        return user.window.recall.caption.text(), user.window.query.examples.count()

    user.open(notes)
    before = shown()
    open_judged(user, tmp_path, "q1 music/d3.txt 1")
    assert shown() != before
    user.window.files.close_queries.trigger()
    user.wait()
    assert shown() == before and not user.window.files.close_queries.isEnabled()


def test_another_collections_judgements_are_refused(user, notes, tmp_path):
    user.open(notes)
    open_judged(user, tmp_path, "q1 17 1")
    assert "ids match" in user.errors.pop() and user.view.external is None


def test_the_word_map_finds_a_word_and_shows_its_gaps(user, notes):
    atlas, panel = user.open(notes), user.window.words
    user.type(panel.search, "Violins")
    user.wait()
    (cell,) = user.view.choice.cells
    assert "violin" in atlas.words_in(cell)
    lines = [line.strip() for line in user.window.listing.words.model().stringList()]
    assert f"violin ({len(atlas.find('violin'))})" in lines
    user.click_row(user.window.listing.words, 0, x=10)
    assert user.view.query == lines[0].split()[0]
    user.click(panel.gaps)
    assert "apart" in panel.map.picture.colouring.key[1]


def compared(user, notes):
    user.open(notes)
    user.shortcut(Qt.Key.Key_K)
    panel = user.window.comparison
    for name in ("mmq", "mmwq", "zipf"):
        user.click(panel.boxes[name], QPoint(6, 8))
    user.click(panel.compare)
    return panel


def test_a_comparison_shows_each_result_as_it_arrives(user, notes):
    panel, counts = compared(user, notes), []
    panel.table.model().rowsInserted.connect(lambda: counts.append(len(panel.evaluation.runs)))
    user.wait()
    assert counts == [1, 2]


def test_a_comparison_is_copied_and_exported(user, notes, tmp_path):
    panel = compared(user, notes)
    user.wait()
    user.click(panel.copy)
    user.pick("Scores")
    header, batch, *_ = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    mse = panel.evaluation.runs[0].model.document_map.curve
    assert batch[0] == "Batch SOM" and float(batch[header.index("MSE")]) == mse[-1]
    user.click(panel.copy)
    user.pick("Picture: Precision")
    assert QApplication.clipboard().image().width() > 1000
    for kind, name in (("Excel", "c.xlsx"), ("SVG", "c.svg")):
        user.click(panel.export)
        user.pick(kind)
        user.name_file(tmp_path / name)
    sheet = openpyxl.load_workbook(tmp_path / "c.xlsx")["MSE by epoch"]
    assert [cell.value for cell in sheet["B"][1:]] == pytest.approx(mse)
    assert "On-line" in (tmp_path / "c.svg").read_text("utf-8")


def test_the_comparison_fits_a_small_screen(user, notes):
    panel = compared(user, notes)
    user.wait()
    user.window.resize(960, 500)
    user.wait()
    assert user.window.size().toTuple() == (960, 500)
    for each in (*panel.boxes.values(), panel.compare, panel.evaluate, panel.export):
        assert each.visibleRegion().boundingRect() == each.rect()
        assert each.width() >= each.sizeHint().width()


def test_a_figure_has_what_is_on_the_screen(user, notes, tmp_path):
    atlas = user.open(notes)
    user.ask("violin")
    cell = int(atlas.passage_map.counts.argmax())
    user.click_cell(user.window.documents, cell)
    user.shortcut(Qt.Key.Key_E)
    dialog = user.dialog()
    user.choose(dialog.format, ".svg")
    assert "Query: “violin”" in dialog.caption.text()
    user.type(dialog.caption, "Figure <1>")
    user.click(dialog.call_outs, QPoint(6, 8))
    user.click(dialog.confirm)
    user.name_file(tmp_path / "map.svg")
    svg = (tmp_path / "map.svg").read_text("utf-8")
    for text in ("Figure &lt;1&gt;", ">hits<", ">a<", atlas.documents_in(cell)[0].heading[:12]):
        assert text in svg


def test_help_opens_the_manual_and_cites_the_papers(user):
    user.shortcut(Qt.Key.Key_F1, Qt.KeyboardModifier.NoModifier)
    manual = user.dialog()
    assert manual.page.toPlainText().startswith("Guide")
    user.click_row(manual.pages, 3)
    assert "NEAR" in manual.page.toPlainText()
    manual.close()
    [menu] = [each for each in user.window.findChildren(QMenu) if each.title() == "&Help"]
    menu.actions()[-1].trigger()
    assert user.dialog(QMessageBox).text().count("Georgakis") == 2
