import os
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from somviewer import Progress, corpus
from somviewer.corpus.file import File
from somviewer.corpus.subprocesses import Subprocesses
from somviewer.documents import Document
from somviewer.errors import Cancelled
from somviewer.settings import ReadOptions
from tests.corpus.makers import fill, pdf


def obey(file):
    if file.name == "crash":
        os._exit(1)
    if file.name == "hang":
        threading.Event().wait()
    print("noise", flush=True)
    yield Document(file.name)


def test_a_crash_skips_that_file_only():
    with closing(Subprocesses()) as subprocesses:
        jobs = [subprocesses.submit(obey, File(name, b"")) for name in ("a", "crash", "b", "c")]
        [a], [crashed], [b], [c] = (job.result() for job in jobs)
    assert (a.text, crashed.source, b.text, c.text) == ("a", "crash", "b", "c")


def test_closing_ends_a_reader_that_hangs():
    with closing(Subprocesses()) as subprocesses:
        subprocesses.submit(obey, File("a", b"")).result()
        job = subprocesses.submit(obey, File("hang", b""))
    assert job.done()


def test_a_script_needs_no_main_guard(tmp_path):
    script = "from somviewer import corpus\nprint(corpus.read_text('a.pdf'))"
    fill(tmp_path, {"a.pdf": pdf("Tea"), "run.py": script})
    result = subprocess.run([sys.executable, "run.py"], cwd=tmp_path, capture_output=True)
    assert (result.stdout.strip(), result.stderr) == (b"Tea", b"")


class Recorder(Progress):
    def __init__(self, cancel_at=None):
        super().__init__()
        self.steps, self.cancel_at = [], cancel_at

    def changed(self):
        self.steps.append(self.done)
        if self.done == self.cancel_at:
            self.cancel()


def test_progress_moves_within_one_file(tmp_path):
    progress = Recorder()
    corpus.read(fill(tmp_path, {"a.jsonl": f'"{"tea " * 250}"\n' * 4000}), ReadOptions(), progress)
    assert len(set(progress.steps)) > 3
    assert progress.done == progress.total


def test_cancelling_leaves_no_thread_behind(tmp_path):
    fill(tmp_path, {f"{n}.pdf": pdf("Tea") for n in range(50)})
    with pytest.raises(Cancelled):
        corpus.read(tmp_path, ReadOptions(), Recorder(cancel_at=2))
    assert not [thread for thread in threading.enumerate() if "somviewer-read" in thread.name]
