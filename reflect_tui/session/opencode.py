"""What the OpenCode plugin sends. It runs `hook.py opencode STORE` with one JSON object, shaped like Claude Code's.

Every payload has `hook_event_name`, `session_id` and `cwd` (the plugin's `directory`). Inside a subagent,
`session_id` is the topmost session's id, `agent_id` the child session's id and `agent_type` its agent's name.

| `hook_event_name` | Sent                                        | Own fields                                          |
|-------------------|---------------------------------------------|-----------------------------------------------------|
| SessionStart      | on first meeting a session; after compaction| `source`: `startup` or `compact`                    |
| SubagentStart     | on first meeting a child session            |                                                     |
| UserPromptSubmit  | for `chat.message`                          | `prompt`: the text parts that are not synthetic     |
| PreToolUse        | for `tool.execute.before`                   | `tool_name`, `tool_input`, `tool_use_id`            |
| PostToolUse       | once for each finished call, errors too     | the same, and `state`                               |
| PreCompact        | for `experimental.session.compacting`       | `trigger`, if known                                 |
| Stop              | when a session goes idle                    | `last_assistant_message`                            |
| SubagentStop      | when a child session goes idle              |                                                     |
| SessionEnd        | for `dispose`                               | `reason`                                            |

`tool_name` and `tool_input` are OpenCode's own (`bash`, `filePath`), and `tool_use_id` is the `callID`. `state` is the
tool part's raw state: `{"status": "completed", "output", "metadata"}` or `{"status": "error", "error"}`.

The plugin reads back nothing, or one line of Claude-shaped JSON in which every key is optional:

    {"systemMessage": "for the user only: a toast",
     "hookSpecificOutput": {"hookEventName": "...", "additionalContext": "for the model only",
                            "permissionDecision": "deny", "permissionDecisionReason": "the message to throw"}}

`permissionDecision` is never `ask`. The context of SessionStart and SubagentStart belongs in every later request of
that session, and PreToolUse's (a guard's warning) belongs with the call's result.
"""

from __future__ import annotations

from reflect_tui.capture.claude import typed_text
from reflect_tui.capture.opencode import tool_name, tool_outcome, tool_target
from reflect_tui.session.payload import Call, Payload

__all__ = ["describe_call", "is_scripted", "read_result", "typed_text"]


def describe_call(payload: Payload) -> Call:
    name = payload.text("tool_name")
    return Call(payload, tool_name(name), tool_target(name, payload.part("tool_input").fields))


def read_result(payload: Payload) -> tuple[str, str]:
    state = payload.part("state")
    return tool_outcome({**state.fields, "metadata": state.part("metadata").fields})


def is_scripted(payload: Payload) -> bool:
    """OpenCode does not tell `opencode run` from its terminal UI."""
    return False
