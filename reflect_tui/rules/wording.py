"""Tells an instruction from a label or a description, and restores what a lead-in adds to its bullets."""

import re
from collections.abc import Sequence

_FIRM = re.compile(
    r"\b(?:always|never|must|should|shall|do not|don't|avoid|prefer(?:red)?|instead|rather than|make sure|ensure"
    r"|required|forbidden|prohibited|not allowed|important|please)\b",
    re.I,
)
_IMPERATIVE = re.compile(
    r"(?:^\W{0,6}|[.:;,—–] | - )(?:use|run|add|keep|write|follow|check|read|put|place|create|update|make|call|ask|see"
    r"|commit|push|test|verify|validate|include|import|export|name|document|remove|delete|install|set|treat|let|leave"
    r"|start|stop|wrap|return|throw|handle|log|store|define|declare|format|lint|build|edit|change|pass|mock|reuse"
    r"|favou?r|respond|reply|answer|explain|be|do|only|no|try|remember|stick|limit|split|bump|open|review|fix|work) ",
    re.I,
)
_CONVENTION = re.compile(
    r"\b(?:we (?:use|follow|write|keep)|(?:project|repo|repository|codebase) (?:uses|follows|requires)|needs? to"
    r"|(?:lives?|go|goes|belongs?) (?:in|under|through)|(?:is|are) (?:written|named|generated|managed)|convention)\b",
    re.I,
)
_ENGLISH = re.compile(r"\b(?:the|is|are|an?|and|of|for|to|with|this|that|in|on|by|from|it|as|at|or|via)\b", re.I)
_DESCRIBING = re.compile(
    r"\b(?:overview|architecture|features|structure|layout|components|modules|stack|technologies|dependencies|about"
    r"|contents|changelog|changes|history|roadmap|status|resources|references|links|flow|key files|how it works)\b",
    re.I,
)
_PRESCRIBING = re.compile(r"\b(?:rules?|conventions?|guidelines?|style|standards?|principles?|practices|do)\b", re.I)
_POINTER = re.compile(r"(?:@\S++\s*+)++|(?:\W{0,3}\[[^\]]*+\]\([^)]*+\))++\W*+|<?https?://\S++|\W*+")
_LABEL = re.compile(r"[^\w*]{0,4}(\*\*|__)[^*.!]{1,60}\1[:：]?|[^:：]{1,30}[:：]\W{0,2}")

_NO = r"(?:never|don't|do not|must not|should not|shouldn't|mustn't|avoid|no)"
_NEGATIVE = re.compile(rf"(?:^\W{{0,6}}|[:.] )(?:{_NO}|not)\b", re.I)
_FORBIDDING_LEAD = re.compile(
    rf"(?:^\W*+(?!no\b)|[,:] |\b(?:you|we|agents?|claude|please) ){_NO}\b([^,;.:]{{0,60}})$", re.I
)
_BANNED_LIST = re.compile(
    r"\b(?:don'ts|donts|anti-?patterns?|forbidden|prohibited|banned|disallowed|not allowed|off.limits|to avoid$"
    r"|not to|never do|nunca|jamais|niemals|prohibido|interdit|verboten|нельзя|запрещено)\b"
    r"|^\W*+(?:bad|wrong)\b|^[❌🚫⛔]|禁止|不要|금지",
    re.I,
)
_BOTH_SIDES = re.compile(
    r"\b(?:do'?s?|always|patterns|practices|allowed|good|prefer|required)\s?(?:and|&|/|vs\.?|or)\s?\w", re.I
)
_CONDITION = re.compile(r"\W*+(?:if|when|unless)\b[^,]*$", re.I)
_MISTAKES = re.compile(r"\b(?:mistakes|pitfalls)\b", re.I)
_ASK_FIRST = re.compile(r"\b(?:ask (?:first|before)|requires? (?:approval|confirmation))\b", re.I)
_APPROVING = re.compile(r"^\W*+(?:always|do|good|instead|correct|prefer|use)\b(?! not)|^[✅✓✔]", re.I)


def plain(text: str) -> str:
    """Without emphasis marks and curly apostrophes."""
    return re.sub(r"(`[^`]*+`)|(?<!/)\*\*(?!/)", r"\1", text).replace("’", "'")


def is_label(text: str) -> bool:
    return bool(_LABEL.fullmatch(text))


def is_caption(text: str) -> bool:
    """A bold title with a remark after it, which is no sentence."""
    return text.startswith("**") and not text.endswith((".", "!", "。")) and not instructs(text)


def instructs(text: str, firmly: bool = False) -> bool:
    prose = re.sub(r"`[^`]*+`", "CODE", plain(text))
    return bool(_FIRM.search(prose) or (not firmly and (_IMPERATIVE.search(prose) or _CONVENTION.search(prose))))


def is_rule(text: str, context: Sequence[str], listed: bool) -> bool:
    """A bullet counts unless its section only describes; a paragraph has to instruct."""
    if _POINTER.fullmatch(text):
        return False
    if listed and as_meant(text, context) != text:
        return True
    words = len(text.split())
    if is_label(text) and words < 3:
        return False
    if instructs(text):
        return True
    if _DESCRIBING.search(" ".join(context)) and not _PRESCRIBING.search(context[-1]):
        return False
    if listed:
        return words > 1 or not text.isascii()
    # The cues above are English, so a sentence in another language gets the benefit of the doubt.
    return text.endswith((".", "。", "!")) and (words > 3 or not text.isascii()) and not _ENGLISH.search(text)


def as_meant(text: str, context: Sequence[str]) -> str:
    """Under "Never", "Push to main" becomes "Never: Push to main"."""
    if _NEGATIVE.search(plain(text)) or re.match(r"[✅✓✔]|\W*+(?:always|instead|prefer)\b", text, re.I):
        return text
    if text.startswith(("❌", "🚫", "⛔")) and not (context and _CONDITION.match(context[-1])):
        return f"Avoid: {text[1:].lstrip()}"
    for lead in reversed(context):
        if _BOTH_SIDES.search(lead):
            break
        if _forbids(lead, text) or _ASK_FIRST.search(lead):
            return f"{re.sub(r'^[^A-Za-z`]+', '', lead)}: {text}"
        if _BANNED_LIST.search(lead) or (_MISTAKES.search(lead) and re.match(r"\W*+\w+ing\b", text)):
            return f"Avoid: {text}"
        if _APPROVING.search(lead):
            break
    return text


def _forbids(lead: str, text: str) -> bool:
    """A lead-in that is a whole rule already governs a list of things, but not the advice below it."""
    found = _FORBIDDING_LEAD.search(lead)
    if not found or _CONDITION.match(lead):
        return False
    unfinished = len(found[1].split()) < 2 or re.search(r"\b(?:following|these)\b", found[1], re.I)
    return bool(unfinished) or (len(text.split()) < 6 and not instructs(text))
