"""Fuzz one parser with atheris (`pip install atheris`). A finding is saved in the current folder.

python fuzz/run.py commands -max_total_time=120
"""

import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["houserule"]):
    from targets import TARGETS, mutate, play


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"Name a target: {', '.join(TARGETS)}.")
    program, name, *flags = sys.argv
    samples = TARGETS[name].samples()

    def words_or_bytes(data, most, seed):
        rng = random.Random(seed)
        if rng.random() < 0.4:
            return atheris.Mutate(data, most)
        return mutate(data.decode(errors="replace"), samples, rng).encode()[:most]

    with tempfile.TemporaryDirectory() as corpus:
        for number, sample in enumerate(samples):
            Path(corpus, str(number)).write_bytes(sample.encode())
        atheris.Setup(
            [program, "-timeout=30", *flags, corpus],
            lambda data: play(name, data.decode(errors="replace")),
            custom_mutator=words_or_bytes,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
