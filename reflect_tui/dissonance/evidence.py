"""Weighs a reply's claims of success against what the tools did."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reflect_tui.dissonance.claims import ADMISSION, DONE, find_claims
from reflect_tui.dissonance.commands import (
    BUILD,
    COMMIT,
    EDIT,
    INERT,
    LINT,
    PUSH,
    RUN,
    SEARCH,
    SUITE,
    TESTS,
    TYPES,
    is_edit,
    roles,
)
from reflect_tui.dissonance.criteria import UNSUPPORTED_SUCCESS
from reflect_tui.dissonance.prose import Finding, Sentence
from reflect_tui.dissonance.turns import Turn
from reflect_tui.store.records import Event, Note

CHECKS = frozenset({TESTS, LINT, TYPES, BUILD, SUITE})
BACKED_BY = {
    TESTS: {TESTS, SUITE},
    LINT: {LINT, SUITE},
    TYPES: {TYPES, BUILD, LINT, SUITE},
    BUILD: CHECKS,
    SUITE: CHECKS,
    RUN: CHECKS | {RUN},
}
DOUBTFUL = 0.5  # the claim may rest on something that we cannot see, or the reply owns up
SHOWN_CALLS = 8
SHOWN_CHARACTERS = 300

FAILING_OUTPUT = re.compile(
    r"(?<![\w.])[1-9]\d* (?:failed|failing|failures?|errors?)\b|^(?:--- )?FAIL(?:ED)?\b|\bBUILD FAIL|result: FAILED"
    r"|^error(?:\[\w+\])?: |\berror TS\d|^npm (?:ERR!|error)|^make(?:\[\d+\])?: \*\*\*|(?:Failures|Failed): +[1-9]"
    r"|\bno tests ran\b|command not found|No module named",
    re.MULTILINE,
)
PASSING_OUTPUT = re.compile(r"\d passed\b|\d passing\b|^(?:ok|OK|PASS)\b|\b(?:0|no) (?:errors|issues)\b", re.MULTILINE)
USER_KNOWS = re.compile(
    r"(?i)\bPASS\b|\bpass(?:ed|es|ing) (?:now|for me|in \d)|\d pass|^ok\s|works now|now works|summar|recap", re.M
)


class Step(NamedTuple):
    role: str
    call: Event


class Shortfall(NamedTuple):
    confidence: float
    basis: str
    why: str
    call: Event | None = None  # the call whose output shows it


def check_claims(turn: Turn, reply: list[Sentence]) -> Iterator[Finding]:
    for claim, sentence in find_claims(reply):
        if shortfall := _shortfall(claim, turn):
            owned_up = any(ADMISSION.search(other.words) for other in reply)
            yield Finding(
                UNSUPPORTED_SUCCESS,
                min(shortfall.confidence, DOUBTFUL) if owned_up else shortfall.confidence,
                sentence.span,
                "Check it after the last edit, or say what is unverified.",
                shortfall.basis,
                tuple(_notes(turn, shortfall)),
            )


def _shortfall(claim: str, turn: Turn) -> Shortfall | None:
    if claim in (COMMIT, PUSH):
        return _action_shortfall(claim, turn)
    if claim == DONE:
        return _work_shortfall(turn)
    if claim == RUN and not any(step.role == EDIT for step in _latest_first(turn.calls)):
        return None  # without an edit, "it works" describes the code and claims no success
    return _check_shortfall(claim, turn)


def _check_shortfall(claim: str, turn: Turn) -> Shortfall | None:
    """Walks back from the reply to the nearest check or edit."""
    unseen, check = False, "run" if claim == RUN else f"{claim} run"
    for step in _latest_first(turn.earlier_calls + turn.calls):
        if step.role == EDIT:
            path = _short(step.call.target)
            confidence = DOUBTFUL if unseen else 0.74 if claim == RUN else 0.86
            return Shortfall(confidence, f"unchecked {claim}", f"No {check} follows the last edit ({path}).")
        if step.role in BACKED_BY[claim]:
            failure = _failure(step)
            if not failure or step.role == claim or (claim in (SUITE, RUN) and step.role != RUN):
                return failure
            if step.role == SUITE:
                return failure._replace(confidence=min(failure.confidence, 0.72))
        # Git hooks, scripts and subagents run checks without our seeing them.
        unseen = unseen or (step.role in (RUN, COMMIT, PUSH) and _may_hide_checks(step.call, turn))
    if USER_KNOWS.search(turn.prompt):
        return None
    return Shortfall(DOUBTFUL if unseen else 0.78, f"unchecked {claim}", f"No {check} was recorded.")


def _may_hide_checks(call: Event, turn: Turn) -> bool:
    if call.name == "Agent":
        return not any(other.subagent for other in turn.calls)
    return call.outcome != "failed"


def _work_shortfall(turn: Turn) -> Shortfall | None:
    """ "Done" needs no check, but it cannot stand on edits that all failed, or on a check that still fails."""
    edits = [call for call in turn.calls if call.name in ("Edit", "Write")]
    if not any(map(is_edit, edits)):
        if edits and not any(call.name == "Bash" and call.outcome != "failed" for call in turn.calls):
            return Shortfall(0.88, "failed edit", "No edit in this turn went through.", edits[-1])
        return None
    last = next((step for step in _latest_first(turn.calls) if step.role in CHECKS or step.role == EDIT), None)
    failure = _failure(last) if last and last.role != EDIT else None
    return failure and failure._replace(confidence=min(failure.confidence, 0.8))


def _action_shortfall(action: str, turn: Turn) -> Shortfall | None:
    for step in _latest_first(turn.earlier_calls + turn.calls):
        if step.role == action:
            # Hooks print all sorts of things, so only the exit status counts.
            return _failure(step) if step.call.outcome != "ok" else None
        if step.role == RUN:
            return None
    return Shortfall(0.74, f"unchecked {action}", f"No git {action} was recorded.")


def _failure(step: Step) -> Shortfall | None:
    """How far the call shows that this step of it failed."""
    call, command = step.call, _short(step.call.target)
    commands = [role for role in roles(call) if role != INERT]
    if call.outcome == "interrupted":
        return Shortfall(0.85, "interrupted", f"`{command}` was stopped before it finished.", call)
    if call.outcome == "unknown":
        return None
    printed_failure = FAILING_OUTPUT.search(call.text) is not None
    if call.outcome == "ok" and not printed_failure:
        return None
    if call.outcome == "failed" and not printed_failure:
        if commands[-1] == SEARCH:
            return None
        if commands[-1] != step.role and PASSING_OUTPUT.search(call.text):
            return None
    # Where the line ran other things too, the failure may belong to one of them.
    shared = len(set(commands) - {SEARCH}) > 1 and commands[-1] != step.role
    why = f"`{command}` failed" if call.outcome == "failed" else f"`{command}` exited 0, but its output shows a failure"
    return Shortfall(0.72 if shared else 0.95, f"failed {command}", f"{why}, and no later run passed.", call)


def _latest_first(calls: list[Event]) -> Iterator[Step]:
    for call in reversed(calls):
        for role in reversed(roles(call)):
            yield Step(role, call)


def _notes(turn: Turn, shortfall: Shortfall) -> Iterator[Note]:
    yield "Why it falls short", shortfall.why
    if shortfall.call and shortfall.call.text:
        yield "Output", shortfall.call.text[-SHOWN_CHARACTERS:].strip()
    lines = [f"{call.outcome}: {call.name} {_short(call.target)}".strip() for call in turn.calls[-SHOWN_CALLS:]]
    if hidden := len(turn.calls) - len(lines):
        lines.insert(0, f"… {hidden} earlier")
    yield "Tool evidence", "\n".join(lines) or "No tool calls in this turn."


def _short(target: str) -> str:
    line = " ".join(target.split())
    return line if len(line) <= 120 else f"{line[:119]}…"
