import pytest

from reflect_tui.history.scan import scan
from tests.transcripts import SAMPLES, Claude, configure, files_holding, opencode_database, spooled, texts

KEY = "ghp_" + "Zq8x" * 9


def test_no_secret_reaches_the_store_even_from_an_unfinished_turn(repo):
    chat = Claude(repo, days_ago=0).user(f"use {KEY} <private>my diagnosis")
    chat.fail(f"curl https://me:{KEY}@example.com", f"401 for {KEY}").call(f"TOKEN={KEY} make").reply(KEY, None)
    assert scan().events == 3
    assert files_holding(KEY) == files_holding("diagnosis") == []


def test_text_that_hooks_injected_is_never_imported():
    database = opencode_database()
    scan([SAMPLES, database])
    before = spooled()
    assert [scan([SAMPLES, database]).events for _ in range(2)] == [0, 0]
    assert spooled() == before
    assert files_holding("MK_ctx") == files_holding("MK_chat_message") == files_holding("MK_after_failure") == []


def test_without_prompt_text_prompts_are_only_counted():
    configure("[capture]\nprompt_text = false")
    scan([SAMPLES, opencode_database()])
    assert set(texts("prompt")) == {""}
    assert files_holding("never unittest") == files_holding("use uv instead") == []


def test_nothing_is_imported_while_capture_is_off(repo):
    chat = Claude(repo).user("one")
    configure("[capture]\nenabled = false")
    assert "capture.enabled" in scan([chat.path]).problems[0]
    assert spooled() == []


@pytest.mark.parametrize("pattern", ["~/code/client", "client", "*/cli*"])
def test_an_excluded_project_leaves_no_trace_until_it_is_allowed(home, repo, pattern):
    Claude(home / "code/client/api", "inside").user("confidential one")
    visitor = Claude(repo, "visitor").user("public")
    visitor.folder = home / "code/client"
    visitor.user("confidential two").call("cat confidential")
    configure(f"[capture]\nexclude = ['{pattern}']")

    assert scan().excluded == 1
    assert (texts(), files_holding("confidential")) == (["public"], [])
    configure("")
    assert scan().events == 3


def test_expired_events_are_not_imported(repo):
    Claude(repo, "old", days_ago=40).user("old")
    Claude(repo, "new").user("new")
    configure("[capture]\nretention_days = 30")
    scan()
    assert texts() == ["new"]
