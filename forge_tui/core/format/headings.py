"""The headings that stand for each section, in English and Chinese."""

_SYNONYMS = {
    "Start here": "start|getting started|entry point|entry points|where to start|从这里开始|入口|起点",
    "Reading order": "read next|further reading|阅读顺序",
    "Responsibilities": "responsibility|overview|components|purpose|职责|概述",
    "Boundaries": "boundary|interfaces|边界",
    "Dependencies": "depends on|依赖",
    "Flows": "flow|data flow|流程|数据流",
    "When": "when to use|适用场景|何时使用",
    "Preconditions": "prerequisites|requirements|before you start|前提|前置条件",
    "Steps": "procedure|instructions|how to|mitigation|步骤|操作步骤",
    "Verification": "verify|validation|验证",
    "Symptoms": "symptom|meaning|what happened|现象|症状",
    "Hypotheses": "hypothesis|possible causes|假设",
    "How to verify": "diagnosis|investigation|如何验证|排查",
    "Root cause": "cause|causes|root causes|根因|根本原因",
    "Regression spots": "regressions|回归点",
    "Problem": "context|context and problem statement|problem statement|background|motivation|问题|背景|上下文",
    "Options": "considered options|options considered|alternatives|alternatives considered|alternative approaches"
    "|rejected alternatives|pros and cons of the options|选项|备选方案",
    "Decision": "decisions|decision outcome|solution|proposal|proposed solution|决策|决定",
    "Why": "rationale|reasons|reasoning|decision drivers|理由|原因",
    "Costs": "consequences|trade offs|tradeoffs|drawbacks|代价|后果|结果",
    "Revisit when": "revisit|何时重审|重审条件",
    "Rule": "rules|constraint|constraints|invariant|invariants|规则|约束",
    "Scope": "applies to|范围|适用范围",
    "Basis": "依据",
    "Exceptions": "exception|例外",
}
_SECTION_OF = {word: name for name, words in _SYNONYMS.items() for word in (name.lower(), *words.split("|"))}


def section_name(heading: str) -> str:
    """The section that a heading stands for: "2. Context:" is "Problem". Any other heading gives its own words."""
    words = "".join(c if c.isalnum() else " " for c in heading.lower()).split()
    while len(words) > 1 and words[0].isdigit():
        del words[0]
    key = " ".join(words)
    return _SECTION_OF.get(key, key)
