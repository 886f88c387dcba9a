"""The command line: arguments and printing."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from somviewer.cli.arguments import parse
from somviewer.errors import SomviewerError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")  # Apple's BLAS, as `serial_blas` cannot
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            keeps = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keeps else "utf-8", errors="backslashreplace")
    try:
        if arguments.command is None:
            from somviewer.gui.launch import launch

            return launch(arguments.paths)
        gc.set_threshold(200_000)  # a command makes many objects and hardly any cycles
        atexit.register(gc.freeze)  # nor need they be searched for any at the end
        home = "query" if arguments.command == "query" else "commands"
        getattr(import_module(f"{__name__}.{home}"), arguments.command)(arguments)
        sys.stdout.flush()
    except SomviewerError as error:
        print(f"somviewer: {error}", file=sys.stderr)
        return 1
    except MemoryError:
        print("somviewer: There is not enough memory. Try a smaller map.", file=sys.stderr)
        return 1
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from somviewer.util import log

        log.record(error, f"running {arguments.command}")
        raise
    return 0
