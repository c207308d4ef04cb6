"""Turns a typed sentence into one imperative line. It only drops and swaps set phrases, so the meaning stays."""

import re

from reflect_tui.language.bucket import bucket_of
from reflect_tui.language.lexicon import VERBS

EXPLICIT = re.compile(r"(?<![\w\"'`/])(?:remember|recuerda|lembre|记住|記住)\s?[:：]\s*", re.I)
_SWEARING = re.compile(
    r"\b(?:the (?:fuck|hell)|for (?:the love of god|(?:fuck|god|christ)'?s sake)|(?:mother)?f+u+c?k(?:ing?|en)|f\*+\w*"
    r"|(?:god ?)?damn(?: ?it|ed)?|freaking|bloody|ffs|wt[fh]|omg|jfc|ugh+|you (?:idiot|moron|dummy))\b[,!]*",
    re.I,
)
_STANDING = (
    r"from now on|(?:going|moving) forward|from here on(?: out)?|in (?:the )?future|in general|as a (?:general )?rule"
)
_RULE_FILE = r"@?(?:(?:claude|agents?)\.md|(?:your |the )?(?:memory|rules|instructions|guidelines))"
# Each is tried at the start of the sentence, again and again, and replaced by its right side.
_OPENINGS = [
    (re.compile(rf"(?:{pattern})[\s,.!:;—–，、-]*", re.I), replacement)
    for pattern, replacement in (
        (r"(?:no+|non|nein|não|нет|wrong|stop|wait|again|right|well|look|listen|good|great)(?=\s*[,.!:—–]| - )", ""),
        (r"no(?= (?:no|please|just|always|never|don'?t|do not|we|you|i|use (?!of|for))\b)|いや|違う|不对|请|請", ""),
        (
            r"(?:nope|ok(?:ay)?|yes|yeah?|yep|oh|ah|hm+|u+h+|um+|hey|dude|so|and|but|also|btw|fyi|actually|honestly)\b",
            "",
        ),
        (
            rf"(?:please|pls|plz|por favor|bitte|just|by the way|seriously|{_STANDING}|next time(?=,))\b",
            "",
        ),
        (r"(?:how many times (?:do|must) i (?:have to )?(?:tell you|say (?:it|this)))(?: to\b)?\??", ""),
        (
            r"i(?:'ve| have)? (?:already |just )?(?:told|keep telling|asked) you"
            r"(?: (?:before|already))?(?: (?:to|that)\b)?",
            "",
        ),
        (r"(?:(?:as|like) i said|i (?:think|guess|said|feel like)(?: that)?)\b", ""),
        (r"(?:remember|(?:a )?reminder|note(?=:| that)|important(?=:)|(?:keep|bear) in mind)(?: (?:that|to)\b|\b)", ""),
        (r"(?:don'?t|do not) forget (?:to|that)\b", ""),
        (
            rf"(?:add|put|note|save|write|record|update|extend)\b.{{0,25}}{_RULE_FILE}"
            r"(?:.{0,20}? that\b|:| to say\b)",
            "",
        ),
        (r"(?:make sure|be sure|ensure) (?:to|(?:that )?(?:you|we)(?= (?!are\b|have\b|can\b)))\b", ""),
        (
            r"(?:you|we) (?:should|must) ?(?:not|n'?t)(?! (?:have|be)\b)|i (?:don'?t|do not) want (?:you|us) to\b",
            "Do not ",
        ),
        (r"let'?s not\b|not to\b|it'?s better not to\b", "Do not "),
        (r"i never want (?:you|us) to\b", "Never "),
        (r"(?:you|we) (?:really )?(?:should|must|need to|have to)(?! (?:not |never |always )?(?:have|be)\b)\b", ""),
        (r"i(?: want| need|'d like| would like)(?: (?:you|us) to| to(?= (?:avoid|keep|use)\b))\b", ""),
        (r"(?:can|could|would) (?:you|we)\b(?!')|let'?s\b", ""),
        (r"i(?:'d| would)? (?:really |much )?prefer(?! (?:it|if|that|you|we)\b)\b", "Prefer "),
        (r"we(?= (?:always |never |only )?use\b)", ""),
        (r"dont\b", "Don't "),
    )
]
_CLOSING = re.compile(
    rf"(?:[\s,;!?.。！？]|:-?[)D]|[\U0001f300-\U0001faff]"
    rf"|\b(?:please|pls|thanks?(?: you)?|thx|{_STANDING})|, ok(?:ay)?)+$",
    re.I,
)
_CLAUSE = re.compile(
    rf"(?:[,;]|\s[-—–]|,? (?:and|but)(?= )) (?:(?:and|but|also|oh|btw|please|remember(?: to)?|just),? )*"
    rf"(?=(?:{_STANDING}|ensure you|make sure you)\b|(?:always|never|don'?t ever|do not ever) (\w+) \S)",
    re.I,
)
_REASON = re.compile(
    r"(?:,? (?:because|since|cause)|(?:,| [-—–]) (?:we|i|it|it'?s|that'?s|they|they're|this|you))\b"
    r"(?!.*\b(?:use|prefer|instead|should|must|never|always|only|unless|except|but|if|mean|want)\b)",
    re.I,
)
_CONDITION = r"(?:when|whenever|if|before|after|for|in|on|unless|while|every|each)\b"
_PART_OF_THE_RULE = re.compile(rf"{_CONDITION}|.*\b(?:use|prefer|always|never|not|no|don'?t)\b", re.I)
_TOOLS = ("npm", "pnpm", "yarn", "uv", "pip", "git", "gh", "pytest", "npx", "ruff", "rg", "bun")
_LONGEST = 1000


def as_instruction(sentence: str) -> str:
    """Empty if nothing is left."""
    text = " ".join(_SWEARING.sub(" ", sentence[:_LONGEST].replace("’", "'")).split())
    if text.isupper() and " " in text:
        text = text.lower()
    text = _without_reason(_without_openings(_without_task(_without_openings(text))))
    closing = _CLOSING.search(text[-60:])
    asks = "?" in (closing[0] if closing else "") and re.match(r"(?i)(?:why|what|how|is|are|does|did|should)\b", text)
    text = text.removesuffix(closing[0]) if closing and not text.endswith(" .") else text
    if not re.search(r"\w", text):
        return ""
    text = _capitalised(text)
    if asks or text.endswith((".", ":")):
        return text + "?" * bool(asks)
    return text + ("。" if re.search(r"[\u3040-\u9fff]", text) else ".")


def _capitalised(text: str) -> str:
    """A tool's name or an identifier keeps its spelling."""
    word = re.match(r"[^\W\d_]+(?:'\w+)?(?=[ ,]|$)", text)
    if not word or word[0] in _TOOLS or re.search(r"[\u3040-\u9fff]|[a-z][A-Z]", word[0]):
        return text
    return (word[0].capitalize() if word[0] in ("NEVER", "ALWAYS") else text[0].upper() + word[0][1:]) + text[
        word.end() :
    ]


def _without_openings(text: str) -> str:
    text, previous = re.sub(r"^(?:[,.!:;-]* +)+", "", text), ""
    while text != previous:
        previous = text
        for pattern, replacement in _OPENINGS:
            if found := pattern.match(text):
                rest = text[found.end() :]
                kept = re.search(r"(?<=\s)[.-]+$", found[0])  # the start of `.env` or `--force`
                text = replacement + (kept[0] if kept and rest[:1].isalnum() else "") + rest
    return text


def _without_task(text: str) -> str:
    """Drops the task in "fix the test, and always run the linter", but not a condition or another rule."""
    for clause in _CLAUSE.finditer(text):
        if (clause[1] is None or clause[1].lower() in VERBS) and not _PART_OF_THE_RULE.match(text[: clause.start()]):
            rest = text[clause.end() :]
            stands_alone = len(_without_openings(rest).split()) > 1 and not re.search(r"\b(?:it|them|there)\b", rest)
            return rest if stands_alone else text
    return text


def _without_reason(text: str) -> str:
    """Drops the story in "no mocks, they burned us", where what precedes it is a whole instruction."""
    reason = _REASON.search(text)
    head = text[: reason.start()] if reason else text
    is_whole = len(head.split()) > 2 and bucket_of(head) != "neutral" and not re.match(_CONDITION, head, re.I)
    return head if is_whole and not re.search(r"(?i)\b(?:just|only|it|this|that)$", head) else text
