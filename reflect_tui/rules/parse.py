"""Finds the rules in a Markdown instruction file."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from reflect_tui.capture.block import managed_lines
from reflect_tui.rules.wording import as_meant, instructs, is_caption, is_label, is_rule, plain
from reflect_tui.store.records import Rule

HEADING_SEPARATOR = " > "

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
_TAG_LINE = re.compile(r"\s*+</?[A-Za-z][^<>]*+>\s*+")
_CODE_OR_COMMENT = re.compile(r"(`[^`]*+`)|<!--.*?(?:-->|$)")
_LISTS = ("bullet_list", "ordered_list")
_LONGEST_PARAGRAPH = 500
_LONGEST_LEAD_IN = 120


class _Found(NamedTuple):
    line: int
    last_line: int
    text: str
    heading: str = ""
    managed: bool = False


def parse_rules(text: str, file: str) -> list[Rule]:
    """The rules in file order. Their line ranges never overlap; `heading` runs from the section down to the lead-in."""
    lines = _lines(text)
    found = [_Found(*rule, managed=True) for rule in managed_lines(lines)]
    visible = _hand_written(lines, found)
    tree = SyntaxTreeNode(_MARKDOWN.parse("\n".join(visible)))
    for headings, blocks in _sections(tree.children):
        found += _rules_in(blocks, headings)
    seen: Counter[str] = Counter()
    rules = []
    for line, last_line, words, heading, managed in sorted(found):
        while last_line > line and not managed and not visible[last_line - 1].strip():
            last_line -= 1
        seen[words] += 1
        digest = hashlib.sha256(ascii((file, words, seen[words])).encode()).hexdigest()[:10]
        rules.append(
            Rule(id=digest, text=words, file=file, line=line, last_line=last_line, managed=managed, heading=heading)
        )
    return rules


def outline(text: str) -> dict[int, str]:
    """The main headings by line: those of the highest level that has several, and any above it."""
    tokens = _MARKDOWN.parse("\n".join(_hand_written(_lines(text), ())))
    headings = [
        (a.tag, a.map[0] + 1, plain(b.content)) for a, b in pairwise(tokens) if a.type == "heading_open" and a.map
    ]
    levels = Counter(level for level, _, _ in headings)
    main = min((level for level, count in levels.items() if count > 1), default="h6")
    return {line: title for level, line, title in headings if level <= main}


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))


def _hand_written(lines: Sequence[str], managed: Sequence[_Found]) -> list[str]:
    """The lines with front matter and managed rules blanked, and tags too: Markdown would swallow what follows one."""
    hidden = {number for rule in managed for number in range(rule.line, rule.last_line + 1)}
    if lines[0].rstrip() == "---" and re.match(r"[\w-]+:|#|---", "".join(lines[1:2])):
        closer = next((number for number, line in enumerate(lines[1:], 2) if line.rstrip() == "---"), 0)
        hidden.update(range(closer + 1))
    return [
        "" if n in hidden or _TAG_LINE.fullmatch(line) else line.replace("\xa0", " ") for n, line in enumerate(lines, 1)
    ]


def _sections(blocks: Sequence[SyntaxTreeNode]) -> Iterator[tuple[list[str], list[SyntaxTreeNode]]]:
    titled = sum(block.tag == "h1" for block in blocks) == 1
    above: dict[str, str] = {}
    body: list[SyntaxTreeNode] = []
    for block in blocks:
        if block.type == "heading":
            yield list(above.values()), body
            # A file's one title says nothing about its sections.
            above = {tag: title for tag, title in above.items() if tag < block.tag and not (titled and tag == "h1")}
            above[block.tag], body = plain(_text(block))[:_LONGEST_LEAD_IN], []
        else:
            body.append(block)
    yield list(above.values()), body


def _rules_in(blocks: Sequence[SyntaxTreeNode], context: list[str], bullet: bool = False) -> Iterator[_Found]:
    lead_in: list[str] = []
    for index, block in enumerate(blocks):
        if block.type in _LISTS:
            for item in block.children:
                yield from _rules_of_item(item, context + lead_in)
        elif block.type == "blockquote":
            yield from _rules_in(block.children, context)
        elif block.type == "paragraph":
            text = _text(block)
            before, _, last = plain(text).rpartition(". ")
            heads_list = index + 1 < len(blocks) and blocks[index + 1].type in _LISTS
            listed = bullet and index == 0
            leads = last.endswith((":", "：")) or is_label(text) or (heads_list and not listed and is_caption(text))
            lead_in = [last.rstrip(":： ")[-_LONGEST_LEAD_IN:]] if leads or listed else []
            if leads and not instructs(before if heads_list else text, firmly=True):
                continue
            if is_rule(text, context, listed) and (listed or len(text) <= _LONGEST_PARAGRAPH):
                yield _found(block, as_meant(text, context) if listed else text, context)


def _rules_of_item(item: SyntaxTreeNode, context: list[str]) -> Iterator[_Found]:
    if any(child.type in _LISTS for child in item.children):
        yield from _rules_in(item.children, context, bullet=True)
        return
    text = " ".join(_text(child) for child in item.children if child.type == "paragraph")
    if is_rule(text, context, listed=True):
        yield _found(item, as_meant(text, context), context)


def _found(node: SyntaxTreeNode, text: str, context: list[str]) -> _Found:
    first, last = node.map or (0, 0)
    return _Found(first + 1, last, text, HEADING_SEPARATOR.join(context))


def _text(node: SyntaxTreeNode) -> str:
    joined = " ".join(line.strip() for line in node.children[0].content.split("\n"))
    return re.sub(r"^\[(?:[ xX]|![A-Z]+)\]\s+", "", _CODE_OR_COMMENT.sub(r"\1", joined)).strip()
