"""On a real Dask cluster of two worker processes, on loopback."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import dask
import numpy as np
import pytest
from distributed import Client, LocalCluster

from somviewer import Atlas, Progress, SomviewerError, corpus
from somviewer.project import remote
from somviewer.settings import ReadOptions
from somviewer.util import cluster
from somviewer.util.parallel import Runner, using
from tests.samples import themed_documents, write_folder

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "3s"}),
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


@pytest.mark.parametrize("victim", [None, "host", "helper"])
def test_a_cluster_gives_the_same_cells(client, tmp_path, victim):
    write_folder(tmp_path / "notes", themed_documents(300))
    (tmp_path / "notes" / "page.html").write_text("<p>A violin in the harbour</p>")
    client.wait_for_workers(2)
    killed, stages = [], set()

    class Watcher(Progress):
        def changed(self):
            stages.add(self.stage)
            if victim and not killed and self.stage.startswith("Training"):
                hosts = client.run(lambda: bool(remote._jobs))
                (worker,) = (each for each in hosts if hosts[each] == (victim == "host"))
                killed.append(client.run(os.getpid)[worker])
                os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

    before = sum(tasks_done(client).values())
    there = Atlas.build(tmp_path / "notes", cluster=client.scheduler.address, progress=Watcher())
    there.save(tmp_path / "a.somv")
    here = Atlas.build(tmp_path / "notes")
    for atlas in (there, Atlas.open(tmp_path / "a.somv")):
        assert np.array_equal(atlas.document_map.cells, here.document_map.cells)
        assert np.array_equal(atlas.document_map.codebook, here.document_map.codebook)
        assert (atlas.names, atlas.query("violin")) == (here.names, here.query("violin"))
        assert atlas.collection.sources == here.collection.sources
    assert killed if victim else sum(tasks_done(client).values()) > before + 100
    assert "Training the document map" in stages
    assert not any(client.run(lambda: len(remote._jobs)).values())


def test_workers_get_a_file_s_contents_and_not_its_path(tmp_path):
    (tmp_path / "a.html").write_text("<p>Tea</p>")
    sent = []

    class Spy(ThreadPoolExecutor):
        def submit(self, function, reader, file):
            sent.append(file.content)
            return super().submit(function, reader, file)

    runner = Runner()
    with Spy() as runner.executor, using(runner):
        corpus.read(tmp_path, ReadOptions(), Progress())
    assert sent == [b"<p>Tea</p>"]


def test_the_host_s_refusal_is_passed_on(client):
    with pytest.raises(SomviewerError, match="has a usable word"):
        Atlas.build(["the", "of"], cluster=client.scheduler.address)


def test_a_lost_scheduler_gives_a_plain_message(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 2)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as local:

        class Watcher(Progress):
            def changed(self):
                if self.stage.startswith("Training") and local.scheduler.status.name == "running":
                    local.sync(local.scheduler.close)

        with pytest.raises(SomviewerError, match=r"scheduler at .* was lost"):
            Atlas.build(themed_documents(300), cluster=local.scheduler_address, progress=Watcher())


def test_an_address_that_is_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with pytest.raises(SomviewerError, match="No Dask scheduler answers"):
        Atlas.build(["anchor"], cluster="nonsense://")
