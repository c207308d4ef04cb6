"""If this fails, an agent has changed and the other end-to-end failures say nothing about reflect."""

import pytest

pytestmark = pytest.mark.e2e


def test_the_agent_follows_the_script_and_resumes(host):
    turn = host.ask("Add two numbers", host.shell("echo sum-$((40 + 2))"))
    assert len(turn.requests) == 2
    assert "sum-42" not in turn.first
    assert "sum-42" in turn.last
    assert "sum-42" in host.follow_up("And again").first
