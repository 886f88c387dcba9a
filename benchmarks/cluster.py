"""A build on two Dask workers, started in another folder, beside a local one."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from distributed import Client

from benchmarks import large
from benchmarks.common import table
from somviewer import Atlas


def main(data: Path) -> None:
    with TemporaryDirectory() as name, TemporaryDirectory() as elsewhere, ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
            command += ["--no-dashboard", "--scheduler-file", "scheduler.json"]
            process = subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)

        start("scheduler", "--port", "0")
        start("worker", "--nworkers", "2", "--nthreads", "1")
        client = stack.enter_context(Client(scheduler_file=f"{elsewhere}/scheduler.json"))
        client.wait_for_workers(2)
        rows = []
        for size in 50_000, 300_000:
            source = large.write(Path(name, "in.jsonl"), data, size, 100)
            paths = Path(name, f"here-{size}.somv"), Path(name, f"there-{size}.somv")
            build = [*large.SOMVIEWER, "build", source, "-o"]
            runs = (
                large.process(*build, paths[0]),
                large.process(*build, paths[1], "--cluster", client.scheduler.address),
            )
            maps = [Atlas.open(path).document_map for path in paths]
            is_same = all(
                np.array_equal(*(getattr(each, part) for each in maps))
                for part in ("cells", "codebook")
            )
            figures = (f"{seconds:.1f} s, {memory:.2f} GB" for seconds, memory in runs)
            rows.append(
                [
                    f"{size:,}",
                    *figures,
                    f"{runs[1][1] / runs[0][1]:.2f}",
                    "yes" if is_same else "no",
                ]
            )
    print(table(["Documents", "Local", "The client", "Its share of memory", "The same map"], rows))
