"""The lab against plain Python loops, against icepool, and on hard fights against an easy one.

Run it with `python bench/lab.py [CSRD.json]`. Times are seconds on the wall for whole processes from cold,
but for the duel, which is too short for that. The kernel is compiled beforehand, as it is at first use.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from lab_loops import duel_by_icepool

from houserule import Game
from houserule.engine.syntax import write

HERE = Path(__file__).parent
REFERENCE = Path(sys.argv[1]) if sys.argv[1:] else HERE.parents[1] / "shared" / "data" / "CSRD.json"
MILLION = 1_000_000
# The loops take the same time for each fight, so a tenth of the million is run and its time multiplied.
LOOPED = 100_000
# This stops at the first figure that the lab gives.
FIRST_FIGURE = """
import os, sys
from houserule.cli import lab, main
from houserule.table.lab import PROGRESS
from contextlib import nullcontext
lab.progress_bar = nullcontext
PROGRESS.set(lambda share, glimpse: glimpse and (print("{}", flush=True), os._exit(0)))
main()
"""


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def process(*words):
    done, seconds = timed(
        lambda: subprocess.run([sys.executable, *map(str, words)], check=True, capture_output=True)
    )
    return json.loads(done.stdout), seconds


def script(name):
    return (HERE / "fights" / f"{name}.txt").read_text(encoding="utf-8")


def lab(text, *options, program=("-m", "houserule")):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "fight.txt")).write_text(text, encoding="utf-8")
        answer, seconds = process(*program, "simulate", path, "--json", "--seed", 1, *options)
    return answer.get("result"), seconds


def loop(name, fights):
    return process(HERE / "lab_loops.py", name, fights)


def best_of(turns, *works):
    """They take turns, so that a machine whose speed wanders slows all alike."""
    rounds = [[work() for work in works] for _ in range(turns)]
    return [min(each, key=lambda pair: pair[1]) for each in zip(*rounds, strict=True)]


def report(name, figure, target, met):
    print(f"{name:<54}{figure:>30}   target {target:<15}{'ok' if met else 'MISSED'}", flush=True)
    return met


def faster(name, seconds, other, times):
    figure = f"{other / seconds:.1f} x ({seconds:.2f} s, {other:.1f} s)"
    return report(name, figure, f"{times} x or more", other >= times * seconds)


def within(name, seconds, plain, times):
    return report(
        name, f"{seconds / plain:.1f} x ({seconds:.2f} s)", f"{times} x at most", seconds <= times * plain
    )


def against_loops():
    for name in ("plain", "powers"):
        run = partial(lab, script(name), "--initiative", "pcs", "--fights")
        (result, million), (win, looped) = best_of(5, partial(run, MILLION), partial(loop, name, LOOPED))
        yield faster(
            f"The {name} fight, 1,000,000 times, against its loop", million, looped * MILLION / LOOPED, 25
        )
        apart = result["win"] - win
        yield report("  its win, less the loop's", f"{apart:+.4f}", "within 0.006", abs(apart) < 0.006)
    (_, few), (_, looped) = best_of(5, partial(run, 20_000), partial(loop, "powers", 20_000))
    yield faster("The powers fight, 20,000 times, against its loop", few, looped, 1)


def against_the_plain_fight():
    plain, big = script("plain"), script("big")
    dazing = write("rules", [f"+{HERE / 'fights' / 'damage-dazes.toml'}"])
    texts = (plain, f"{plain}rules +damage-dice", f"{plain}{dazing}")
    (_, usual), (_, dice), (_, dazes), (_, first) = best_of(
        3,
        *(partial(lab, text, "--fights", 20_000) for text in texts),
        partial(lab, big, program=("-c", FIRST_FIGURE)),
    )
    print(f"The plain fight, 20,000 times, takes {usual:.2f} s. Against that:")
    yield within("  with damage dice", dice, usual, 3)
    yield within("  with a rule that damage dazes", dazes, usual, 3)
    yield within("  the big fight's first figure", first, usual, 3)
    yield within("  the big fight, 20,000 times", lab(big)[1], usual, 12)
    yield within("  advice in it", lab(big, "--advise", "Ada")[1], usual, 40)
    yield within("  a day of three of it", lab(big, "--day", "fight,10m,fight,1h,fight")[1], usual, 40)
    if REFERENCE.is_file():
        result, seconds = lab(f"{write('import', [str(REFERENCE)])}\n{plain}", "--sweep", "bestiary")
        yield within(f"  each of the reference's {len(result['rows'])} creatures", seconds, usual, 60)
    else:
        print("  The reference's creatures are skipped: give the path of CSRD.json.")


def against_icepool():
    with Game() as game:
        for line in script("duel").splitlines()[1:]:
            game.play(line)
        with Game() as other:
            # This loads NumPy and the kernel. Its trees are another campaign's, and are not used again.
            for line in ("pc Ivo", "npc Rat level=1", "simulate"):
                other.play(line)
        duel, solving = timed(lambda: game.play("simulate exact=true initiative=pcs").result)
    exact, by_icepool = timed(duel_by_icepool)
    yield faster("The duel, exactly, against icepool", solving, by_icepool, 100)
    error = duel["win"] - exact
    yield report("  its win, less icepool's", f"{error:+.0e}", "within 1e-9", abs(error) < 1e-9)


def main():
    # Compiling takes more memory than any study, so it is done here and not in a measured process.
    from houserule.lab.traced.compiling import compiled

    compiled()
    met = [*against_icepool(), *against_loops(), *against_the_plain_fight()]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    met.append(
        report("The most memory of any of these processes", f"{peak:.0f} MB", "under 500 MB", peak < 500)
    )
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
