"""The console's keys. The footer, the help, the palette and the key table in the docs all come from here."""

from collections.abc import Iterator

from textual.binding import Binding
from textual.content import Content

PANE_HELP = {
    "learnings": "Rules found in what you typed, and skills and hooks for what keeps being repeated.",
    "failures": "Failed tool calls, grouped by cause. Approving turns a known fix into a rule.",
    "dissonance": "Hollow or unfounded replies. Approve for a rule against the habit, or reject a false alarm.",
    "rules": "Every rule in your files, whether it worked, and upkeep to approve.",
}
ONLY_IN = {"guard": "rules", "mute": "dissonance", "criteria": "dissonance"}
KEYS = [
    Binding("a", "approve", "Approve", tooltip="Make the change that is on screen"),
    Binding("r", "reject", "Reject", tooltip="Reject the item, or retire the rule"),
    Binding("e", "edit", "Edit", tooltip="Change the wording"),
    Binding("t", "target", "Target", tooltip="Choose the file, or move the rule"),
    Binding("g", "guard", "Guard", tooltip="Enforce the rule with a hook, after a replay"),
    Binding("m", "mute", "Mute", tooltip="Hide every flag of this criterion"),
    Binding("o", "criteria", "Criteria", show=False, tooltip="Open the criteria file in your editor"),
    Binding("u", "undo", "Undo", tooltip="Take back the latest decision, also after a restart"),
    Binding("s", "snooze", "Snooze", show=False, tooltip="Hide the item for a while"),
    Binding("space", "select", "Select", show=False, tooltip="Select several, to decide them together"),
    Binding(
        "slash", "search", "Search", show=False, key_display="/", tooltip="Filter by words; Enter adds like meanings"
    ),
    Binding("w", "weak", "Weak items", show=False, tooltip="Show or hide the less likely items"),
    Binding("f", "agent", "Agent", show=False, tooltip="Filter by agent"),
    Binding("p", "project", "Project", show=False, tooltip="Switch project"),
    Binding("S", "scan", "Scan", show=False, tooltip="Import your agents' history"),
    Binding("A", "analyze", "Analyze", show=False, tooltip="Ask your own agent for rules, skills and hooks"),
    Binding("i", "install", "Install", show=False, tooltip="Install the hooks, after showing the change"),
    Binding(
        "exclamation_mark",
        "doctor",
        "Doctor",
        show=False,
        key_display="!",
        tooltip="Check the install, and list faults",
    ),
    Binding("D", "demo", "Demo", show=False, tooltip="Leave for the demo"),
    Binding("question_mark", "help", "Help", key_display="?", tooltip="Show the keys"),
    Binding("q", "quit", "Quit", tooltip="Leave the console"),
]
MOVING = [
    ("↑ ↓ j k", "Move; also Page Up, Page Down, Home, End and the mouse"),
    ("1-4 ← → h l", "Switch pane"),
    ("J K", "Scroll the evidence; Tab moves to it and to the diff"),
    ("esc", "Clear the search and the selection"),
    ("ctrl+p", "Open the command palette, which also has the themes"),
]


def key_table(pane: str = "") -> Iterator[tuple[str, str]]:
    for key in KEYS:
        if not pane or ONLY_IN.get(key.action, pane) == pane:
            yield key.key_display or key.key, key.tooltip
    yield from MOVING


def help_content(pane: str) -> Content:
    lines = (Content.assemble((f"{key:<13}", "bold $text-accent"), does) for key, does in key_table(pane))
    return Content("\n").join([Content(PANE_HELP[pane] + "\n"), *lines])
