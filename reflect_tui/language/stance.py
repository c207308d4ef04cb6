"""Reads a rule as the terms that it asks for and the terms that it rules out."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from reflect_tui.language import lexicon

# These rule out what follows them.
_NEGATION = (
    r"\b(?:not|never|no|nor|cannot|(?:do|does|did|should|must|ca|wo|is|are)n'?t|avoid\w*|stop|quit|hate|dislike"
    r"|nunca|jamás|jamais|não|nao|evit[ae]\w*|ne|nicht|nie|niemals|kein\w*|non|mai|niet|nooit|geen"
    r"|не|никогда|нельзя|никаких)\b|\bn'|不要|不用|不能|不准|不许|不是|禁止|避免|请勿|(?<![分特区识类级])[别別]"
)
_CONTRAST = (
    r"\b(?:instead of|rather than|en (?:vez|lugar) de|em vez de|ao invés de|au lieu de|plutôt que|(?:an)?statt"
    r"|invece di|вместо)\b"
)
# These rule out what precedes them.
_NEGATION_AFTER = (
    r"ではなく|じゃなくて?|の代わりに|ないで|ないこと|ない|ません|禁止(?=です|$)|やめて|말고|대신|지 ?마\w*|금지"
    r"|\b(?:is|are) (?:banned|forbidden|prohibited|off limits|not allowed)"
)
NEGATION = re.compile(f"{_NEGATION_AFTER}|{_NEGATION}", re.I)
_IDEOGRAPHS = "\u3400-\u9fff\u30a0-\u30ff"
_TOKEN = re.compile(
    rf"(?P<after>{_NEGATION_AFTER})|(?P<reminder>\b(?:don'?t|do not|never) (?:forget|hesitate)\b)"
    rf"|(?P<negation>{_NEGATION}|{_CONTRAST})|(?P<unless>\b(?:without|unless|until|except|sin|sem|sans|ohne|без)\b)"
    rf"|(?P<pause>[:.!?](?=\s|$)|[,;、。—]|\s-\s|\b(?:but|and(?= (?:always|use)\b))\b)"
    rf"|(?P<word>[-./@]{{0,2}}[a-z0-9_À-ɏЀ-ӿ]+(?:[-./][a-z0-9_]+)*[+#]{{0,2}}|[{_IDEOGRAPHS}]|[^\W\u3040-\u309f]+?\b)",
    re.I,
)
_CJK_FILLER = frozenset("用使请請要的了吧把我们們你都总總是以后後")
_NUMBERS = {
    word: str(n) for n, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2)
}


def _stem(word: str) -> str:
    if not (word.isascii() and word.isalpha()):
        return word
    word = re.sub(r"(?<=\w{3})(?:ing|ed|(?<!s)s)$", "", re.sub(r"ies$", "y", word))
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", word.removesuffix("e") if len(word) > 3 else word)


_SYNONYM = {_stem(word): _stem(line.split()[0]) for line in lexicon.SYNONYMS.splitlines() for word in line.split()}


@lru_cache(maxsize=50_000)
def term(word: str) -> str:
    stem = _stem(_NUMBERS.get(word, word))
    return _SYNONYM.get(stem, stem)


RIVALS = [frozenset(map(term, line.split())) for line in lexicon.RIVALS.strip().splitlines()]
_KNOWN_NAMES = frozenset(map(term, lexicon.PLACES)).union(*RIVALS)


class Stance(NamedTuple):
    wanted: frozenset[str]
    refused: frozenset[str]
    names: frozenset[str]  # tools, paths, identifiers and numbers, on either side
    order: tuple[str, ...]

    @property
    def terms(self) -> frozenset[str]:
        return self.wanted | self.refused


@lru_cache(maxsize=20_000)
def stance(rule: str) -> Stance:
    rule = unicodedata.normalize("NFKC", rule).replace("’", "'")
    rule = re.sub(r"(?i)\b((?:prefer|favou?r)\w* .{1,60}?) (?:over|to) ", r"\1 not ", rule)
    sides: dict[bool, list[str]] = {False: [], True: []}
    order: list[str] = []
    names = set()
    negated, clause_start = False, 0
    for token in _TOKEN.finditer(rule):
        if token.lastgroup == "word":
            word = token[0].casefold()
            quoted = rule[token.start() - 1 : token.start()] == "`"
            if quoted or not (word in lexicon.FILLER or word in _CJK_FILLER):
                order.append(term(word))
                sides[negated].append(order[-1])
                if quoted or order[-1] in _KNOWN_NAMES or _looks_like_name(token[0], order):
                    names.add(order[-1])
        elif token.lastgroup == "after":
            sides[True] += sides[False][clause_start:]
            del sides[False][clause_start:]
        elif token.lastgroup == "pause":
            # "Never mock, stub or patch it" is one list, not a ban followed by a wish.
            negated = negated and token[0] == "," and bool(_LIST_GOES_ON.match(rule, token.end()))
            clause_start = len(sides[False])
        elif token.lastgroup != "reminder":
            negated = token.lastgroup == "negation" or not negated
    return Stance(frozenset(sides[False]), frozenset(sides[True]), frozenset(names), tuple(order))


_LIST_GOES_ON = re.compile(r"(?: (?!use\b)\S+,)* (?:(?!use\b)\S+ )?n?or\b|\s*ever\b")


def _looks_like_name(word: str, order: list[str]) -> bool:
    capitalised = word[0].isupper() and not word.isupper() and len(order) > 1
    return capitalised or bool(re.search(r"[\d_./]|^-|[a-z][A-Z]", f"{word} {order[-1]}"))
