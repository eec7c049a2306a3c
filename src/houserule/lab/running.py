"""Play the trials of a study in waves, each of which sharpens the figures of the last."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, wait

from msgspec.structs import replace

from houserule.lab.plan import Plan, Setup
from houserule.lab.simulate import FIGHTS, Batch, Run, Trial, play
from houserule.lab.traced.walking import forget
from houserule.refusal import Refusal

# Told the share of the work that is done, and the figure so far in words. It may raise `Stopped`.
Progress = Callable[[float, str], None]
# Which of the runs more fights could still tell something about.
Doubt = Callable[[list[Run]], list[Run]]

FIRST_WAVE = 100
_POLL_SECONDS = 0.1


class Stopped(Exception):
    """Not a refusal, which a study would blame on the case that it had reached."""


def unwatched(share: float, glimpse: str) -> None:
    pass


def _play(label: str, plan: Plan, first: int, most: int, watch: Callable[[], None] = lambda: None) -> Batch:
    try:
        return play(plan, first, most, watch)
    except Refusal as refusal:
        if not label:
            raise
        raise Refusal(
            f"With {label}: {refusal.cause}", code=refusal.code, key=refusal.key, typed=refusal.typed
        )


def _play_elsewhere(trial: Trial, setup: Setup, first: int, fights: int) -> Batch:
    run = Run(trial, replace(setup, cores=1))
    while not run.exact and (done := run.fights) < fights:
        run.add(_play(run.label, run.plan, first + done, fights - done))
    return Batch(run.tally, run.exact, run.because)


class Runner:
    """How many fights each trial gets follows from the figures alone, so a seed gives the same everywhere."""

    def __init__(self, setup: Setup, progress: Progress, executor: Executor | None) -> None:
        self.setup, self._progress, self._executor = setup, progress, executor
        self.stop: BaseException | None = None
        # The part of the whole study that the next `sharpen` stands for.
        self.span = (0.0, 1.0)
        self._share, self._glimpse = 0.0, ""

    def runs(self, trials: Sequence[Trial], setup: Setup | None = None) -> list[Run]:
        return [Run(trial, setup or self.setup) for trial in trials]

    def sharpen(
        self,
        runs: list[Run],
        glimpse: Callable[[list[Run]], str],
        *,
        most: int = 0,
        least: int = 0,
        in_doubt: Doubt = list,
    ) -> list[Run]:
        """Give up to `most` fights to those in doubt. Returns those with a figure: all, unless stopped."""
        most = most or self.setup.fights or FIGHTS
        # A trial that came back to another worker would have its trees grown twice.
        goal, (start, end) = min(max(FIRST_WAVE, least if self._executor else 0), most), self.span
        if len(runs) == 1 and in_doubt is list and not self._executor:
            # Waves are for taking turns, and for choosing.
            goal = most

        def take(run: Run, batch: Batch) -> None:
            run.add(batch)
            done = sum(1 if one.exact or one not in chosen else one.fights / most for one in runs) / len(runs)
            self._share = max(self._share, start + (end - start) * min(1, done) ** 0.5)
            if self._progress is not unwatched:
                self._glimpse = glimpse([one for one in runs if one.is_begun]) or self._glimpse
            self._watch()

        try:
            while not self.stop:
                chosen = {*(in_doubt(runs) if all(run.is_begun for run in runs) else runs)}
                self._wave(
                    [run for run in runs if run in chosen and not run.exact and run.fights < goal], goal, take
                )
                if goal == most:
                    break
                goal = min(most, 4 * goal)
        except (Stopped, KeyboardInterrupt) as stop:
            self.stop = stop
            if isinstance(stop, KeyboardInterrupt):
                # It may have come while a tree was half grown.
                forget()
        return [run for run in runs if run.is_begun]

    def figures(self, runs: list[Run], needed: int = 1) -> list[Run]:
        """The runs, if there are enough to tell of."""
        if len(runs) >= needed:
            return runs
        if isinstance(self.stop, KeyboardInterrupt):
            raise self.stop
        raise Refusal("The run was stopped before it had a figure.")

    def _watch(self) -> None:
        self._progress(self._share, self._glimpse)

    def _wave(self, runs: list[Run], goal: int, take: Callable[[Run, Batch], None]) -> None:
        if self._executor is None:
            for run in runs:
                while not run.exact and (done := run.fights) < goal:
                    take(run, _play(run.label, run.plan, done, goal - done, self._watch))
            return
        waiting = {
            self._executor.submit(
                _play_elsewhere, run.trial, run.plan.setup, run.fights, goal - run.fights
            ): run
            for run in runs
        }
        try:
            while waiting:
                self._watch()
                for future in wait(waiting, _POLL_SECONDS, FIRST_COMPLETED).done:
                    take(waiting.pop(future), future.result())
        except BrokenExecutor:
            raise Refusal("A worker process was stopped before it finished.", typed="try again with cores=1")
