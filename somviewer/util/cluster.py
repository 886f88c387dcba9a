"""A Dask cluster as the runner. Part of the optional `cluster` extra."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any, cast

from somviewer.errors import SomviewerError
from somviewer.util.parallel import Result, Runner, serial_blas, using

_CONNECT_SECONDS = 15


class _Cluster(Runner):
    def __init__(self, client: Any) -> None:
        self._client = client
        self.executor: Executor = client.get_executor(pure=False)

    def place(self, shards: Sequence[Any]) -> Sequence[Any]:
        """As the results of tasks, which Dask makes again when a worker dies."""
        return [self._client.submit(_itself, shard, pure=False) for shard in shards]

    def map(
        self, work: Callable[..., Result], *arguments: Iterable[Any], shared: Any = None
    ) -> Iterator[Result]:
        common = [] if shared is None else self.place([shared])
        futures = [
            self.executor.submit(_alone, work, *own, *common)
            for own in zip(*arguments, strict=True)
        ]
        futures.reverse()
        try:
            while futures:
                yield futures.pop().result()
        finally:
            for future in futures:
                future.cancel()


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """Within the block, the heavy stages run on the cluster at that address, if there is one."""
    if not address:
        yield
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
            with using(_Cluster(client)):
                yield
        except (distributed.KilledWorker, TimeoutError, ModuleNotFoundError) as error:
            raise SomviewerError(
                f"The cluster at {address} could not do the work: {error}"
            ) from error


def _itself(shard: Result) -> Result:
    return shard


@serial_blas()
def _alone(work: Callable[..., Result], *arguments: Any) -> Result:
    return work(*arguments)
