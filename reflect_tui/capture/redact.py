"""Masks secrets and `<private>` spans. Every text that is stored passes through `redact`."""

from __future__ import annotations

import re

MASK = "[REDACTED]"
PRIVATE = "[PRIVATE]"

_SECRET_NAME = r"(?:passw(?:or)?d|passphrase|secret|token|credentials?|[_.-](?:key|pass|pwd|pat)|(?:api|access)key)"
_SECRET_NAME_CLUES = ("pass", "secret", "token", "credential", "key", "pwd", "_pat")
_QUOTED = r"""\\?"[^"\n]{3,200}"|'[^'\n]{3,200}'"""
_NOT_A_WORD = r"(?=[^\s\"'`]{0,200}[0-9!@#%^*+])"

# Compiling a pattern costs a hook more than all else, so each runs only where one of its clues occurs.
# Group 1 is kept and the rest of the match is masked.
_PATTERNS: tuple[tuple[tuple[str, ...], str], ...] = (
    (("private key",), r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END [A-Z ]{0,40}-----|\Z)"),
    (("sk-", "k_live_", "k_test_", "whsec_"), r"()\b(?:sk-(?=[\w-]*[0-9A-Z])|[sr]k_(?:live|test)_|whsec_)[\w-]{16,}"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"()\b(?:gh[pousr]_|github_pat_)\w{16,}"),
    (("glpat-", "xox", "xapp-", "pypi-age"), r"()\b(?:glpat-|xox[a-z]-|xapp-|pypi-AgE)[\w-]{10,}"),
    (("hf_", "npm_", "gsk_", "sbp_", "xai-", "_v1_"), r"()\b(?:hf_|npm_|gsk_|sbp_|xai-|do[opr]_v1_)[A-Za-z0-9]{24,}"),
    (("akia", "asia"), r"()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (("aiza", "ya29.", "sg."), r"()\b(?:AIza|ya29\.|SG\.(?=[\w-]{20}))[\w.-]{30,}"),
    (("eyj",), r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"),
    (("hooks.slack.com", "/api/webhooks/"), r"(hooks\.slack\.com/\w+/|/api/webhooks/)[\w/-]{16,}"),
    (("://",), r"(://[^\s:/@]{0,100}:)(?!\d+/)[^\s/]{1,200}(?=@)"),
    (("://",), r"(://)[\w-]{20,200}(?=@)"),
    (
        ("key=", "sig=", "signature=", "auth=", "code="),
        r"(?i)([?&][\w-]{0,20}(?:key|sig|signature|auth|code)=)[\w%+/=.-]{8,}",
    ),
    (("authorization",), r"(?i)(authorization\\?[\"']?\s?[:=]\s?\\?[\"']?(?:bearer|basic|token) )(?!\$)[\w.~+/=-]{6,}"),
    (("bearer ",), rf"(?i)(bearer ){_NOT_A_WORD}[\w.~+/=-]{{12,}}"),
    (("cookie:",), r"(?i)(cookie: ?)[\w.-]{1,100}=[^\n\"']+"),
    (("curl",), r"((?<!\S)(?:-u|--user)[ =]?[\"']?[\w.@-]{1,100}:)(?!\$)[^\s\"']+"),
    (
        ("mysql", "sshpass", " login "),
        r"((?:mysql\w*[^\n|;&]{0,200}? -p|(?:sshpass|\blogin\b[^\n|;&]{0,200}?) -p ?))[^\s$-]\S*",
    ),
    (("--",), r"(--[\w-]{0,20}(?:password|secret|token|api-key) )(?![$<-])(?:" + _QUOTED + r"|\S{6,})"),
    (_SECRET_NAME_CLUES, rf"(?i)({_SECRET_NAME}\\?[\"']? ?(?:=|:|:=|=>) ?)(?![\"']?[$\[])(?:{_QUOTED})"),
    (_SECRET_NAME_CLUES, rf"(?i)({_SECRET_NAME}=)(?![$=<{{\[(])[^\s\"'`&;]{{4,}}"),
    (
        _SECRET_NAME_CLUES,
        rf"(?i)((?:{_SECRET_NAME}|\bkey)(?::| =| is:?)[ \t]{{0,8}}[\"'`]?)(?![$\[]){_NOT_A_WORD}[^\s\"'`]{{6,}}",
    ),
    (("passw",), r"(?im)(passw(?:or)?d(?::| =) ?)(?![$\[]|(?:str|string|none|null|true|false)\b)\S{4,}(?=\r?$)"),
)
_CLUES = tuple({clue: None for clues, _ in _PATTERNS for clue in clues})
_SHORTEST_BARE_KEY = 32


def redact(text: str) -> str:
    lowered = text.lower()
    if "<private" in lowered:
        text = _mask_private_spans(text)
    if found := {clue for clue in _CLUES if clue in lowered}:
        for clues, pattern in _PATTERNS:
            if not found.isdisjoint(clues):
                text = re.sub(pattern, _mask_match, text)
    if len(text) >= _SHORTEST_BARE_KEY and max(map(len, text.split()), default=0) >= _SHORTEST_BARE_KEY:
        text = re.sub(rf"[A-Za-z0-9+/_-]{{{_SHORTEST_BARE_KEY},}}", _mask_if_random, text)
    return text


def _mask_match(match: re.Match[str]) -> str:
    return match[1] + MASK


def _mask_private_spans(text: str) -> str:
    """Spans nest, and an unclosed one runs to the end."""
    kept, depth = [], 0
    for index, part in enumerate(re.split(r"(?i)(</?private\s*>)", text)):
        if index % 2 == 0:
            kept.append("" if depth else part)
        elif part[1] == "/":
            depth = max(0, depth - 1)
        else:
            kept.append("" if depth else PRIVATE)
            depth += 1
    return "".join(kept)


_CHARACTER_KINDS = bytes.maketrans(
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", b"a" * 26 + b"A" * 26 + b"0" * 10
)


def _mask_if_random(match: re.Match[str]) -> str:
    """A key changes between capitals, small letters and digits far more often than a name or a path does."""
    kinds = match[0].encode().translate(_CHARACTER_KINDS)
    if not (b"A" in kinds and b"a" in kinds and b"0" in kinds):
        return match[0]
    changes = sum(map(kinds.count, (b"aA", b"Aa", b"a0", b"0a", b"A0", b"0A")))
    return MASK if changes > 0.42 * len(kinds) else match[0]
