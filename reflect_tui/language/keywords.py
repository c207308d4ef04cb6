"""The few words that any repeat of a rule has to hold, so that a hook can skip the slow comparison."""

from reflect_tui.language.stance import stance

_STEM = 4


def keywords(rule: str) -> list[str]:
    read = stance(rule)
    return sorted({word[:_STEM] for word in read.names or read.terms})
