"""The hook settings format that Claude Code and Codex share."""

from typing import Any

from reflect_tui.display import short_path
from reflect_tui.errors import ReflectError
from reflect_tui.rules.json_text import JsonText


def open_settings(text: str | None, path: str) -> JsonText:
    try:
        settings = JsonText(text if text and text.strip("\ufeff \t\r\n") else "{}\n")
    except (ValueError, RecursionError) as error:
        raise ReflectError(f"{short_path(path)} is not valid JSON ({error}). It was left as it is.") from error
    root = settings.get(())
    hooks = root.get("hooks", {}) if isinstance(root, dict) else None
    if not (isinstance(hooks, dict) and all(isinstance(groups, list) for groups in hooks.values())):
        raise ReflectError(f'In {short_path(path)}, "hooks" has to be an object of lists. It was left as it is.')
    return settings


def add_group(settings: JsonText, event: str, group: dict[str, Any]) -> None:
    if settings.get(("hooks",)) is None:
        settings.append((), {}, "hooks")
    if settings.get(("hooks", event)) is None:
        settings.append(("hooks",), [], event)
    settings.append(("hooks", event), group)
