import pytest

from reflect_tui.capture.config import default_of
from tests.transcripts import files_holding

SECRET = "never tell anyone about project zebracorn"


@pytest.mark.parametrize("what", ["session", "project", "text"])
def test_what_is_forgotten_leaves_every_file_and_stays_away(user, embedder, what):
    user.configure(model_name=default_of("model.name") if what == "session" else "")
    other = user.write("~/other/.git/HEAD", "").parent.parent
    user.session(folder=other).user("always use pnpm, not npm")
    (chat,) = user.said(SECRET)
    if what != "session":
        user.run("reject", user.json("queue")[0]["id"])
    assert len(files_holding("zebracorn")) > 2
    value = {"session": chat.session, "project": user.repo, "text": "Project  ZEBRACORN"}[what]
    assert "--yes" in user.run("forget", f"--{what}", value, fails=True)
    assert "Removed 1 event" in user.run("forget", f"--{what}", value, "--yes")
    assert not files_holding("zebracorn")
    user.run("scan")
    assert not files_holding("zebracorn")
    assert user.texts("queue", "--all-projects") == ["Always use pnpm, not npm."]


def test_retention_removes_old_events_for_good(user):
    user.said(SECRET, days_ago=40)
    user.said("always use pnpm, not npm", days_ago=2)
    user.configure(capture_retention_days=30)
    user.run("refresh")
    assert not files_holding("zebracorn")
    user.configure()
    user.run("scan")
    assert user.texts("queue") == ["Always use pnpm, not npm."]
