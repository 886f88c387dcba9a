from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

NAMES = [
    "training",
    "retrieval",
    "themes",
    "screening",
    "passages",
    "comparing",
    "building",
    "scale",
    "websom",
    "cluster",
    "window",
    "page",
    "reading",
    "papers",
]

parser = ArgumentParser("python -m benchmarks", description="See docs/benchmarks.md.")
parser.add_argument("names", nargs="+", choices=NAMES)
parser.add_argument("data", type=Path, help="the folder of evaluation collections")
arguments = parser.parse_args()
for name in arguments.names:
    import_module(f"benchmarks.{name}").main(arguments.data)
