from collections import Counter

import pytest

from reflect_tui.history.scan import scan
from tests.transcripts import SAMPLES, Claude, distinct, spooled, texts

RULE = "never use grep"


def outcomes():
    return Counter(event["outcome"] for event in distinct("tool"))


def test_a_recorded_session_with_its_subagent_and_fork():
    report = scan([SAMPLES / "claude/current"])

    assert (report.files, report.sessions, report.bad_lines, report.problems) == (4, 2, 0, [])
    assert outcomes() == {"ok": 9, "failed": 5, "rejected": 2, "interrupted": 1}
    assert Counter(event["origin"] for event in distinct("prompt")) == {"typed": 9, "midturn": 1, "scripted": 2}
    assert [(event["name"], event["text"]) for event in distinct("skill")] == [("tidy", "app.py")]
    assert [event["target"] for event in distinct("tool") if "subagent" in event] == ["ls nosuchdir"]
    assert len(distinct("subagent_start")) == len(distinct("subagent_stop")) == len(distinct("compaction")) == 1


@pytest.mark.parametrize("version", ["current", "legacy"])
def test_what_hooks_cannot_see_is_recorded_once(version):
    scan([SAMPLES / "claude" / version])

    failed_edits = [event for event in spooled("tool") if (event["name"], event["outcome"]) == ("Edit", "failed")]
    assert [event["text"] for event in failed_edits] == ["String to replace not found in file.\nString: absent"]
    assert texts("prompt").count("also, keep it short") == texts("tool").count("use uv instead") == 1
    assert [event.get("text") for event in spooled("tool") if event.get("target") == "touch one"] == [None]


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        (f"<task-notification>{RULE}</task-notification>", {}),
        (f"<system-reminder>{RULE}</system-reminder>", {}),
        (f"<system-reminder>{RULE}", {}),
        (f'<teammate-message teammate_id="a">{RULE}</teammate-message>', {}),
        (f"<local-command-stdout>{RULE}</local-command-stdout>", {}),
        (f"This session is being continued from a previous conversation. {RULE}", {}),
        (RULE, {"isCompactSummary": True}),
        (RULE, {"isMeta": True}),
        (RULE, {"isSidechain": True}),
        (RULE, {"origin": {"kind": "task-notification"}}),
    ],
)
def test_system_text_is_no_prompt(repo, content, fields):
    Claude(repo).user(content, **fields).user("carry on")
    scan()
    assert texts() == ["carry on"]


def test_typed_text_beside_system_text_is_kept(repo):
    Claude(repo).user(f"<system-reminder>{RULE}</system-reminder>\nuse tabs").user("/etc/hosts is off limits")
    scan()
    assert texts("prompt") == ["use tabs", "/etc/hosts is off limits"]


def test_a_reminder_is_no_part_of_an_error(repo):
    Claude(repo).fail("make", f"Exit code 2\nno rule\n<system-reminder>{RULE}</system-reminder>")
    scan()
    assert texts() == ["Exit code 2\nno rule"]


def test_a_denial_with_nobody_to_ask_is_a_failure(repo):
    Claude(repo).call("rm x").result("Needs approval", True, toolDenialKind="user-rejected", entrypoint="sdk-cli")
    scan()
    assert outcomes() == {"failed": 1}


def test_only_the_last_message_of_a_turn_is_its_reply(repo):
    Claude(repo).user("go").reply("Looking.", None).call("ls").result("a").reply("Done.", None).user("thanks")
    scan()
    assert texts("reply") == ["Done."]


def test_a_result_that_was_written_before_its_call(repo):
    chat = Claude(repo).fail("make", "Exit code 2")
    chat.path.write_text("".join(reversed(chat.path.read_text().splitlines(keepends=True))))
    scan()
    assert [(event["target"], event["outcome"]) for event in spooled("tool")] == [("make", "failed")]


def test_one_time_far_in_the_future_does_not_move_the_others(repo):
    chat = Claude(repo).user("one").user("two", timestamp="2999-01-01T00:00:00Z").user("three")
    scan()
    assert texts() == ["one", "two", "three"]
    assert spooled()[-1]["ts"] == pytest.approx(chat.clock, abs=0.01)
