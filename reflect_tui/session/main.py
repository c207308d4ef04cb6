"""What each event sets off. Steps are imported where they are used, because imports are most of a hook's time."""

from __future__ import annotations

import os
import sys

from reflect_tui.session import record
from reflect_tui.session.hook import Hook, report
from reflect_tui.session.payload import read_payload


def main(agent: str = "", store: str = "", extra: str = "") -> None:
    if store and not os.environ.get("REFLECT_HOME"):
        os.environ["REFLECT_HOME"] = store
    if os.environ.get("REFLECT_JUDGE") == "1":
        return
    try:
        hook = Hook(agent, read_payload())
        hook.attempt(_handle, extra)
        sys.stdout.buffer.write(hook.answer())
        sys.stdout.buffer.flush()
    except Exception as error:
        report(agent, error)


def _handle(hook: Hook, extra: str) -> None:
    if hook.left_alone or extra:
        return
    if hook.state.is_new:
        hook.attempt(_begin)
    if handler := _HANDLERS.get(hook.event):
        handler(hook)


def _begin(hook: Hook) -> None:
    hook.state.claim("begun")


def _prompt(hook: Hook) -> None:
    if not hook.subagent and (text := hook.dialect.typed_text(hook.payload.text("prompt"))):
        hook.attempt(record.record_prompt, text)


def _after_tools(hook: Hook) -> None:
    calls = record.finished_calls(hook)
    hook.attempt(record.record_calls, calls)
    if calls and hook.event == "PostToolUseFailure":
        hook.attempt(record.settle, calls[0])


_HANDLERS = {
    **dict.fromkeys(
        ("SessionStart", "SessionEnd", "PreCompact", "SubagentStart", "SubagentStop"), record.record_milestone
    ),
    **dict.fromkeys(("PostToolUse", "PostToolUseFailure", "PostToolBatch"), _after_tools),
    "UserPromptSubmit": _prompt,
    "Stop": record.record_reply,
}
