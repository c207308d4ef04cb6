"""Where each agent looks for skills and hooks, and what is there already."""

from collections.abc import Iterator
from pathlib import Path

from reflect_tui.capture.agents import AGENTS

# OpenCode reads the skills of both others, and has no hooks that a settings file could name.
SKILL_FOLDERS = {"claude": ".claude/skills", "codex": ".agents/skills"}
HOOK_SETTINGS = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json"}
_OPENING_CHARACTERS = 8000


def _agent_folders(project: str) -> list[Path]:
    shared = [Path(project, name) for name in (".claude", ".agents", ".codex", ".opencode")]
    return [*shared, Path.home() / ".agents", *(Path(agent.config_folder) for agent in AGENTS.values())]


def _files(project: str, *patterns: str) -> Iterator[tuple[Path, str]]:
    for folder in _agent_folders(project):
        for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
            try:
                yield path, path.read_text(encoding="utf-8-sig", errors="replace")
            except OSError:
                continue


def existing_skills(project: str) -> dict[str, str]:
    """The opening text of each skill and slash command, by name."""
    return {
        path.parent.name if path.name == "SKILL.md" else path.stem: text[:_OPENING_CHARACTERS]
        for path, text in _files(project, "skills/*/SKILL.md", "commands/*.md")
    }


def existing_hooks(project: str) -> str:
    """The text of the hook settings, less their permission lists, and of the hook scripts."""
    settings = [text.partition('"hooks"')[2] for _, text in _files(project, "settings*.json", "hooks.json")]
    scripts = [text for _, text in _files(project, "hooks/*.sh", "hooks/*.py", "hooks/*js")]
    return "\n".join([text.partition('"permissions"')[0] for text in settings] + scripts)
