"""The headings that stand for each section, by language."""

from functools import cache

from forge_tui.core.format.text import without_accents

# The sections of the roles have capitals. The others are parts of a record that an import reads.
_ENGLISH = {
    "Start here": "start|getting started|entry point|entry points|where to start",
    "Reading order": "read next|further reading",
    "Responsibilities": "responsibility|overview|components|purpose",
    "Boundaries": "boundary|interfaces",
    "Dependencies": "depends on",
    "Flows": "flow|data flow",
    "When": "when to use",
    "Preconditions": "prerequisites|requirements|before you start",
    "Steps": "procedure|instructions|how to|mitigation",
    "Verification": "verify|validation",
    "Symptoms": "symptom|meaning|what happened",
    "Hypotheses": "hypothesis|possible causes",
    "How to verify": "diagnosis|investigation",
    "Root cause": "cause|causes|root causes",
    "Regression spots": "regressions",
    "Problem": "context|context and problem statement|problem statement|background|motivation",
    "Options": "considered options|options considered|alternatives|alternatives considered|alternative approaches"
    "|rejected alternatives|pros and cons of the options",
    "Decision": "decisions|decision outcome|solution|proposal|proposed solution",
    "Why": "rationale|reasons|reasoning|decision drivers",
    "Costs": "consequences|trade offs|tradeoffs|drawbacks",
    "Revisit when": "revisit",
    "Rule": "rules|constraint|constraints|invariant|invariants",
    "Scope": "applies to",
    "Basis": "basis",
    "Exceptions": "exception",
    "status": "decision status|adr status|current status|status history",
    "date": "decision date",
    "title": "title",
    "summary": "summary",
}
_GERMAN = {
    "Start here": "einstieg|erste schritte",
    "Responsibilities": "verantwortlichkeiten|zuständigkeiten|überblick",
    "Dependencies": "abhängigkeiten",
    "Preconditions": "voraussetzungen",
    "Steps": "schritte|vorgehen|vorgehensweise",
    "Verification": "überprüfung",
    "Symptoms": "symptome|fehlerbild",
    "Root cause": "ursache|ursachen|grundursache",
    "Problem": "kontext|kontext und problemstellung|problemstellung|hintergrund|ausgangslage|fragestellung",
    "Options": "optionen|alternativen|betrachtete alternativen|betrachtete optionen|erwogene alternativen",
    "Decision": "entscheidung|entscheidungen|ergebnis der entscheidung|entscheidungsergebnis|beschluss|lösung",
    "Why": "begründung|gründe|entscheidungstreiber",
    "Costs": "konsequenzen|folgen|auswirkungen|nachteile",
    "Rule": "regel|regeln",
    "Scope": "geltungsbereich",
    "Exceptions": "ausnahmen",
    "status": "zustand|entscheidungsstatus",
    "date": "datum",
    "title": "titel",
    "summary": "zusammenfassung|kurzfassung",
}
_SPANISH = {
    "Start here": "empieza aquí|primeros pasos",
    "Responsibilities": "responsabilidades",
    "Dependencies": "dependencias",
    "Preconditions": "requisitos previos|prerrequisitos",
    "Steps": "pasos|procedimiento",
    "Verification": "verificación",
    "Symptoms": "síntomas",
    "Root cause": "causa|causa raíz",
    "Problem": "contexto|problema|contexto y problema|contexto y planteamiento del problema|antecedentes|motivación",
    "Options": "opciones|opciones consideradas|alternativas|alternativas consideradas|alternativas descartadas",
    "Decision": "decisión tomada|decisiones|resultado de la decisión|solución|propuesta",
    "Why": "justificación|razones|motivo|motivos",
    "Costs": "consecuencias|desventajas",
    "Rule": "regla|reglas",
    "Scope": "alcance",
    "Exceptions": "excepciones",
    "status": "estado|estatus",
    "date": "fecha",
    "title": "título",
    "summary": "resumen",
}
_PORTUGUESE = {
    "Start here": "comece aqui|primeiros passos",
    "Preconditions": "pré requisitos",
    "Steps": "passos|procedimento",
    "Verification": "verificação",
    "Symptoms": "sintomas",
    "Problem": "contexto e problema|contexto e declaração do problema|motivação",
    "Options": "opções|opções consideradas",
    "Decision": "decisão|decisão tomada|decisões|resultado da decisão|solução|proposta",
    "Why": "justificativa|razões",
    "Costs": "consequências|desvantagens",
    "Rule": "regra|regras",
    "Scope": "escopo|âmbito",
    "Exceptions": "exceções",
    "status": "situação",
    "summary": "resumo",
}
_FRENCH = {
    "Start here": "commencer ici|premiers pas",
    "Responsibilities": "responsabilités",
    "Dependencies": "dépendances",
    "Preconditions": "prérequis",
    "Steps": "étapes",
    "Symptoms": "symptômes",
    "Root cause": "cause racine",
    "Problem": "contexte|problème|problématique|contexte et problème|contexte et problématique",
    "Options": "options envisagées|options considérées|alternatives envisagées|alternatives considérées",
    "Decision": "décision prise|décision retenue|résultat de la décision|solution retenue",
    "Why": "raisons",
    "Costs": "inconvénients",
    "Rule": "règle|règles",
    "Scope": "portée|périmètre",
    "status": "statut|état",
    "title": "titre",
    "summary": "résumé",
}
_JAPANESE = {
    "Start here": "はじめに",
    "Responsibilities": "責務",
    "Dependencies": "依存関係",
    "Preconditions": "前提条件",
    "Steps": "手順",
    "Verification": "検証|確認方法",
    "Symptoms": "事象",
    "Problem": "コンテキスト|文脈|課題|問題|経緯|背景と課題|コンテキストと問題|動機",
    "Options": "選択肢|検討した選択肢|代替案|検討した代替案",
    "Decision": "決定|決定事項|決定内容|意思決定|結論",
    "Why": "根拠|決定理由",
    "Costs": "結果|影響|帰結|トレードオフ",
    "Rule": "ルール|規則|制約",
    "Scope": "適用範囲",
    "status": "ステータス|状態",
    "date": "日付|決定日|作成日",
    "title": "タイトル",
    "summary": "概要|要約",
}
_CHINESE = {
    "Start here": "从这里开始|入口|起点",
    "Reading order": "阅读顺序",
    "Responsibilities": "职责|概述",
    "Boundaries": "边界",
    "Dependencies": "依赖",
    "Flows": "流程|数据流",
    "When": "适用场景|何时使用",
    "Preconditions": "前提|前置条件",
    "Steps": "步骤|操作步骤|步驟",
    "Verification": "验证",
    "Symptoms": "现象|症状",
    "Hypotheses": "假设",
    "How to verify": "如何验证|排查",
    "Root cause": "根因|根本原因",
    "Regression spots": "回归点",
    "Problem": "问题|背景|上下文",
    "Options": "选项|备选方案|選項|替代方案",
    "Decision": "决策|决定|決策",
    "Why": "理由|原因",
    "Costs": "代价|后果|结果|後果",
    "Revisit when": "何时重审|重审条件",
    "Rule": "规则|约束",
    "Scope": "范围|适用范围",
    "Basis": "依据",
    "Exceptions": "例外",
    "status": "状态|狀態",
    "date": "日期",
    "title": "标题|標題",
    "summary": "摘要",
}
# Of these languages only the label is known, so that a status under it is reported and not passed over.
_OTHERS = {"status": "статус|состояние|stato|stav|durum|állapot|상태|trạng thái"}
_LANGUAGES = (_ENGLISH, _GERMAN, _SPANISH, _PORTUGUESE, _FRENCH, _JAPANESE, _CHINESE, _OTHERS)
SECTION_NAMES = tuple(_ENGLISH)


def section_name(heading: str) -> str:
    """The section that a heading stands for: "2. Context:" is "Problem". Any other heading gives its own words."""
    key = heading_words(heading)
    if name := _section_of().get(without_accents(key)):
        return name
    if not key.isascii() or "(" in heading or "/" in heading:  # In two languages, as in "Estado (Status)".
        names = {_section_of().get(without_accents(heading_words(half))) for half in _halves(heading)}
        if len(names) == 1:
            return names.pop() or key
    return key


def heading_words(heading: str) -> str:
    words = "".join(c if c.isalnum() else " " for c in heading.partition("{#")[0].lower()).split()
    while len(words) > 1 and words[0].isdigit():
        del words[0]
    return " ".join(words)


def spellings_of(name: str) -> list[str]:
    return [name.lower(), *(word for language in _LANGUAGES for word in language.get(name, "").split("|") if word)]


def _halves(heading: str) -> list[str]:
    return heading.replace("(", "/").replace("（", "/").split("/")


@cache
def _section_of() -> dict[str, str]:
    return {without_accents(word): name for name in SECTION_NAMES for word in spellings_of(name)}
