"""Run simulations here, on all cores, or on a Dask cluster. A seed gives the same numbers on each."""

import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, wait
from contextlib import contextmanager
from typing import NamedTuple

from houserule.engine.command import Result
from houserule.engine.state import AnyState
from houserule.lab.plan import Progress, Setup, part_of, unwatched
from houserule.lab.simulate import simulate
from houserule.refusal import Refusal
from houserule.words import quoted

_CONNECT_SECONDS, _POLL_SECONDS = 5, 0.1


class Trial(NamedTuple):
    label: str
    state: AnyState


def _simulate(trial: Trial, setup: Setup, progress: Progress = unwatched) -> Result:
    try:
        return simulate(trial.state, setup, progress)
    except Refusal as refusal:
        raise Refusal(f"With {trial.label}: {refusal}") if trial.label else refusal


def run_all(
    trials: Sequence[Trial], setup: Setup, executor: Executor | None, progress: Progress
) -> list[Result]:
    if executor is None:
        return [_simulate(trial, setup, part_of(progress, n, len(trials))) for n, trial in enumerate(trials)]
    futures = [executor.submit(_simulate, trial, setup) for trial in trials]
    waiting = set(futures)
    try:
        while waiting:
            progress(1 - len(waiting) / len(futures))
            done, waiting = wait(waiting, _POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                future.result()
        return [future.result() for future in futures]
    except BrokenExecutor:
        raise Refusal("A worker process was stopped before it finished; try again with cores=1.")


@contextmanager
def on_cores(cores: int | None) -> Iterator[Executor | None]:
    """All of them by default."""
    # The standard pool would run the calling script again in each worker, and cannot stop one at work.
    import loky

    if (cores := min(cores or loky.cpu_count(), loky.cpu_count())) == 1:
        yield None
        return
    pool = loky.ProcessPoolExecutor(
        cores, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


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
