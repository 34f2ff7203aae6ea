"""Which role a piece of text plays, and the summary that suits that role."""

import re

from forge_tui.core.format.markdown import mark_code, paragraphs, plain, sections
from forge_tui.core.model.roles import RoleName
from forge_tui.sources.summaries import LIMIT, commands, joined, sentences, titled

# The first row that a heading matches gives its role.
_HEADINGS: dict[RoleName, str] = {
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
_TABLE_HEADER_LINES = 2
_DEMAND = re.compile(
    r"(?i)\b(?:must|never|always|do not|don'?t|shall|should|avoid|prefer|required?|forbidden|not allowed|make sure"
    r"|ensure|does not accept)\b|必须|禁止|不要|不得|务必"
)
_ORDER = re.compile(
    r"(?i)(?:[\w /-]{1,30}: )?(?:use|keep|write|add|follow|put|place|name|treat|no|only|include|implement|handle|define"
    r"|validate|document|return|check|preserve|update|store|configure|group|limit|pass|wrap|import|separate|test)\b"
)


def role_of(title: str, text: str, default: RoleName = "constraint") -> RoleName:
    blocks = [plain(paragraph) for paragraph in paragraphs(text)]
    demands = sum(bool(_DEMAND.search(block) or _ORDER.match(block)) for block in blocks)
    steps = len(commands(text))
    mostly_demands = demands * 2 > len(blocks) and demands > steps
    role = next((role for role, words in _HEADINGS.items() if re.search(words, title, re.IGNORECASE)), None)
    if role and mostly_demands and (role != "diagnosis" or not re.search(r"(?i)trouble|issues|errors|mortem", title)):
        return "constraint"
    # "Testing" with no command in it is about how tests are written.
    if role == "runbook" and not steps and demands and not re.search(r"(?m)^\s*1[.)] ", text):
        return default
    if (
        role == "rationale"
        and (steps or demands)
        and not re.search(r"(?i)\b(?:because|why|chose|so that)\b", title + text)
    ):
        return "runbook" if steps >= demands else "constraint"
    if role == "runbook" and not steps and not blocks and not re.search(r"```(?:sh|bash|shell|console)\n", text):
        return "model"  # An example in code, with nothing to run.
    if role:
        return role
    if steps and steps >= demands:
        return "runbook"
    # A constraint asks a person to confirm it, so text that demands nothing is not made one.
    share = 0.25 if default == "constraint" else 0.5
    return "constraint" if demands and demands >= share * len(blocks) else "model"


def topic_summary(role: RoleName, title: str, text: str) -> str:
    said = list(sentences(text))
    demands = [sentence for sentence in said if _DEMAND.search(sentence) or _ORDER.match(sentence)]
    best = {"runbook": commands(text), "constraint": demands}.get(role)
    entries = best or (said[:1] if said and len(said[0]) > 60 else said) or _labels(text)
    return titled(title, joined(entries[:3], LIMIT - len(title) - 2), lead=True)


def _labels(text: str) -> list[str]:
    """What stands in for sentences: short entries, inner headings, table rows, comments in code, or a short formula."""
    lines = list(mark_code(text.split("\n")))
    code = [line.strip() for line, is_code in lines if is_code and not line.lstrip().startswith(("```", "~~~"))]
    rows = [plain(line).strip("| ").split(" | ")[:2] for line, is_code in lines if line[:1] == "|" and not is_code]
    choices = (
        [plain(paragraph) for paragraph in paragraphs(text)],
        [plain(section.title) for section in sections(text) if section.start > 1],
        [": ".join(row) for row in rows[_TABLE_HEADER_LINES:]],
        [found[1] for line in code if (found := re.match(r'(?:#|//|""") ?(\w[^"]+)', line))],
        code if len(code) <= 3 else [],
    )
    return next(filter(None, choices), [])
