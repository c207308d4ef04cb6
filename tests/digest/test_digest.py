import json
from pathlib import Path

from reflect_tui.capture.home import store_path

RELEASE_4 = {
    "timestamp": "2026-12-01T10:00:00Z", "task_description": "Add the importer", "implied_sentiment": 4,
    "reflection_q1": "I should have validated the API before building on it.", "reflection_q3": "Browser was unused",
}  # fmt: skip
SHAPES = [
    RELEASE_4,
    {"timestamp": 1796000000, "reflection_q1": "The parameter was odd", "reflection_q2": "Verify inputs first"},
    {"schema": 7, "ts": "2026-07-12T00:00:00Z", "claims_total": 3, "within_budget": False},
    {
        "schema": 9,
        "ts": "2026-12-02T00:00:00Z",
        "slug": "x",
        "within_budget": None,
        "reflection": "Should have read the logs sooner.",
    },
]


def truth():
    files = (path for path in Path(store_path()).rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path: path.read_bytes() for path in files if "cache" not in path.parts}


def test_a_dry_run_ranks_patterns_and_changes_only_the_cache(user):
    user.learned_fix()
    user.session().fail("frob", "Exit code 1\nerror: [the] <b>frobnicator</b> jammed")
    user.run("scan", "--import-only")
    before, text = truth(), user.run("digest", "--dry-run")
    assert "1. **Command not found: pytest**: 2 (67% of failed calls), new" in text
    assert "Run tests with `uv run pytest`, not bare `pytest`. `pytest` failed 2 times in 2 sessions." in text
    assert "No fix is known" in text and r"\[the\] \<b\>" in text
    assert truth() == before


def test_days_limit_the_evidence(user):
    user.learned_fix()
    user.session(40).fail("pytest", "bash: pytest: command not found")
    user.run("scan")
    assert [user.json("digest", "--dry-run", *days)["patterns"][0]["count"] for days in ((), ("--days", 7))] == [3, 2]


def test_heuristics_are_saved_and_queued_once(user):
    user.learned_fix()
    user.run("digest")
    (item,) = user.json("queue")
    user.run("reject", item["id"])
    user.run("digest")
    assert not user.json("queue") and "uv run pytest" in next(Path(store_path("digests")).iterdir()).read_text()


def test_reflections_are_read_in_every_shape(user):
    content = "\ufeff" + "\r\n\r\n".join([*map(json.dumps, SHAPES), "{broken"])
    path = user.write("~/.claude/PAI/MEMORY/LEARNING/REFLECTIONS/algorithm-reflections.jsonl", content)
    digest = user.json("digest", "--dry-run")
    assert digest["reflections"] == 4 and path.read_bytes() == content.encode()
    assert [(one["title"], one["count"]) for one in digest["patterns"]] == [
        ("Building before validating", 2),
        ("Late diagnosis", 1),
    ]
    assert [one["advice"] for one in digest["heuristics"]] == [
        "Validate the API before building on it.",
        "Read the logs sooner.",
    ]
    assert (digest["missed_capabilities"][0]["name"], digest["rough_sessions"][0]["name"]) == (
        "Browser",
        "Add the importer",
    )
    assert "gone.jsonl" in user.run("digest", "--reflections", "gone.jsonl", fails=True)
