"""Kill the terminal and the server at random moments, and check the campaign after each.

python tests/campaign/crashes.py [KILLS [SEED]]
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import httpx

from houserule.content.records import Item
from houserule.table.table import Table

HOUSERULE = [sys.executable, "-m", "houserule"]
ITEMS = 300
KILLS_PER_CAMPAIGN = 10


class Terminal:
    def __init__(self, path):
        self.process = subprocess.Popen(
            [*HOUSERULE, "play", path, "--json"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=path.parent,
            bufsize=0,
        )

    def play(self, line):
        """False if it died before it had answered."""
        with suppress(OSError):
            self.process.stdin.write(f"{line}\n".encode())
        if not (reply := self.process.stdout.readline()).endswith(b"\n"):
            return False
        assert json.loads(reply)["ok"], reply
        return True

    def close(self):
        with self.process:
            self.process.kill()


class Server:
    def __init__(self, path):
        command = [*HOUSERULE, "serve", path, "--no-browser", "--port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        self.folder, self.client = path.parent, None

    def play(self, line):
        if self.client is None:
            links = (said.split()[-1] for said in self.process.stdout if said.startswith("GM's link"))
            if (link := next(links, None)) is None:
                return False
            site, _, token = link.rstrip("/").partition("/t/")
            headers = {"Authorization": f"Bearer {token}"}
            self.client = httpx.Client(base_url=site, headers=headers, timeout=60, trust_env=False)
        try:
            response = self._send(line)
        except httpx.TransportError:
            return False
        assert response.json()["ok"], response.text
        return True

    def _send(self, line):
        verb, _, name = line.partition(" ")
        if verb == "import":
            return self.client.post(f"/api/import?filename={name}", content=(self.folder / name).read_bytes())
        return self.client.post("/api/commands", json={"line": line})

    def close(self):
        if self.client:
            self.client.close()
        with self.process:
            self.process.kill()


def commands(rng, folder, numbers):
    """Each can be told from all the others in the log."""
    for number in numbers:
        if rng.random() < 0.05:
            rows = "".join(f"thing {number}-{row},gear,{row}\n" for row in range(ITEMS))
            (folder / f"{number}.csv").write_text(f"name,kind,price\n{rows}", encoding="utf-8")
            yield f"import {number}.csv"
        else:
            yield rng.choice([f"wait {number}s", f"roll d20+{number}"])


def kill_once(front_end, path, rng, numbers, *, starting):
    """Returns the commands that were answered, and the one that was under way."""
    began = time.monotonic()
    with closing(front_end(path)) as program:
        killer = threading.Timer(rng.uniform(0, 0.8), program.process.kill)
        if starting:
            # Aim at the moment when the file is being made.
            while not path.exists() and program.process.poll() is None and time.monotonic() < began + 60:
                time.sleep(0.0002)
            killer.interval = rng.uniform(0, 0.01)
        else:
            assert program.play("show")
        killer.start()
        answered = []
        for line in commands(rng, path.parent, numbers):
            if not program.play(line):
                killer.join()
                return answered, line
            answered.append(line)
    raise AssertionError("ran out of commands")


def check(path, earlier, answered, under_way):
    """Returns the log's commands."""
    with closing(Table(path)) as table:
        table.campaign.database.check()
        log = [entry.command for entry in table.campaign.entries()]
        assert log in ([*earlier, *answered], [*earlier, *answered, under_way])
        assert table.state.clock == sum(int(line[5:-1]) for line in log if line.startswith("wait"))
        things = Counter(
            item.name.partition("-")[0] for item in table.look().content.all(Item) if "thing " in item.name
        )
        assert things == {f"thing {line[7:-4]}": ITEMS for line in log if line.startswith("import")}
        return log


def run(front_end, kills, seed):
    rng, numbers, tally = random.Random(seed), count(1), Counter()
    with tempfile.TemporaryDirectory() as folder:
        for kill in range(kills):
            if starting := kill % KILLS_PER_CAMPAIGN == 0:
                path, log = Path(folder, f"{kill}.houserule"), []
            answered, under_way = kill_once(front_end, path, rng, numbers, starting=starting)
            tally["kills"] += 1
            tally["commands answered"] += len(answered)
            tally["kills during an import"] += not starting and under_way.startswith("import")
            tally["kills in the middle of a write"] += Path(f"{path}-journal").exists()
            log = check(path, log, answered, under_way)
    return tally


if __name__ == "__main__":
    kills, seed = (int(number) for number in (*sys.argv[1:], *("200", "1")[len(sys.argv) - 1 :]))
    for front_end in (Terminal, Server):
        print(f"{front_end.__name__}: nothing lost.", dict(run(front_end, kills // 2, seed)), flush=True)
