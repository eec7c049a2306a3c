"""The `houserule` command."""

import atexit
import gc
import io
import os
import sys

from houserule.cli.errors import explain

_INTERRUPTED = 130


def main() -> None:
    _speak_utf8()
    _start_quickly()
    try:
        from houserule.cli.app import app_for

        try:
            app_for(sys.argv[1:])(prog_name="houserule")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        if not isinstance(error, BrokenPipeError):
            print(explain(error), file=sys.stderr)
        if isinstance(error, OSError):
            # Python flushes once more as it exits, and would complain if the output is what failed.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _start_quickly() -> None:
    """Together these take a fifth off a short command."""
    # pydantic would read the metadata of every installed package, looking for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # NumPy would start a thread for each core, to multiply matrices, which the lab never does.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading makes many objects and little garbage, and none is worth collecting at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _speak_utf8() -> None:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape", newline=None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
