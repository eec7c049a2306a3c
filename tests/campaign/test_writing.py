"""When the disk says no, and when two programs share a file."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import pytest
from campaign.crashes import HOUSERULE

from houserule import Game, Refusal
from houserule.campaign.backups import back_up
from houserule.table.table import Table
from houserule.web.serving.host import Host

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX limits and permissions")
LONG_NOTE = "note Mara " + "x" * 9_000


def notes(table):
    return len(table.play("show Mara").result["notes"])


def test_a_full_disk_refuses_the_command_and_play_goes_on_when_there_is_room(path, untouched):
    with closing(Table(path)) as table:
        # SQLite gives the same error at this limit as on a full disk.
        table.campaign.database.rows("PRAGMA max_page_count = 1")
        untouched()
        with pytest.raises(Refusal, match="disk is full"):
            table.play(LONG_NOTE)
        untouched()
        assert notes(table) == 0
        table.campaign.database.rows("PRAGMA max_page_count = 1000")
        table.play(LONG_NOTE)
    with Game(path) as game:
        assert notes(game) == 1


@posix
def test_when_the_system_stops_a_write_halfway_every_answered_command_is_kept(path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    script = f"{LONG_NOTE}\n" * 8 + "show Mara\n"
    command = [*HOUSERULE, "play", path, "--json"]
    run = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", preexec_fn=cap)
    *replies, sheet = map(json.loads, run.stdout.splitlines())
    kept = sum(reply["ok"] for reply in replies)
    assert 0 < kept < 8
    assert "free space" in replies[-1]["error"]
    assert not run.stderr
    with Game(back_up(path)) as game:
        assert notes(game) == len(sheet["result"]["notes"]) == kept


@contextmanager
def bound_by_permissions():
    """The superuser can write to any file."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@posix
def test_a_read_only_campaign_can_be_read_and_backed_up_but_not_played(path):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        (locked := Path(shutil.copy(path, folder))).chmod(0o444)
        with bound_by_permissions():
            game, copy = Game(locked), back_up(locked)
        with game:
            with pytest.raises(Refusal, match="read-only"):
                game.play("award Mara 1")
            assert game.play("show Mara").result["xp"] == 7
            assert game.play("odds task Mara stat=might difficulty=4").result["fraction"] == "9/20"
            assert len(game.play("log").result["entries"]) == 3
        assert locked.read_bytes() == path.read_bytes()
        assert copy.stat().st_mode & 0o200, "the copy of a read-only campaign can be played"


def test_two_programs_see_and_undo_each_others_commands(path):
    with Game(path) as terminal, Game(path) as server:
        terminal.play("award Mara 1")
        server.play("award Mara 2")
        assert terminal.play("show Mara").result["xp"] == 10
        assert terminal.play("undo").result["command"] == "award Mara 2"
        assert server.play("redo").result["command"] == "award Mara 2"


def test_programs_that_start_one_file_together_lose_nothing(tmp_path):
    (script := tmp_path / "script").write_text("pc Mara\n" + "award Mara 1\n" * 40, encoding="utf-8")
    command, programs = [*HOUSERULE, "play", tmp_path / "game", "--json"], []
    for _ in range(3):
        with script.open("rb") as lines:
            programs.append(subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE))
    replies = [json.loads(line) for program in programs for line in program.communicate()[0].splitlines()]
    assert ["already" in reply["error"] for reply in replies if not reply["ok"]] == [True, True]
    with Game(tmp_path / "game") as game:
        assert game.play("show Mara").result["xp"] == 120


def test_a_file_that_another_program_keeps_locked_is_a_refusal(path, monkeypatch):
    monkeypatch.setattr("houserule.campaign.database.WAIT_SECONDS", 0.01)
    with Game(path) as game, closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(Refusal, match="held by another program"):
            game.play("award Mara 1")
        other.rollback()
        game.play("award Mara 1")
        assert game.play("show Mara").result["xp"] == 8


def test_a_backup_copied_over_an_open_campaign_is_what_is_played(path):
    copy = back_up(path)
    with Game(path) as game:
        for _ in range(5):
            game.play("award Mara 1")
        shutil.copyfile(copy, path)
        game.play("award Mara 10")
        assert game.play("show Mara").result["xp"] == 17


@posix
def test_a_campaign_that_was_deleted_while_open_does_not_pretend_to_save(path):
    with Game(path) as game:
        path.unlink()
        with pytest.raises(Refusal, match="moved"):
            game.play("award Mara 1")


def test_a_request_sent_twice_is_played_once_and_old_replies_are_dropped(path, monkeypatch):
    monkeypatch.setattr("houserule.campaign.replies.KEPT_REPLIES", 2)
    monkeypatch.setattr("houserule.campaign.replies._REACH", 0)
    for request in ("a", "a", "b", "c", "b"):
        with closing(Table(path)) as table:
            table.play("award Mara 1", request=request)
    with closing(Table(path)) as table:
        assert table.play("show Mara").result["xp"] == 10
        assert table.campaign.database.value("SELECT count(*) FROM request") == 2


def test_a_state_that_could_not_be_read_back_is_never_written(path, untouched):
    with closing(Table(path)) as table:
        untouched()
        with pytest.raises(msgspec.ValidationError), table.campaign.writing():
            table.campaign.append(msgspec.structs.replace(table.state, clock=0.5), "a bug", [])
        untouched()
        assert table.state.clock == 0


@posix
def test_a_file_that_was_replaced_while_open_is_what_is_played(path):
    with Game(path) as game:
        back_up(path).replace(path)
        game.play("award Mara 1")
    with Game(path) as game:
        assert game.play("show Mara").result["xp"] == 8


def test_a_diverged_copy_that_is_copied_over_an_open_campaign_is_not_overwritten(path):
    copy = Path(shutil.copy(path, path.with_name("copy")))
    with Game(path) as game, Game(copy) as other:
        game.play("award Mara 1")
        other.play("award Mara 5")
        shutil.copyfile(copy, path)
        game.play("award Mara 10")
        assert game.play("show Mara").result["xp"] == 22


@posix
@pytest.mark.parametrize("version", [1, 2])
def test_a_read_only_campaign_is_served_and_plays_once_it_is_writable(path, version):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {version}")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        (locked := Path(shutil.copy(path, folder))).chmod(0o444)
        with bound_by_permissions():
            seat = (host := Host(Path(folder))).open(locked)
            assert host.seat(seat.token).play("show Mara").result["xp"] == 7
            with pytest.raises(Refusal, match="read-only"):
                seat.play("award Mara 1")
        locked.chmod(0o666)
        seat.play("award Mara 1")
        host.close()
        with closing(Host(Path(folder))) as host:
            assert host.seat(seat.token).play("show Mara").result["xp"] == 8
