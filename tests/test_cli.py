import json
import os
import subprocess
import sys

import pytest

from somviewer import Atlas
from somviewer.cli import main
from tests.samples import read_table, themed_documents, write_folder, write_table

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="other systems always have a display"
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "notes", themed_documents())

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def spawn(*arguments, before="", **environment):
    script = f"{before}\nimport sys, somviewer.cli; sys.exit(somviewer.cli.main())"
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in screens} | environment
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_build_info_query_and_export(run, tmp_path):
    status, out, err = run(
        "build", "notes", "-o", "m.somv", "--size", "5x6", "--algorithm", "som", "--json"
    )
    facts = json.loads(out)
    assert status == 0 and "Training the document map" in err
    assert [facts[key] for key in ("documents", "unplaced", "skipped", "rows", "columns")] == [
        160,
        0,
        [],
        5,
        6,
    ]
    assert json.loads(run("info", "m.somv", "--json")[1]) == facts
    assert "160 documents" in run("info", "m.somv")[1]

    hits = json.loads(run("query", "m.somv", "--json", "-k", "3", "violin choir")[1])["hits"]
    assert [hit["id"].split("/")[0] for hit in hits] == ["music"] * 3
    assert "[space/d2.txt" in run("query", "m.somv", "--file", "notes/space/d2.txt", "-k", "1")[1]
    write_table(tmp_path / "q.csv", [["id", "text"], ["q1", "anchor"], ["q2", "zyzzyva"]])
    _, out, err = run("query", "m.somv", "--queries", "q.csv", "--json")
    assert [(line["query"], len(line["hits"])) for line in map(json.loads, out.splitlines())] == [
        ("q1", 10),
        ("q2", 0),
    ]
    assert "knows none of its words" in err

    assert (
        run("export", "m.somv", "-o", "m.csv")[0] == run("export", "m.somv", "-o", "m.csv")[0] == 0
    )
    cells = {row["id"]: int(row["som_cell"]) for row in read_table(tmp_path / "m.csv")}
    assert len(cells) == 160 and all(cells[hit["id"]] == hit["cell"] for hit in hits)


def test_the_controls_are_those_of_python_and_are_saved(run):
    options = {
        "algorithm": "som",
        "radius": (3, 0.5),
        "learning_rate": (0.5, 0.01),
        "lattice": "rectangular",
        "neighbourhood": "bubble",
        "ranking": "pool",
        "pool": 50,
    }
    command = (
        "build notes -o m.somv --algorithm som --radius 3,0.5 --learning-rate 0.5,0.01 "
        "--lattice rectangular --neighbourhood bubble --ranking pool --pool 50"
    )
    assert run(*command.split())[0] == 0
    saved, built = Atlas.open("m.somv"), Atlas.build("notes", **options)
    assert {name: getattr(saved.settings, name) for name in options} == options
    assert saved.document_map.lattice.kind == saved.word_map.lattice.kind == "rectangular"
    assert (saved.document_map.codebook == built.document_map.codebook).all()
    assert json.loads(run("info", "m.somv", "--json")[1])["radius"] == [3, 0.5]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("build missing -o m.somv", "no file or folder called missing"),
        ("build -o m.somv", "--sample"),
        ("build notes -o m.somv --size big", "ROWSxCOLUMNS"),
        ("build notes -o m.somv --epochs 0", "epochs must be"),
        ("build notes -o m.somv --algorithm zipf --features latent", "distributions"),
        ("build notes -o m.somv --radius 3", "FIRST,LAST"),
        ("build notes -o m.somv --learning-rate 0.5,0.1", "batch has no learning rate"),
        ("build notes -o m.somv --pool 50", "--ranking pool"),
        ("build notes -o m.somv --algorithm best", "invalid choice"),
        ("build notes -o m.somv --split train", "marks no document"),
        ("build notes -o nowhere/m.somv", "no folder nowhere"),
        ("build notes -o notes/space/d2.txt", "not a somviewer map"),
        ("info notes/space/d2.txt", "not a somviewer map"),
        ("query m.somv", "Give one of these"),
        ("biuld notes", "not a command"),
    ],
)
def test_a_mistake_gives_one_plain_message(run, tmp_path, command, message):
    status, out, err = run(*command.split())
    assert status != 0 and not out and message in err.splitlines()[-1]
    assert not (tmp_path / "m.somv").exists()


@pytest.mark.parametrize("algorithm", ["batch", "mmq"])
def test_another_process_thread_count_and_listing_order_give_the_same_cells(
    run, tmp_path, algorithm
):
    run("build", "notes", "-o", "a.somv", "--algorithm", algorithm)
    before = (
        "import pathlib, somviewer.util.parallel\n"
        "somviewer.util.parallel.thread_count = lambda: 1\n"
        "listing = pathlib.Path.iterdir\n"
        "pathlib.Path.iterdir = lambda path: reversed(list(listing(path)))"
    )
    spawn(
        "build",
        "notes",
        "-o",
        "b.somv",
        "--algorithm",
        algorithm,
        before=before,
        OPENBLAS_NUM_THREADS="1",
    )
    for name in "ab":
        run("export", f"{name}.somv", "-o", f"{name}.csv")
    assert read_table(tmp_path / "a.csv") == read_table(tmp_path / "b.csv")


@linux_only
@pytest.mark.parametrize("environment", [{}, {"DISPLAY": ":4321"}])
def test_without_a_display_the_build_command_is_shown(environment):
    result = spawn(**environment)
    assert result.returncode == 1
    assert "no display" in result.stderr and "somviewer build" in result.stderr


@linux_only
def test_a_missing_system_library_is_named():
    before = (
        "import ctypes, sys\n"
        "load = ctypes.CDLL\n"
        "ctypes.CDLL = lambda name: load(name.replace('EGL', 'absent'))\n"
        "sys.modules['PySide6'] = None"
    )
    message = spawn(before=before, DISPLAY=":4321").stderr
    assert "libEGL.so.1" in message and "apt-get install libegl1" in message
