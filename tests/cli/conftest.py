import io
import sys
from typing import NamedTuple

import pytest

from houserule.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def shell(monkeypatch, capsys, tmp_path):
    """Runs `houserule` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, script=""):
        data = script if isinstance(script, bytes) else script.encode()
        monkeypatch.setattr(sys, "argv", ["houserule", *arguments])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="ascii"))
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code or 0, *capsys.readouterr())

    return run
