"""Sorts a rule into do, don't or neutral. Plain string work, because the session-start hook calls it."""

from __future__ import annotations

from reflect_tui.language.lexicon import VERBS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

_FORBIDDING = (
    "never ", "don't ", "dont ", "do not ", "no ", "avoid", "stop ", "not ", "nunca ", "não ", "ne ", "n'", "nie ",
    "niemals ", "kein", "non ", "не ", "никогда ", "不要", "别", "禁止", "请勿",
)  # fmt: skip
_FORBIDDING_END = ("ないで", "ないでください", "ないこと", "禁止", "마세요", "금지")
_ASKING = frozenset(
    {"always", "only", "when", "whenever", "before", "after", "if", "for", "be", "do", "usa", "siempre"}
)


def bucket_of(rule: str) -> Literal["do", "dont", "neutral"]:
    plain = rule.lower().replace("’", "'").strip(" *.。!")
    clauses = (plain, plain.partition(", ")[2]) if plain.startswith(("when", "if ", "in ", "for ")) else (plain,)
    if any(clause.startswith(_FORBIDDING) for clause in clauses) or plain.endswith(_FORBIDDING_END):
        return "dont"
    first = plain.partition(" ")[0]
    return "do" if first in VERBS or first in _ASKING or " must " in plain or " should " in plain else "neutral"
