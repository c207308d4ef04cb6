import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import convert

from reflect_tui.capture.home import store_path
from reflect_tui.history.scan import scan
from reflect_tui.store.records import Event
from tests.transcripts import SAMPLES, Claude, opencode_database, spooled, texts

TRANSCRIPTS = [path.read_text().split("\n")[:-1] for path in sorted(SAMPLES.rglob("*.jsonl"))]
JUNK = [None, True, -1, 10**30, 1e308, float("nan"), "", "\0", "\ud800", "{", [], [None], [[]], {}, {"type": []}]


def damaged(value, random):
    """The same JSON, with about one value in thirty replaced."""
    if random.random() < 1 / 30:
        return random.choice(JUNK)
    if isinstance(value, dict):
        return {key: damaged(part, random) for key, part in value.items()}
    return [damaged(part, random) for part in value] if isinstance(value, list) else value


def assert_scans_cleanly(path):
    shutil.rmtree(store_path(), ignore_errors=True)
    report = scan([path])
    assert [problem for problem in report.problems if "JSON" not in problem and "No history" not in problem] == []
    assert len(convert(spooled(), list[Event])) == report.events
    assert scan([path]).events == 0


@given(st.integers(0, len(TRANSCRIPTS) - 1), st.randoms(use_true_random=True))
def test_a_transcript_with_values_of_any_shape(tmp_path, sample, random):
    lines = [json.dumps(damaged(json.loads(line), random)) + "\n" for line in TRANSCRIPTS[sample]]
    (tmp_path / "damaged.jsonl").write_text("".join(lines))
    assert_scans_cleanly(tmp_path / "damaged.jsonl")


@given(st.randoms(use_true_random=True))
def test_a_database_with_values_of_any_shape(home, random):
    shutil.rmtree(home / ".local", ignore_errors=True)
    path = opencode_database()
    with closing(sqlite3.connect(path)) as database, database:
        database.create_function("damaged", 1, lambda data: json.dumps(damaged(json.loads(data), random)))
        database.execute("UPDATE message SET data = damaged(data)")
        database.execute("UPDATE part SET data = damaged(data)")
    assert_scans_cleanly(path)


@pytest.mark.parametrize("line", [b'{"type": "us', b"\xff\x00", b"[1]", b"{}{}", b"[" * 5000, b"x" * 30_000], ids=len)
def test_a_bad_line_is_counted_once_and_costs_no_other(repo, line, monkeypatch):
    monkeypatch.setattr("reflect_tui.history.lines.LINE_LIMIT", 10_000)
    chat = Claude(repo).user("one")
    chat.path.write_bytes(line + b"\n" + chat.path.read_bytes() + line + b"\n")
    chat.user("two")
    assert [scan().bad_lines, scan().bad_lines] == [2, 0]
    assert texts() == ["one", "two"]


@pytest.mark.parametrize(
    "save",
    [
        lambda content: b"\xef\xbb\xbf" + content,
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: b"\n" + content.replace(b"\n", b"\n \n"),
        bytes.rstrip,
    ],
    ids=["bom", "crlf", "blank lines", "no last newline"],
)
def test_files_as_editors_save_them(repo, save):
    chat = Claude(repo).user("one").user("two")
    chat.path.write_bytes(save(chat.path.read_bytes()))
    assert scan().bad_lines == 0
    assert texts() == ["one", "two"]


def test_half_an_emoji_costs_only_itself(repo):
    Claude(repo).user("use tabs \ud83d")
    scan()
    assert texts() == ["use tabs ?"]


def test_another_encoding_is_named(repo):
    chat = Claude(repo).user("one")
    chat.path.write_text(chat.path.read_text(), encoding="utf-16")
    assert scan().problems == [f"{chat.path} could not be read: its lines are not JSON in UTF-8."]
