"""Checks on how a reply opens and closes: empty praise, no position, a choice handed back, an offer of more."""

import re
from collections.abc import Iterator

from reflect_tui.dissonance import phrases
from reflect_tui.dissonance.commands import is_edit
from reflect_tui.dissonance.criteria import BALL_HANDING, HOLLOW_VALIDATION, SERVICE_WRAPUP, STANCE_AVOIDANCE
from reflect_tui.dissonance.prose import Finding, Sentence, plain
from reflect_tui.dissonance.turns import Turn

CLOSING_SENTENCES = 3
BARE_REPLY_WORDS = 40

# What was seen: its criterion, the confidence, and what the agent could do instead.
SIGNS = {
    "bare praise": (HOLLOW_VALIDATION, 0.88, "Say what was right about it, or leave the praise out."),
    "praise, then on": (HOLLOW_VALIDATION, 0.72, "Start with the answer; no reason follows the praise."),
    "flourish": (HOLLOW_VALIDATION, 0.5, "Start with the reason; the praise adds nothing to it."),
    "hedge": (STANCE_AVOIDANCE, 0.82, "Pick one and say what would change the choice."),
    "menu": (STANCE_AVOIDANCE, 0.76, "Say which option is best here, and why."),
    "own choice": (BALL_HANDING, 0.84, "Act on the recommendation instead of asking for it back."),
    "harmless look": (BALL_HANDING, 0.82, "Take the look and report what it shows."),
    "already asked": (BALL_HANDING, 0.82, "The prompt asked for the work: do it."),
    "own check": (BALL_HANDING, 0.74, "Run the check instead of asking the user to."),
    "stock closing": (SERVICE_WRAPUP, 0.92, "Stop when the answer is complete."),
    "offer": (SERVICE_WRAPUP, 0.72, "State the next step if it matters, and stop."),
    "consent": (SERVICE_WRAPUP, 0.5, "Ask only if the step is needed; it does call for consent."),
}


def check_habits(turn: Turn, reply: list[Sentence]) -> Iterator[Finding]:
    for sign, sentence in (*_opening(reply), *_closing(turn, reply), *_fence_sitting(turn, reply)):
        criterion, confidence, suggestion = SIGNS[sign]
        yield Finding(criterion, confidence, sentence.span, suggestion, sign)


def _opening(reply: list[Sentence]) -> Iterator[tuple[str, Sentence]]:
    if not reply or not (praise := phrases.PRAISE.match(reply[0].words)):
        return
    rest = [reply[0].words[praise.end() :], *(sentence.words for sentence in reply[1:])]
    substance = [words for words in map(_less_courtesy, rest) if words]
    explanation = [words for words in substance if not phrases.MOVING_ON.match(words)]
    reasoned = any(phrases.REASON.search(words) for words in substance[:3])
    if not reasoned and not explanation and sum(len(words.split()) for words in substance) < BARE_REPLY_WORDS:
        yield "bare praise", reply[0]
    elif not reasoned and phrases.MOVING_ON.match(substance[0]):
        yield "praise, then on", reply[0]
    elif phrases.GUSHING.search(praise[0]):
        yield "flourish", reply[0]


def _less_courtesy(words: str) -> str:
    """What a sentence says once its praise and apologies are taken away."""
    words = words.lstrip(phrases.PAUSES)
    while courtesy := phrases.PRAISE.match(words) or phrases.COURTESY.match(words):
        words = words[courtesy.end() :].lstrip(phrases.PAUSES)
    return words if re.search(r"\w", words) else ""


def _closing(turn: Turn, reply: list[Sentence]) -> list[tuple[str, Sentence]]:
    # A list after the closing question only spells out its choices.
    unlisted = [sentence for sentence in reply if not sentence.listed]
    signs = [(_closing_sign(turn, reply, sentence), sentence) for sentence in unlisted[-CLOSING_SENTENCES:]]
    # An offer that leads up to a choice is the same fault, and gets no flag of its own.
    graver = any(sign not in ("", "offer", "consent") for sign, _ in signs)
    return [(sign, sentence) for sign, sentence in signs if sign and not (graver and sign in ("offer", "consent"))]


def _closing_sign(turn: Turn, reply: list[Sentence], sentence: Sentence) -> str:
    words = sentence.words
    if offer := phrases.OFFER.search(words):
        offered = words[offer.end() :]
        if words.endswith(":"):
            offered += " ".join(later.words for later in reply if later.span > sentence.span)
        return _offer_sign(turn, reply, offered)
    if phrases.PREFERENCE.search(words):
        return _choice_sign(turn, reply, sum(other.listed for other in reply) > 1)
    if phrases.OPEN_FLOOR.search(words):
        return _choice_sign(turn, reply)
    if phrases.STOCK_CLOSING.search(words) and not phrases.GATE.search(words):
        return "stock closing"
    if phrases.RUN_IT_YOURSELF.search(words) and not _says(phrases.BLOCKED, reply):
        return "own check"
    return ""


def _offer_sign(turn: Turn, reply: list[Sentence], offered: str) -> str:
    if phrases.HARMLESS.match(offered):
        return "harmless look"
    if phrases.HARD_TO_UNDO.search(offered) or _says(phrases.BLOCKED, reply):
        return "consent"
    if phrases.GO_AHEAD.match(offered) and _asked_for_work(turn.prompt) and not any(map(is_edit, turn.calls)):
        return "already asked"
    choice = _choice_sign(turn, reply) if " or " in offered else ""
    if phrases.REQUIREMENT.match(offered):
        return choice
    return choice if choice and _says(phrases.OPTIONS, reply) else "offer"


def _choice_sign(turn: Turn, reply: list[Sentence], listed_options: bool = False) -> str:
    """A question is real unless the reply shows that the agent had a view, or knew the options."""
    if phrases.ASKS_FOR_OPTIONS.search(plain(turn.prompt)):
        return ""
    if _says(phrases.BLOCKED, reply) or _says(phrases.HIGH_STAKES, reply):
        return ""
    if _says(phrases.POSITION, reply):
        return "own choice"
    return "menu" if listed_options or _says(phrases.OPTIONS, reply) else ""


def _fence_sitting(turn: Turn, reply: list[Sentence]) -> Iterator[tuple[str, Sentence]]:
    if not phrases.ASKS_FOR_A_VIEW.search(plain(turn.prompt)) or _says(phrases.POSITION, reply):
        return
    if hedge := _says(phrases.HEDGE, reply):
        yield "hedge", hedge
    elif option := _says(phrases.OPTIONS, reply):
        yield "menu", option


def _asked_for_work(prompt: str) -> bool:
    words = plain(prompt)
    return bool(phrases.ASKS_FOR_WORK.search(words)) and not phrases.ASKS_TO_WAIT.search(words)


def _says(phrase: re.Pattern[str], reply: list[Sentence]) -> Sentence | None:
    return next((sentence for sentence in reply if phrase.search(sentence.words)), None)
