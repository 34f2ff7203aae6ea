"""Which role a piece of text plays, and the summary that suits that role."""

import re

from forge_tui.core.markdown import paragraphs, plain
from forge_tui.sources.summaries import LIMIT, commands, joined, sentences, titled

# The first row that a heading matches gives its role.
_HEADINGS = {
    "diagnosis": r"troubleshoot|debugging|known (?:issues|problems)|common (?:errors|issues|problems)|post-?mortem"
    r"|incident|outage|gotchas|故障|排查|复盘",
    "constraint": r"rules?\b|convention|guideline|style|standards?\b|polic(?:y|ies)|principle|must|never|do not|don'?t"
    r"|naming|best practice|anti-?pattern|mistake|pitfall|checklist|invariant|规范|约定|规则|禁止",
    "rationale": r"^why\b|rationale|decisions?\b|trade-?offs?|为什么|决策",
    "navigation": r"(?:project|repo\w*|director\w+|folder|file|code\w*|package) "
    r"(?:structure|layout|map|organi[sz]ation)"
    r"|^(?:layout|structure)$|key (?:files|directories)|important files|where to|start here|references?$|resources$"
    r"|further reading|links|entry points?|onboarding|目录|入口",
    "model": r"architecture|overview|concepts?\b|design$|components|data (?:flow|model)|lifecycle|how .* works?|stack"
    r"|glossary|domain model|^about|架构|概述|概念",
    "runbook": r"\bbuild|\btest(?:s|ing)?\b|releas|deploy|install|set ?up|commands?\b|\brun|workflow|how to|steps|lint"
    r"|quick ?start|getting started|verif|profiling|benchmark|upgrad|构建|测试|发布|部署|安装|命令|步骤",
}
_DEMAND = re.compile(
    r"(?i)\b(?:must|never|always|do not|don'?t|shall|should|avoid|prefer|required?|forbidden|not allowed|make sure"
    r"|ensure|does not accept)\b|必须|禁止|不要|不得|务必"
)
_ORDER = re.compile(
    r"(?i)(?:[\w /-]{1,30}: )?(?:use|keep|write|add|follow|put|place|name|treat|no|only|include|implement|handle|define"
    r"|validate|document|return|check|preserve|update|store|configure|group|limit|pass|wrap|import|separate|test)\b"
)


def role_of(title: str, text: str, default: str = "constraint") -> str:
    blocks = [plain(paragraph) for paragraph in paragraphs(text)]
    demands = sum(bool(_DEMAND.search(block) or _ORDER.match(block)) for block in blocks)
    steps = len(commands(text))
    mostly_demands = demands * 2 > len(blocks) and demands > steps
    role = next((role for role, words in _HEADINGS.items() if re.search(words, title, re.IGNORECASE)), None)
    if role in ("runbook", "model", "navigation") and mostly_demands:
        return "constraint"
    if role:
        return role
    if steps and steps >= demands:
        return "runbook"
    if demands and (mostly_demands or default == "constraint") and demands * 4 >= len(blocks):
        return "constraint"
    return "model" if default == "constraint" and blocks and not demands else default


def topic_summary(role: str, title: str, text: str) -> str:
    room = LIMIT - len(title) - 2
    said = list(sentences(text))
    if role == "runbook" and (steps := commands(text)):
        return titled(title, joined(steps[:3], room), lead=True)
    if role == "constraint":
        demands = [sentence for sentence in said if _DEMAND.search(sentence) or _ORDER.match(sentence)]
        return titled(title, joined((demands or said)[:3], room), lead=True)
    first = said[:1] if said and len(said[0]) > 60 else said[:3]
    return titled(title, joined(first or map(plain, paragraphs(text)), room), lead=True)
