"""Use every core without letting the number of cores change a result.

BLAS rounds differently at different thread counts. So it is held to one thread, and our own
threads work on chunks whose bounds depend on the data alone, merged in order.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from somviewer.util.arrays import Lookup

Item = TypeVar("Item")
Result = TypeVar("Result")

_THREAD_NAME = "somviewer-chunk"

_lock = threading.Lock()
_limit = ExitStack()
_users = 0


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread until the last thread that asked for it leaves."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_blas().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


def thread_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def chunks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def in_order(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` on threads. Only a few results wait at a time, so memory stays bounded."""
    rest = iter(items)
    first = list(islice(rest, thread_count()))
    todo, threads = chain(first, rest), len(first)
    if threads <= 1 or threading.current_thread().name.startswith(_THREAD_NAME):
        yield from map(work, todo)
        return
    with ThreadPoolExecutor(threads, _THREAD_NAME) as pool:
        pending: deque[Future[Result]] = deque()
        for item in todo:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def by_block(work: Callable[[Any], NDArray[Any]], rows: Lookup[Any]) -> NDArray[Any]:
    """Something for each row, without having all of them in memory."""
    parts = chunks(rows.shape[0], 16_384) or [slice(0)]
    return np.concatenate(list(in_order(lambda part: work(rows[part]), parts)))


def in_background(work: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
    """Start it on a thread of its own. What is returned waits for the result."""
    thread = ThreadPoolExecutor(1, "somviewer-aside")
    future = thread.submit(work, *arguments)
    thread.shutdown(wait=False)
    return future.result


class Runner:
    """Who runs functions over shards: this machine's threads, unless a cluster takes over."""

    executor: Executor | None = None  # the cluster's

    def place(self, shards: Sequence[Lookup[Any]]) -> Sequence[Any]:
        """Handles that `map` takes in place of the shards, which then need not travel again."""
        return shards

    def map(
        self, work: Callable[..., Result], *arguments: Iterable[Any], shared: Any = None
    ) -> Iterator[Result]:
        """Like the built-in `map`. If `shared` is given, it is the last argument of every call."""
        common = () if shared is None else (shared,)
        return in_order(lambda own: work(*own, *common), zip(*arguments, strict=True))


_runner: ContextVar[Runner | None] = ContextVar("runner", default=None)


def runner() -> Runner:
    return _runner.get() or Runner()


@contextmanager
def using(other: Runner) -> Iterator[None]:
    token = _runner.set(other)
    try:
        yield
    finally:
        _runner.reset(token)
