"""The marked block of a rule file, which holds the approved rules as plain bullets."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

START, END = "<!-- reflect:start -->", "<!-- reflect:end -->"


def marker(line: str) -> str:
    """START, END, or an empty string."""
    word = line.lstrip("\ufeff").strip().lower()
    return word if word in (START, END) else ""


def managed_lines(lines: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each rule's first and last line, counted from 1, and its text.

    Read line by line, so that no stray fence or comment elsewhere can hide an approved rule.
    """
    block: list[tuple[int, list[str]]] | None = None
    for number, line in enumerate(lines, 1):
        if marker(line) == START:
            block = []
        elif block is None:
            continue
        elif marker(line) == END:
            yield from ((first, first + len(rows) - 1, " ".join(rows)) for first, rows in block)
            block = None
        elif text := bullet_text(line):
            block.append((number, [text]))
        elif block and line[:1].isspace() and line.strip() and block[-1][0] + len(block[-1][1]) == number:
            block[-1][1].append(line.strip())


def bullet_text(line: str) -> str:
    """Empty if the line is no list item."""
    sign, text = [*line.split(None, 1), "", ""][:2]
    numbered = sign[:-1].isdigit() and sign[-1] in ".)"
    return text.strip() if numbered or sign in ("-", "*", "+") else ""
