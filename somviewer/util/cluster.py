"""A Dask cluster as the runner. Part of the optional `cluster` extra."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

from somviewer.errors import SomviewerError
from somviewer.util.arrays import Lookup
from somviewer.util.parallel import Result, Runner, serial_blas, using

_CONNECT_SECONDS = 15


class HostLost(Exception):
    """A worker that was being spoken to has gone."""


@dataclass(frozen=True)
class Host:
    """One worker, on which quick functions are called outside its queue of tasks."""

    client: Any
    address: str

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        if not _is_connected(self.client):
            raise ConnectionError
        try:
            return cast(
                Result, self.client.run(function, *arguments, workers=[self.address])[self.address]
            )
        except (OSError, KeyError) as error:
            raise HostLost from error


class Cluster(Runner):
    def __init__(self, client: Any) -> None:
        self._client = client
        self.executor: Executor = client.get_executor(pure=False)
        self._ahead = 2 + 2 * sum(client.nthreads().values())

    def host(self) -> Host:
        """The least busy worker."""
        if not _is_connected(self._client):
            raise ConnectionError
        self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        tasks = self._client.processing()
        return Host(self._client, min(sorted(tasks), key=lambda worker: len(tasks[worker])))

    def place(self, shards: Sequence[Lookup[Any]]) -> Sequence[Any]:
        """As the results of tasks, which Dask makes again when a worker dies."""
        placed = []
        for shard in shards:
            placed.append(self._client.submit(_itself, shard[:], pure=False))
            placed[-self._ahead :][0].exception()  # waits, so that few are on their way
        return placed

    def map(
        self, work: Callable[..., Result], *arguments: Iterable[Any], shared: Any = None
    ) -> Iterator[Result]:
        """Only a few tasks are out at a time, so that their arguments are not all in memory."""
        common = [] if shared is None else [self._client.submit(_itself, shared, pure=False)]
        futures: deque[Any] = deque()
        try:
            for own in zip(*arguments, strict=True):
                futures.append(self._client.submit(_alone, work, *own, *common, pure=False))
                if len(futures) > self._ahead:
                    yield futures.popleft().result()
            while futures:
                yield futures.popleft().result()
        finally:
            futures.clear()  # which cancels them


@contextmanager
def connected(address: str | None) -> Iterator[Cluster | None]:
    """Within the block, the heavy stages run on the cluster at that address, if there is one."""
    if not address:
        yield None
        return
    try:
        import dask
        import distributed
    except ImportError:
        raise SomviewerError(
            "A cluster needs an extra, here and on its workers. In somviewer's folder, install "
            'it with:\n  pip install ".[cluster]"'
        ) from None
    try:
        client = cast(Any, distributed).Client(
            address, timeout=_CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise SomviewerError(f"No Dask scheduler answers at {address}: {error}") from error
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
            with using(cluster := Cluster(client)):
                yield cluster
        except (distributed.KilledWorker, TimeoutError, ModuleNotFoundError) as error:
            raise SomviewerError(
                f"The cluster at {address} could not do the work: {error}"
            ) from error
        except (CancelledError, OSError, distributed.client.ClosedClientError) as error:
            if _is_connected(client):
                raise
            raise SomviewerError(
                f"The connection to the Dask scheduler at {address} was lost. Nothing was saved."
            ) from error


def _is_connected(client: Any) -> bool:
    return bool(
        client.status == "running" and client.scheduler_comm and not client.scheduler_comm.closed()
    )


def _itself(shard: Result) -> Result:
    return shard


@serial_blas()
def _alone(work: Callable[..., Result], *arguments: Any) -> Result:
    return work(*arguments)
