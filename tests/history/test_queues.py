import json

from reflect_tui.history.scan import scan
from tests.transcripts import Claude, texts


def write_queue(path, *entries):
    rows = [
        {"type": "auto", "message": message, "project": str(project), "timestamp": "2026-01-05T10:00:00Z"}
        for project, message in entries
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(rows, indent=2))


def test_each_entry_goes_to_its_project_unless_a_transcript_has_it(home, repo):
    other = home / "code/other"
    Claude(repo).user("no, use pnpm")
    write_queue(home / ".claude/learnings-queue.json", (repo, "no, use pnpm"), (other, "always use tabs"))
    write_queue(home / ".claude/projects/any/learnings-queue.json", (repo, "never force-push"))
    scan()

    assert sorted(texts(project=repo)) == ["never force-push", "no, use pnpm"]
    assert texts(project=other) == ["always use tabs"]
    assert scan().events == 0


def test_a_damaged_queue_is_named(home, repo):
    path = home / ".claude/learnings-queue.json"
    write_queue(path, (repo, "always use tabs"))
    path.write_text(path.read_text()[:-5])
    assert scan().problems == [f"{path} could not be read: it is not valid JSON."]
