"""Building on a cluster. One worker hosts the build and shares it out, so that this computer only
sends the documents and fetches the map. If the host is lost, another starts again.
"""

import secrets
import shutil
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, cast

from somviewer.corpus.collection import Collection
from somviewer.errors import SomviewerError
from somviewer.mapfile.opening import open_map
from somviewer.mapfile.saving import replace_with
from somviewer.model.build import build
from somviewer.model.model import Model
from somviewer.progress import Progress, Status
from somviewer.settings import Settings
from somviewer.store import documents as stored
from somviewer.store.database import Database, address, connect, let_go_of
from somviewer.store.documents import Documents
from somviewer.util.arrays import Ints
from somviewer.util.cluster import Cluster, Host, HostLost, connected
from somviewer.util.files import scratch_folder
from somviewer.work.work import Work

_PIECE = 1 << 24  # bytes
_HOSTS = 3  # that are tried
_POLL_SECONDS = 0.05
_DOCUMENTS, _MAP = "documents", "map.somv"


def build_on(
    cluster: Cluster, collection: Collection, settings: Settings, progress: Progress
) -> Model:
    if settings.features == "semantic" or settings.group_by_label or collection.grouped:
        return build(collection, settings, progress)  # the sentence model and the groups are here
    with TemporaryDirectory(dir=scratch_folder()) as name:
        folder = Path(name)
        (folder / _DOCUMENTS).touch()
        with closing(connect(address(folder / _DOCUMENTS))) as connection:
            connection.executescript(stored.SCHEMA)
        progress.begin("Packing the documents", len(collection.documents))
        collection.documents.copy_to(folder / _DOCUMENTS, progress)
        for hosts_left in reversed(range(_HOSTS)):
            try:
                _hosted(cluster.host(), folder, collection, settings, progress)
                break
            except HostLost as error:
                if not hosts_left:
                    raise SomviewerError(f"The cluster lost {_HOSTS} workers in turn.") from error
        model, _ = open_map(folder / _MAP, progress, briefly=True)
        if sys.platform == "win32":  # which cannot delete an open file
            let_go_of(folder / _MAP)
    return replace(model, index=replace(model.index, collection=collection))


def _hosted(
    host: Host, folder: Path, collection: Collection, settings: Settings, progress: Progress
) -> None:
    job, own = secrets.token_hex(8), collection.documents
    try:
        progress.begin("Sending the documents", -(-(folder / _DOCUMENTS).stat().st_size // _PIECE))
        with (folder / _DOCUMENTS).open("rb") as file:
            while piece := file.read(_PIECE):
                host.call(_receive, job, piece)
                progress.advance()
        bare = replace(collection, documents=cast(Documents, None), sources=())
        host.call(_start, job, bare, own.keys, own.lengths, settings)
        while status := host.call(_status, job):
            progress.follow(status)
            time.sleep(_POLL_SECONDS)
        progress.begin("Fetching the map")
        with (folder / _MAP).open("wb") as file:
            while file.write(host.call(_piece, job, file.tell())):
                progress.check()
    finally:
        with suppress(HostLost, ConnectionError):
            host.call(_end, job)


# What runs on the host. Dask passes its worker to each of these.


@dataclass
class _Job:
    folder: Path
    progress: Progress = field(default_factory=Progress)
    building: Future[None] | None = None


_jobs: dict[str, _Job] = {}


def _receive(job: str, piece: bytes, dask_worker: Any) -> None:
    if job not in _jobs:
        _jobs[job] = _Job(Path(mkdtemp(dir=dask_worker.local_directory)))
    with (_jobs[job].folder / _DOCUMENTS).open("ab") as file:
        file.write(piece)


def _start(
    job: str, bare: Collection, keys: Ints, lengths: Ints, settings: Settings, dask_worker: Any
) -> None:
    own = _jobs[job]

    def work() -> None:
        documents = Documents.in_database(Database.of_file(own.folder / _DOCUMENTS), keys, lengths)
        with connected(dask_worker.scheduler.address):
            model = build(replace(bare, documents=documents), settings, own.progress)
        replace_with(own.folder / _MAP, model, Work(), own.progress)

    thread = ThreadPoolExecutor(1, "somviewer-host")
    own.building = thread.submit(work)
    thread.shutdown(wait=False)


def _status(job: str, dask_worker: Any) -> Status | None:
    """None once it is done. It raises what the build did."""
    own = _jobs[job]
    return own.building.result() if own.building and own.building.done() else own.progress.status


def _piece(job: str, start: int, dask_worker: Any) -> bytes:
    with (_jobs[job].folder / _MAP).open("rb") as file:
        file.seek(start)
        return file.read(_PIECE)


def _end(job: str, dask_worker: Any) -> None:
    if own := _jobs.pop(job, None):
        own.progress.cancel()
        if own.building:
            own.building.add_done_callback(lambda _: shutil.rmtree(own.folder, ignore_errors=True))
        else:
            shutil.rmtree(own.folder, ignore_errors=True)
