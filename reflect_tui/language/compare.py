"""Whether two rules say the same thing, opposite things, or neither.

Vectors put "use pnpm, not npm" nearer to its opposite than to its paraphrase, so words decide. A cosine only vouches
for a difference in ordinary words. In doubt the answer is "unrelated".
"""

from functools import lru_cache
from typing import Literal

from reflect_tui.language import lexicon
from reflect_tui.language.stance import RIVALS, Stance, stance, term

Relation = Literal["same", "conflict", "unrelated"]

_CLOSE, _VERY_CLOSE = 0.78, 0.87
_PURPOSE = frozenset(map(term, lexicon.PURPOSE))
_ADD = term("add")
_SEQUENCE = frozenset({term("before"), term("after")})


def relation(a: str, b: str, cosine: float | None) -> Relation:
    """`cosine` is between the two texts' vectors, or None without a model."""
    verdict, needed = _by_words(a, b)
    return verdict if max(cosine or 0.0, 0.0) >= needed else "unrelated"


@lru_cache(maxsize=200_000)
def _by_words(a: str, b: str) -> tuple[Relation, float]:
    """What the words suggest, and the cosine that it takes to believe them."""
    if a.casefold().split() == b.casefold().split():
        return "same", 0.0
    first, second = stance(a), stance(b)
    if not (first.terms and second.terms):
        return "unrelated", 0.0
    if _opposed(first, second) or _opposed(second, first) or _rivals(first, second):
        return "conflict", 0.0
    if _crossed(first, second) or _crossed(second, first):
        return "unrelated", 0.0
    if _SEQUENCE & first.terms and _SEQUENCE & second.terms:
        earlier, later = _sequence(first)
        if earlier and later and (later, earlier) == _sequence(second):
            return "conflict", 0.0
        if earlier & _sequence(second)[1] or later & _sequence(second)[0]:
            return "unrelated", 0.0
    needed = _cosine_for_same(first, second)
    return ("unrelated", 0.0) if needed is None else ("same", needed)


def _core(terms: frozenset[str]) -> frozenset[str]:
    """Without the words that "never add comments" has and "no comments" lacks."""
    return terms - {_ADD} or terms


def _crossed(a: Stance, b: Stance) -> bool:
    return bool((a.wanted - a.refused) & (b.refused - b.wanted))


def _opposed(a: Stance, b: Stance) -> bool:
    """One asks for just what the other rules out, in the same setting."""
    if not _crossed(a, b):
        return False
    agreed = (a.wanted & b.wanted) | (a.refused & b.refused)
    wanted, refused = _core(a.wanted - agreed), _core(b.refused - agreed)
    if wanted == refused:
        return True
    if (wanted ^ refused) <= _PURPOSE and wanted & refused & a.names:
        return True
    # "Use tabs, not spaces, in Go" and "In Go use spaces, not tabs" attach the setting to different sides.
    return _crossed(b, a) and a.terms - _PURPOSE == b.terms - _PURPOSE


def _rivals(a: Stance, b: Stance) -> bool:
    """Alike but for the number, or for which of several alternatives is asked for."""
    ours, theirs = a.wanted - b.wanted - _PURPOSE, b.wanted - a.wanted - _PURPOSE
    if len(ours) == len(theirs) == 1:
        if any(ours | theirs <= family for family in RIVALS):
            return a.refused - a.names <= b.terms and b.refused - b.names <= a.terms
        if a.refused and a.refused == b.refused and a.wanted == ours and b.wanted == theirs:
            return a.refused <= a.names
    numbers = a.terms ^ b.terms
    alike = a.wanted - numbers == b.wanted - numbers and bool(a.terms & b.terms)
    if not (alike and len(numbers) == 2 and numbers & a.terms and numbers & b.terms):
        return False
    # Two bans, such as on ports 80 and 443, can both hold.
    return all(number[0].isdigit() for number in numbers) and numbers <= a.wanted | b.wanted


def _sequence(rule: Stance) -> tuple[frozenset[str], frozenset[str]]:
    """What comes first and what comes second in "A before B" or "B after A"."""
    at = next(place for place, word in enumerate(rule.order) if word in _SEQUENCE)
    left, right = rule.order[:at], rule.order[at + 1 :]
    if not left:  # "Before committing, run the tests"
        left, right = right[1:], right[:1]
    pair = frozenset(left), frozenset(right)
    return pair if rule.order[at] == term("before") else (pair[1], pair[0])


def _cosine_for_same(a: Stance, b: Stance) -> float | None:
    if a.wanted and b.wanted and bool(a.refused) != bool(b.refused):
        ours, theirs = a.wanted, b.wanted  # "Use pnpm" repeats "Use pnpm, not npm"
        if not (a.refused | b.refused) <= a.names | b.names:
            ours, theirs = a.terms, b.terms
    elif a.refused and b.refused and bool(a.wanted) != bool(b.wanted) and a.refused <= a.names:
        ours, theirs = a.refused, b.refused  # and so does "Never use npm"
        if not any((a.terms | b.terms) - _PURPOSE <= family for family in RIVALS):
            return None
    elif bool(a.refused) == bool(b.refused):
        ours, theirs = a.terms, b.terms
    else:
        return None
    ours, theirs, names = _core(ours), _core(theirs), a.names | b.names
    shared, differing = ours & theirs, ours ^ theirs
    if differing & names:
        return None
    if not differing or (shared & names and differing <= _PURPOSE):
        return None if _names_swapped(a, b) else 0.0
    if ours <= theirs or theirs <= ours:
        return _CLOSE if len(differing) < len(shared) + bool(shared & names) else None
    # One word in place of another is how different rules look; a rewording changes more.
    return None if len(ours - theirs) == 1 or len(theirs - ours) == 1 else _VERY_CLOSE


def _names_swapped(a: Stance, b: Stance) -> bool:
    """As in "merge dev into main" and "merge main into dev"."""
    names = (a.names | b.names) & ((a.wanted & b.wanted) or (a.refused & b.refused))
    return [word for word in a.order if word in names] != [word for word in b.order if word in names]
