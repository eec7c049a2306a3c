"""How long `houserule odds` takes as a whole process."""

import statistics
import subprocess
import sys
import time

TARGET = 0.4
RUNS = 15
ODDS = ["-m", "houserule", "odds", "--difficulty", "5", "--effort", "1"]


def seconds(arguments: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    for label, arguments, target in (
        ("Python alone", ["-c", "pass"], None),
        ("houserule odds --difficulty 5 --effort 1", ODDS, TARGET),
        ("the same with --rules attrition", [*ODDS, "--rules", "attrition"], None),
        ("houserule odds --system 2d10", ["-m", "houserule", "odds", "--system", "2d10"], None),
    ):
        # The first run may have to compile bytecode.
        times = [seconds(arguments) for _ in range(RUNS + 1)][1:]
        median = statistics.median(times)
        verdict = f" (target: under {target} s, {'met' if median < target else 'MISSED'})" if target else ""
        print(f"{label}: median {median:.3f} s, best {min(times):.3f} s of {RUNS} runs{verdict}")


if __name__ == "__main__":
    main()
