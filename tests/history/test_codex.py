import json

import pytest

from reflect_tui.history.scan import scan
from tests.transcripts import SAMPLES, Codex, distinct, spooled, texts


@pytest.mark.parametrize(
    ("format", "calls", "failed"),
    [
        ("direct", 5, ["python3 -c 'import nosuchmod'", "app.py"]),
        ("code-mode", 5, ["ls nosuch"]),
        ("legacy", 3, ["python3 -c 'import nosuchmod'"]),
    ],
)
def test_each_call_of_a_recorded_rollout_counts_once(format, calls, failed):
    report = scan([SAMPLES / "codex" / format])

    assert (report.bad_lines, len(spooled("tool"))) == (0, calls)
    assert [event["target"] for event in spooled("tool") if event["outcome"] == "failed"] == failed
    assert texts("prompt").count("fix the greeting") == texts("reply").count("Fixed the greeting.") == 1


def test_a_subagent_belongs_to_its_parent_and_types_no_prompts():
    scan([SAMPLES / "codex/code-mode"])

    assert len({event["session"] for event in spooled()}) == len(spooled("prompt")) == 1
    assert [event["type"] for event in spooled() if "subagent" in event] == ["subagent_start", "tool", "subagent_stop"]


@pytest.mark.parametrize(
    ("output", "outcome", "text"),
    [
        (json.dumps({"output": "boom", "metadata": {"exit_code": 3}}), "failed", "Exit code 3\nboom"),
        ("Exit code: 3\nWall time: 1 seconds\nOutput:\nboom", "failed", "Exit code 3\nboom"),
        ("Process exited with code 0\nOutput:\nExit code: 3", "ok", None),
        ('Script completed\nOutput:\n{"exit_code":3,"output":"boom"}', "failed", "Exit code 3\nboom"),
        ("failed in sandbox: no network", "failed", "failed in sandbox: no network"),
        ("exec command rejected by user", "rejected", None),
        ("aborted by user after 2s", "interrupted", None),
    ],
)
def test_the_wordings_of_a_result(repo, output, outcome, text):
    Codex(repo).exchange("a", "shell", json.dumps({"command": ["bash", "-lc", "./run it"]}), output)
    scan()
    [event] = spooled("tool")
    assert (event["name"], event["target"], event["outcome"], event.get("text")) == ("Bash", "./run it", outcome, text)


def test_a_background_command_fails_in_the_call_that_started_it(repo):
    rollout = Codex(repo).exchange(
        "a", "exec_command", '{"cmd":"make"}', "Process running with session ID 7\nOutput:\n"
    )
    scan()
    rollout.exchange("b", "write_stdin", '{"session_id":7}', "Process exited with code 2\nOutput:\nboom")
    scan()
    assert [(event.get("target"), event["outcome"]) for event in distinct("tool")] == [("make", "failed"), (None, "ok")]


def test_a_second_prompt_in_a_turn_is_mid_turn_and_context_is_left_out(repo):
    rollout = Codex(repo).event("task_started", turn_id="t1")
    rollout.event("user_message", message="# Context from my IDE\nopen.py\n## My request for Codex:\nfix it")
    rollout.event("user_message", message="<environment_context>never use grep</environment_context>")
    rollout.event("user_message", message="use uv").event("turn_aborted", reason="interrupted")
    scan()
    assert [(event["text"], event["origin"]) for event in spooled("prompt")] == [
        ("fix it", "typed"),
        ("use uv", "midturn"),
    ]
    assert len(spooled("interrupt")) == 1


def test_the_bare_records_of_the_first_versions(repo, tmp_path):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}

    records = [
        {"id": "early", "timestamp": "2025-08-01T10:00:00Z", "instructions": None},
        message("user", f"<environment_context>\n<cwd>{repo}</cwd>\n</environment_context>"),
        message("user", "use uv"),
        message("assistant", "Will do."),
    ]
    (tmp_path / "early.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    scan([tmp_path / "early.jsonl"])
    assert texts(project=repo) == ["use uv", "Will do."]
