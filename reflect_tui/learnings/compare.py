"""Whether two rules say the same thing, opposite things, or neither.

Vectors put "use pnpm, not npm" nearer to its opposite than to its paraphrase, so words decide: each rule is read as
what it asks for and what it rules out.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Relation = Literal["same", "conflict", "unrelated"]

_WORD = re.compile(r"[a-z0-9_.@/+#-]*[a-z0-9_+#]")


class Stance(NamedTuple):
    wanted: frozenset[str]
    refused: frozenset[str]


@lru_cache(maxsize=20_000)
def stance(rule: str) -> Stance:
    wanted, *refused = re.split(r"\b(?:not|never|don't|avoid|instead of|rather than)\b", rule.casefold())
    filler = {"use", "always", "the", "a", "do", "please"}
    return Stance(*(frozenset(_WORD.findall(part)) - filler for part in (wanted, " ".join(refused))))


def relation(a: str, b: str, cosine: float | None) -> Relation:
    first, second = stance(a), stance(b)
    if first == second and any(first):
        return "same"
    return "conflict" if any(first) and first == second[::-1] else "unrelated"
