"""Other processes to play fights in: on this machine's cores, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from houserule.refusal import Refusal
from houserule.words import quoted

_CONNECT_SECONDS, _ORPHAN_SECONDS = 5, 0.2


@contextmanager
def on_cores(cores: int | None) -> Iterator[Executor | None]:
    """All of them by default."""
    # The standard pool would run the calling script again in each worker, and cannot stop one at work.
    import loky

    if (cores := min(cores or loky.cpu_count(), loky.cpu_count())) == 1:
        yield None
        return
    pool = loky.ProcessPoolExecutor(cores, initializer=_settle_in, initargs=(os.getpid(),))
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


def _settle_in(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A program that is killed cannot tell its workers to end."""
    # On Windows a parent's id never changes, and only there does loky give a worker the means to wait for it.
    if os.name == "nt" and (process := multiprocessing.parent_process()):
        process.join()
    else:
        while os.getppid() == parent:
            time.sleep(_ORPHAN_SECONDS)
    os._exit(0)


@contextmanager
def on_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise Refusal('A scheduler needs Dask; run `pip install ".[cluster]"` in the Houserule folder.')
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise Refusal(f"No Dask scheduler answers at {quoted(address)}; check it, as in tcp://HOST:8786.")
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise Refusal(
                f"The scheduler at {address} has no workers; start one with `dask worker {address}`."
            )
        yield client.get_executor(pure=False)  # type: ignore[no-untyped-call]
