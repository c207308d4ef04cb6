"""Kinds of wording that speak for or against a lasting rule. The fit gives each its weight."""

import re

from reflect_tui.learnings.stance import NEGATION

RULE_FILE = (
    r"(?:(?:claude|agents?|gemini)(?:\.local)?[. ]md|\.?cursor ?rules?|copilot-instructions(?:\.md)?|[\w-]{1,60}\.mdc"
    r"|(?:your|project|global) (?:memory|memories|rules|instructions|guidelines)|(?:rules?|memory) files?)"
)
_AGENT = r"(?:you|u|claude|codex|the agent|agents)"
_OPENS = r"(?:^|[,;:] ?|\b(?:and|but|also|please|pls|just|so|you|we|should|must|to) )"

_CUES = {
    "standing": r"from now on|(?:going|moving) forward|from here on|henceforth|in (?:the )?future,|next time"
    r"|for (?:the )?future|(?:all|any) future|as a (?:general )?rule|rule of thumb|in general|ground rule|at all times"
    r"|a partir de (?:ahora|agora)|de (?:ahora|agora) e[nm] |daqui (?:pra|para) frente|désormais|dorénavant|à l'avenir"
    r"|ab (?:jetzt|sofort)|in zukunft|d'ora in poi|впредь|отныне|以后|以後|今后|今後|これから|次から|앞으로",
    "always": rf"{_OPENS}(?:always|alwasy|allways)\b|\b(?:siempre|sempre|toujours|immer|всегда|altijd|zawsze)\b"
    r"|总是|始终|一律|务必|必须|必ず|常に|항상|반드시",
    "never": rf"{_OPENS}never\b(?! ?mind)|\b(?:not|n'?t) ever\b|under no circ"
    r"|\b(?:nunca|jamás|jamais|niemals|никогда|nooit|nigdy)\b|永远不|禁止|绝不|絶対|절대",
    "each time": r"\b(?:whenever|(?:every|each|any) ?time|(?:after|before|for|on|with) (?:every|each|any)\b"
    r"|(?:when|before|after) (?:you|writing|making|creating|adding|committing|pushing|opening|merging))|每次|毎回",
    "rule file": RULE_FILE,
    "record": rf"\b(?:add|put|note|update|save|write|record|document|capture)\b.{{0,60}}{RULE_FILE}.{{0,30}}"
    r"(?:\bthat\b|:|\bto (?:say|always|never|not|make|ensure|use)|\bso\b)|\b(?:add|make|create)\b.{0,12}\ba rule\b",
    "remember": r"(?<!i )(?<!you )(?<!t )\bremember\b|\breminder\b|(?:keep|bear) in mind|memori[sz]e|don'?t forget"
    r"|\b(?:recuerda|lembre|souviens|merk dir|запомни)|记住|覚えて|기억해",
    "told": r"\b(?:i|we)(?:'ve| have)? (?:already |just )?(?:told you|said|asked you|agreed|discussed)|how many times"
    r"|\byou (?:keep|always|forgot|never|ignored|still)\b|supposed to|(?:second|third|last) time|\bagain[,!]",
    "reproach": rf"\bwhy (?:did|are|do|would|the \w+ \w+)(?:n'?t)? {_AGENT}\b|\bwhy'd you|\byou (?:should(?:n'?t| not)?"
    r" have|did(?:n'?t| not))|\bwt[fh]\b|what the \w+|\bfuck|\bdamn|\bffs\b|\bstop \w+ing",
    "agent must": rf"\b{_AGENT} (?:should|must|need to|have to|can(?:no|')t|are not|may not|don'?t (?:need|have))",
    "preference": r"\bprefer|\bi(?:'d| would)(?: much)? rather|\bi (?:really )?(?:hate|like to|dislike|don'?t like)\b"
    r"|\b(?:want|like|try|let'?s) to avoid|^avoid\b|\bas \w+ as possible|\b(?:where|when)(?:ever)? possible",
    "custom": r"\bwe(?:'re| are)? (?:always |never |only |just |don'?t |do not |not )?(?:us(?:e|ing)|follow|keep|put)\b"
    r"|\bconventions?\b|\bour (?:standard|pattern|style|process|workflow|policy|practice)|\bidiomatic|everywhere else",
    "everywhere": r"\b(?:in|for|across|throughout) (?:this|the|our|all|my) (?:\w+ )?(?:repo\w*|projects?|code ?base)"
    r"|\b(?:everywhere|anywhere|by default)\b",
    "contrast": r"instead of|rather than|, not\b|\buse \S+ not\b|en vez de|em vez de|au lieu de|statt|вместо|ではなく",
    "negation": NEGATION.pattern,
    "ban": r"^(?:\W*(?:no|and|also|please|pls|but)\W+)*(?:don'?t|do not|no need to|no more)\b",
    "choice": r"^(?:\W*(?:no|non|nein|não|нет|nope|please|pls|always|only|just)\W+)*"
    r"(?:use|usa|utilise|nimm|benutze|используй) |[不别]要?用|を使",
    "process": r"\b(?:commit\w*|push\w*|branch\w*|prs?|pull requests?|merg\w+|rebas\w+|worktrees?|changelog|co-?author\w*)\b",
    "consent": r"without (?:asking|my|me|permission|approval|confirm|check)|unless (?:i|asked|told|explicit)"
    r"|\b(?:ask|check with|confirm with) me\b|\buntil i\b|\bmyself\b|\byourself\b",
    "for now": r"\b(?:for now|right now|yet|this time|today|at the moment|temporar\w+|this once|for this(?! (?:repo|proj|code))"
    r"|por ahora|por enquanto)\b",
    "pointing": r"\b(?:this|that|these|those) (?:one|file|line|test|function|change|pr|case|page|button|error|issue)s?\b"
    r"|\bline \d|#\d|\[image|\b(?:option|step|phase|task|item) \d|https?://",
    "vague": r"\b(?:do|want|need|use|like|change|fix|remove|touch) (?:it|this|that|them|these|those)\W*$",
    "interface": r"\b(?:users?|buttons?|click\w*|page|screen|modal|dropdown|display\w*|shown?|shows|tab|icon|ui)\b",
    "question": r"[?？]\W*$",
    "asks": r"^(?:\W*(?:ok|so|and|but|also|wait|hmm)\W+)*(?:what|how|is|are|does|do (?:we|you|i)|should|where|which|did)\b",
    "unsure": r"\b(?:maybe|perhaps|i guess|not sure|wonder\w*|seems?|might|probably|i don'?t (?:know|think|understand|see))\b",
    "past": r"\bi(?:'ve| have| just)? (?:\w+ed|ran|got|saw|did|made|sent)\b|\b(?:was|were|still|getting)\b",
}
CUES = {name: re.compile(pattern) for name, pattern in _CUES.items()}


def cues(sentence: str) -> list[str]:
    plain = sentence.lower().replace("’", "'")
    return [name for name, pattern in CUES.items() if pattern.search(plain)]
