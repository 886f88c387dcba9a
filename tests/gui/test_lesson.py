"""The experiments of docs/lesson.md, by point and click."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QTabBar

from somviewer.explore.net import threads


def turn_to_tab(user, title):
    for bar in user.window.findChildren(QTabBar):
        for at in range(bar.count()):
            if bar.isVisible() and bar.tabText(at) == title:
                user.click(bar, bar.tabRect(at).center())
    user.wait()


def open_sample(user, number):
    user.window.files.tables[number].trigger()
    user.wait()
    user.turn_to("Lab")
    return user.window.training


def exported(user, figure, path):
    user.shortcut(Qt.Key.Key_E)
    return user.export(path, figure=figure).read_bytes()


def neurons(window):
    last = window.net.chart.series[-1]
    return np.column_stack([last.x, last.y])


def thread_length(user):
    ends = threads(user.view.model.row_map.lattice, neurons(user.window)).reshape(-1, 3, 2)
    return np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1).mean()


@pytest.fixture
def ring(user):
    form = open_sample(user, 1)
    turn_to_tab(user, "Net")
    user.choose(user.window.net.across, "x")
    user.choose(form.choices["algorithm"], "som")
    user.choose(form.choices["init"], "sample")
    user.wait()
    return form


def test_a_net_unfolds_step_by_step_and_again_in_the_replay(user, ring, tmp_path):
    window, transport, seen = user.window, user.window.transport, []
    user.type(ring.spans["radius"], "6, 0.5")
    user.type(ring.spans["learning_rate"], "0.5, 0.02")
    for epoch in range(3):
        user.click(transport.step)
        user.until(
            lambda epoch=epoch: window.documents.caption.text().startswith(f"epoch {epoch} ")
        )
        user.until(lambda: len(window.net.chart.series) == 3)
        seen.append((transport.values.text(), neurons(window)))
    user.qtbot.wait(200)
    assert window.documents.caption.text().startswith("epoch 2 ")
    assert [text for text, _ in seen[:2]] == ["As it starts", "Radius 6 · learning rate 0.5"]
    user.click(transport.pause)
    user.wait()
    assert transport.values.text() == "Radius 0.5 · learning rate 0.02"
    final = neurons(window)
    assert np.ptp(seen[1][1][:, 0]) < np.ptp(final[:, 0]) > 9
    assert b"y by x" in exported(user, "Net", tmp_path / "net.svg")

    user.press(transport.slider, Qt.Key.Key_Home)
    user.press(transport.slider, Qt.Key.Key_Right)
    assert np.allclose(neurons(window), seen[1][1]) and transport.values.text() == seen[1][0]
    assert b"after 1 epoch" in exported(user, "Net", tmp_path / "early.svg")
    user.click_cell(window.documents, 0)
    assert not user.view.choice.cells
    user.click(transport.replay)
    user.turn_to("Explore")
    assert user.view.shown


def test_a_paused_training_can_be_cancelled_and_goes_on_outside_the_lab(user, ring):
    for leave, algorithm in (
        (user.window.toolbar.job.cancel, "batch"),
        (user.window.toolbar.layouts["Read"], "som"),
    ):
        user.click(user.window.transport.step)
        user.until(lambda: user.view.frame("documents"))
        user.click(leave)
        user.wait()
        assert not user.view.is_paused and user.view.model.settings.algorithm == algorithm


def test_without_neighbours_the_net_stays_tangled(user, ring):
    lengths = []
    for radius in ("6, 0.5", "0.1, 0.1"):
        user.type(ring.spans["radius"], radius)
        user.click(ring.train)
        user.wait()
        lengths.append((thread_length(user), user.view.model.row_map.curve[-1]))
    (ordered, its_error), (tangled, error) = lengths
    assert tangled > 4 * ordered and error < its_error
    drawn = {series.name: series.y[-1] for series in user.window.errors.chart.series}
    assert drawn["Documents"] < drawn["Last run: On-line SOM"]


def test_planes_and_profiles_of_colours_on_squares(user, tmp_path):
    form, window = open_sample(user, 0), user.window
    assert not form.spans["learning_rate"].isEnabled() and not form.stop_words.isVisible()
    user.choose(form.choices["lattice"], "rectangular")
    user.choose(form.choices["neighbourhood"], "bubble")
    user.click(form.train)
    user.wait()
    settings = user.view.model.settings
    assert (settings.lattice, settings.neighbourhood) == ("rectangular", "bubble")
    user.turn_to("Explore")
    assert not any(each.isVisible() for each in (window.words, window.query, window.recall))
    red = window.planes.planes[0]
    shades = red.map.picture.layer.shades * (user.view.model.row_map.counts > 0)
    user.click_cell(red, cell := shades.argmax())
    mean = np.mean([int(each.fields["red"]) for each in user.view.annotated.documents_in(cell)])
    ticks = window.profile.chart.plot.getAxis("left")._tickLevels[0]
    assert mean > 220 and float(ticks[0][1].removeprefix("red: ")) == pytest.approx(mean, abs=0.1)
    assert b">red: " in exported(user, "Profile", tmp_path / "profile.svg")
    assert "high red" in window.listing.keywords.text()
    assert b">green<" in exported(user, "Component planes", tmp_path / "planes.svg")


def test_outliers_drag_the_means_more_than_the_medians(user, tmp_path):
    open_sample(user, 1)
    turn_to_tab(user, "Outliers")
    panel = user.window.outliers
    assert all(np.array_equal(result.before, result.after) for result in panel.results)
    plot = panel.charts[0].plot
    user.click(
        plot.viewport(), plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(4.5, 4.5)))
    )
    user.wait()
    assert np.allclose(panel.outliers.mean(0), 4.5, atol=0.3)
    means, medians = panel.results
    assert means.pull > max(0.15, 2 * medians.pull)
    assert b"MMWQ" in exported(user, "Outliers", tmp_path / "outliers.svg")
    user.click(panel.clear)
    assert not len(panel.outliers)


def test_numbers_are_compared_without_zipf_or_queries(user):
    open_sample(user, 1)
    turn_to_tab(user, "Compare and replay")
    panel = user.window.comparison
    user.click(panel.boxes["mmq"], QPoint(6, 8))
    user.click(panel.compare)
    user.wait()
    algorithms = [run.model.settings.algorithm for run in panel.evaluation.runs]
    assert algorithms == ["batch", "som", "mmwq"]
    assert panel.evaluation.runs[0].purity > 0.95 and not panel.evaluation.baselines


def test_the_zipf_test_becomes_a_figure(user, notes, tmp_path):
    user.set(algorithm="zipf")
    user.open(notes)
    user.ask("violin choir opera violin")
    user.click(user.window.query.vector)
    user.wait()
    vector = user.dialog()
    assert b"Threshold" in exported(user, "Vector", tmp_path / "zipf.svg")
    vector.close()
    assert "Vector" not in user.window.files.figures
