"""On a real Dask cluster of two worker processes, on loopback."""

import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

from somviewer import Atlas, Progress, SomviewerError
from somviewer.util import cluster
from tests.samples import themed_documents, write_folder

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


@pytest.mark.parametrize("kill", [False, True])
def test_a_cluster_gives_the_same_cells(client, tmp_path, kill):
    write_folder(tmp_path, themed_documents(300))
    (tmp_path / "page.html").write_text("<p>A violin in the harbour</p>")
    killed = []

    class Watcher(Progress):
        def changed(self):
            if kill and not killed and (self.stage, self.done) == ("Training the document map", 9):
                holdings = client.has_what()
                killed.append(client.run(os.getpid)[max(holdings, key=lambda w: len(holdings[w]))])
                os.kill(killed[0], getattr(signal, "SIGKILL", signal.SIGTERM))

    before = sum(tasks_done(client).values())
    there = Atlas.build(tmp_path, cluster=client.scheduler.address, progress=Watcher())
    here = Atlas.build(tmp_path)
    assert np.array_equal(there.document_map.cells, here.document_map.cells)
    assert np.array_equal(there.document_map.codebook, here.document_map.codebook)
    assert killed if kill else sum(tasks_done(client).values()) > before + 100


def test_an_address_that_is_no_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    with pytest.raises(SomviewerError, match="No Dask scheduler answers"):
        Atlas.build(["anchor"], cluster="nonsense://")
