"""A readable key for the root cause of a failed call: `cause`, or `cause: name` where a name splits it."""

from __future__ import annotations

import re
import zlib

from reflect_tui.capture.code_errors import CODE
from reflect_tui.capture.error_text import alarm_line, clean_lines, general_form, is_chatter
from reflect_tui.capture.invocation import READ_ONLY, SCAFFOLDING, SEARCHES, action, commands, unwrapped, working
from reflect_tui.capture.known_errors import AGENT, GENERAL, MISSING_PATH, OTHER_TOOLS, SETUP, Row

Diagnosis = tuple[str, str, str]  # the cause, the name that splits it, and the line that shows it
LONGEST_SIGNATURE = 160
_SHELLS = ("(eval)", "zsh", "bash", "sh", "dash")
_ALSO_COMPLAINTS = ("fatal:", "error:", "Command timed out")
# Programs whose exit status is an answer, not a fault.
_ANSWERS = {
    **dict.fromkeys(("diff", "cmp", "git diff"), "files differ"),
    **dict.fromkeys(("gh pr checks", "gh run watch"), "checks not green"),
}


def signature(tool: str, target: str, error: str) -> str:
    return key(diagnose(tool, target, error))


def key(diagnosis: Diagnosis) -> str:
    cause, name, _ = diagnosis
    return f"{cause}: {name}"[:LONGEST_SIGNATURE] if name else cause


def diagnose(tool: str, target: str, error: str) -> Diagnosis:
    lines = clean_lines(error)
    if found := match(AGENT, lines[:1]):
        return (found[0], tool, found[2]) if found[0] in ("not permitted", "blocked by hook") else found
    return _diagnose_command(commands(target), lines) if tool == "Bash" else _diagnose_tool(tool, lines)


def match(rows: tuple[Row, ...], lines: list[str]) -> Diagnosis | None:
    """The first row that one of the lines satisfies."""
    lowered = [line.lower() for line in lines]
    whole = "\n".join(lowered)
    for cause, phrases, pattern in rows:
        if present := [phrase for phrase in phrases.split("|") if phrase in whole]:
            for line, low in zip(lines, lowered, strict=True):
                if any(phrase in low for phrase in present) and (found := re.search(pattern, line)):
                    return cause, " ".join(filter(None, found.groups())), line
    return None


def _diagnose_tool(tool: str, lines: list[str]) -> Diagnosis:
    if found := match(OTHER_TOOLS, lines[:1]) or match(SETUP, lines[:3]):
        return found
    line = lines[0] if lines else ""
    if line.endswith(":"):  # the reason follows
        line = " ".join(lines[:2])
    return "error", f"{tool}: {general_form(line)}", line


def _diagnose_command(argvs: list[list[str]], lines: list[str]) -> Diagnosis:
    actions = [action(argv) for argv in argvs if argv[0] not in SCAFFOLDING]
    doing = action(working(argvs)[-1]) if argvs else "shell"
    reading = bool(actions) and READ_ONLY.issuperset(actions)
    if reading:  # what they print may hold any text, so only complaints count
        lines = [line for line in lines if _is_complaint(line, argvs) or line.startswith(_ALSO_COMPLAINTS)]
    found = match(SETUP, lines) or match(CODE, lines) or match(GENERAL, lines)
    if found := found or match(MISSING_PATH, [line for line in lines if _is_complaint(line, argvs)]):
        return _refined(found, argvs, doing, lines)
    line = alarm_line(lines)
    if not line and doing in _ANSWERS and actions[-1] not in SEARCHES:
        return _ANSWERS[doing], "", ""
    if not line and ((reading and not lines) or SEARCHES.intersection(actions[-1:])):
        return "no match", "", ""
    if status := re.search(r"\(HTTP (\d{3})\)|HTTP (\d{3}):", "\n".join(lines)) if doing[:3] == "gh " else None:
        return "http error", f"{doing}: {status[1] or status[2]}", line
    if line:
        return "error", f"{doing}: {general_form(line)}", line
    said = [line for line in lines if not is_chatter(line)]
    return "failed", _fingerprinted(doing, said), said[-1] if said else ""


def _speaker(line: str) -> str:
    return line.partition(":")[0].rpartition("/")[2]


def _is_complaint(line: str, argvs: list[list[str]]) -> bool:
    """Whether the shell or one of the commands signed the line, as in `ls: ...`."""
    speaker = _speaker(line)
    return speaker in _SHELLS or any(speaker == unwrapped(argv)[0] for argv in argvs)


def _refined(found: Diagnosis, argvs: list[list[str]], doing: str, lines: list[str]) -> Diagnosis:
    """Adds what only the command can tell."""
    cause, name, line = found
    if cause == "command not found":
        return cause, name.rpartition("/")[2], line
    if cause == "compile error":
        return cause, name if "import" in name or "module" in name else general_form(name), line
    if cause == "test failed" and not name:
        return cause, _fingerprinted(doing, lines), line
    if cause == "unknown option":
        return cause, f"{doing} {name}", line
    if cause == "timed out":
        return cause, doing, line
    if cause == "missing path" and any(_lost(argv, line) for argv in argvs):
        return "wrong directory", "", line
    if (
        cause == "missing path"
        and _speaker(line) in _SHELLS
        and not any(word in line.replace(":", " ").split() for argv in argvs for word in argv)
    ):
        return "missing folder", "", line  # no program ran: the shell could not open a redirection
    return found


def _lost(argv: list[str], line: str) -> bool:
    """Whether the missing path is a script run by a relative path, or repeats the folder it is looked for in."""
    if "/" in argv[0][1:] and argv[0][0] not in "/~" and argv[0] in line:
        return True
    folders = (word.removeprefix("./").partition("/")[0] for word in argv[1:] if "/" in word)
    return any(folder and f"{folder}/{folder}/" in line for folder in folders)


def _fingerprinted(doing: str, lines: list[str]) -> str:
    """Where no line names a cause, only the same output suggests the same one."""
    shape = general_form(" ".join(lines)).encode(errors="replace")
    return f"{doing} #{zlib.crc32(shape) & 0xFFFFFF:06x}" if lines else doing
