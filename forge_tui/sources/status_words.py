"""The words for each status, by language, and a team's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import cast

from forge_tui.core.format.text import without_accents
from forge_tui.core.model.lifecycle import Status

OwnWords = Mapping[str, Sequence[str]]
"""A table of the config: the team's words for each status, or for each section."""

RETIRED: tuple[Status, ...] = ("superseded", "expired", "archived")
# All patterns here are in lower case and without accents.
PARTLY = (
    r"part(?:ly|ially)|in part|parts? of|mostly|largely|teilweise|parcialmente|partiellement|en partie|部分的?|一部"
)
SUPERSEDED = (
    r"super[sc]ee?ded|replaced|obsoleted by|ersetzt(?! \[?(?:adr|d(?:ie|en|as)\b|\d))|abgelost"
    r"|(?:reemplazad|sustituid|substituid|superad|supersedid)[oa]s?|remplacee?s?"
    r"|已?被?(?:取代|替代)|置換|置き?換え"
)
_ENGLISH: dict[Status, str] = {
    "needs-review": r"needs[ -]review",
    "archived": r"rejected|declined|reverted|withdrawn|abandoned|cancell?ed|dropped|archived|retracted|revoked"
    r"|not (?:accepted|approved|adopted|doing)|won['’]?t ?(?:do|fix)",
    "expired": r"deprecated|obsolete|outdated|retired|expired|removed|inactive|discontinued|no longer \w+"
    r"|not (?:valid|in (?:force|use))",
    "proposed": r"proposed|proposal|draft|pending|(?:in|under|active|for) (?:review|discussion)|review|open"
    r"|wip|rfc|undecided|not yet (?:accepted|approved|decided)|provisional|deferred|postponed|on hold|dormant"
    r"|stagnant|last call|returned for revision|awaiting \w+|not submitted",
    "active": r"accepted|implement(?:ed|able)|merged|approved|adopted|active|agreed|decided|done|completed?|final"
    r"|amended|resolved|released|recommended|ready[ -]for[ -]release",
}
_GERMAN: dict[Status, str] = {
    "archived": r"abgelehnt|verworfen|zuruckgezogen|archiviert|nicht (?:akzeptiert|angenommen|genehmigt)",
    "expired": r"veraltet|uberholt|obsolet|ungultig|hinfallig|nicht (?:mehr \w+|gultig)",
    "proposed": r"vorgeschlagen|vorschlag|entwurf|offen|in (?:diskussion|prufung|arbeit)|zuruckgestellt|noch nicht \w+",
    "active": r"akzeptiert|angenommen|genehmigt|beschlossen|entschieden|umgesetzt|implementiert|freigegeben|aktiv"
    r"|gultig",
}
_SPANISH: dict[Status, str] = {
    "archived": r"(?:rechazad|descartad|retirad|cancelad|archivad|revertid|no (?:aceptad|aprobad|adoptad))[oa]s?",
    "expired": r"(?:obsolet|deprecad|derogad|caducad)[oa]s?|en desuso|(?:ya )?no vigente",
    "proposed": r"(?:propuest|pospuest|aplazad)[oa]s?|borrador|pendiente|en (?:revision|discusion)",
    "active": r"(?:aceptad|aprobad|implementad|adoptad|decidid|activ)[oa]s?|vigente",
}
_PORTUGUESE: dict[Status, str] = {
    "archived": r"(?:rejeitad|recusad|arquivad|revogad|nao (?:aceit|aprovad|adotad))[oa]s?",
    "expired": r"(?:depreciad|descontinuad)[oa]s?",
    "proposed": r"(?:propost|adiad)[oa]s?|rascunho|pendente|em (?:revisao|discussao|analise|avaliacao)",
    "active": r"(?:aprovad|adotad|ativ)[oa]s?|aceit[oae]s?",
}
_FRENCH: dict[Status, str] = {
    "archived": r"(?:rejet|refus|abandonn|annul|retir|archiv|(?:non|pas) (?:accept|valid|adopt|approuv))ee?s?"
    r"|(?:non|pas) retenue?",
    "expired": r"(?:depreci|perim)ee?s?|caduc|caduque",
    "proposed": r"proposee?s?|proposition|brouillon|en (?:attente|discussion|cours)|a valider",
    "active": r"(?:accept|approuv|adopt|valid|decid|implement)ee?s?|retenue?|actif|en vigueur",
}
_JAPANESE: dict[Status, str] = {
    "archived": r"却下|棄却|否決|拒否|[不非](?:採用|採択|承認)|(?:採用|採択|承認)(?:しない|しません|せず)"
    r"|取り?下げ|見送り|中止",
    "expired": r"廃止|非推奨|廃棄|失効|無効",
    "proposed": r"下書き|ドラフト|検討中|議論中|レビュー中|保留|未(?:承認|決定?|定)"
    r"|(?:承認|採用|決定)(?:待ち|依頼|申請|予定|前)",
    "active": r"採用|採択|承認|承諾|受理|決定|確定|合意|実装済|有効",
}
_CHINESE: dict[Status, str] = {
    "archived": r"拒绝|拒絕|否决|驳回|駁回|撤回|[未不]通[过過]|[未不]予?(?:采纳|採納|接受)|不予?(?:批准|通[过過]|采用)",
    "expired": r"弃用|棄用|废弃|廢棄|废止|过时|過時",
    "proposed": r"提[议議案]|草[案稿]|待定|讨论中|討論中|[待评]审|[待未]批准",
    "active": r"通[过過]|完成|接受|采纳|採納|批准|已实[施现]",
}
_SHARED: dict[Status, str] = {
    "needs-review": rf"(?:{PARTLY})[ に-]?(?:{SUPERSEDED}|deprecated|廃止)|(?:{SUPERSEDED}) \(?(?:{PARTLY})",
    "superseded": SUPERSEDED,
}
# What stands before a word for "active" and takes it back. The first that fits counts.
_TAKEN_BACK: dict[Status, str] = {
    "proposed": r"not yet|yet to|to be|still to|(?:will|would|should|may|might) be|noch zu|aun no|todavia no|ainda nao"
    r"|por ser|a ser|pas encore|a etre",
    "expired": r"n['’](?:est|a) plus|plus(?= en vigueur)|ya no|ja nao|nao (?:e |esta )?mais",
    "archived": r"never|(?:will|shall) not|won['’]t|nie(?:mals)?|wird nicht|nunca|no se(?:ra)?|nao sera|jamais"
    r"|ne sera pas",
}
_NOT = r"not|non|no|\w+n['’]t|cannot|nicht|kein\w*|nao|pas|sin|sem"
_BETWEEN = (
    r"(?:[ -](?:be|been|being|yet|\w+ly|in|ganz|vollstandig|es|esta|fue|ha|sido|e|foi|ete|encore"
    r"|\w+mente?)){0,3}[ -]"
)
_NOT_BEFORE = r"(?:尚未|没有?|沒有?|[未不非无無待])[予被再能]?"
_NOT_AFTER = r"(?:し|され|して|されて|で|では)?い?(?:な[いし]|なかった|ません|ず)"
# Only its accent tells "remplace", which replaces another, from "remplacé".
_REPLACES = re.compile(r"(?i)\bremplace(?= (?!par\b)\S)")
_LANGUAGES = (_SHARED, _ENGLISH, _GERMAN, _SPANISH, _PORTUGUESE, _FRENCH, _JAPANESE, _CHINESE)
_PRECEDENCE: tuple[Status, ...] = ("needs-review", "archived", "superseded", "expired", "proposed", "active")


def status_named(text: str, own: OwnWords | None = None) -> Status | None:
    """The word that comes first in the text counts."""
    first = first_status_word(text, own)
    return first[0] if first else None


def only_status(words: str, own: OwnWords) -> Status | None:
    """The status, if the words say nothing else."""
    bare = words.strip().removeprefix("已").removesuffix("済み")
    found = first_status_word(bare, own)
    return found[0] if found and len(found[1][0]) == len(bare) else None


def first_status_word(text: str, own: OwnWords | None = None) -> tuple[Status, re.Match[str]] | None:
    return min(status_words(text, own), key=lambda hit: hit[1].start(), default=None)


def status_words(text: str, own: OwnWords | None = None) -> Iterator[tuple[Status, re.Match[str]]]:
    """Where each status is first named. A team's words come before ours, so they win a tie."""
    text = folded(_REPLACES.sub(lambda word: "x" * len(word[0]), text))
    theirs = [
        (cast(Status, status), _whole_words("|".join(re.escape(folded(word)) for word in words if word.strip())))
        for status, words in (own or {}).items()
        if any(map(str.strip, words))
    ]
    hits = [(status, found) for status, pattern in (*theirs, *_patterns()) if (found := pattern.search(text))]
    for status, found in hits:
        # The "accepted" in "not accepted" is no second status.
        if not any(other.start() < found.start() < other.end() for _, other in hits):
            yield status, found


def is_only_denied(text: str, own: OwnWords) -> bool:
    """A status like "Not implemented" says what a record is not, and leaves open whether it was given up."""
    first = first_status_word(text, own)
    return bool(first and first[1].re is _denial())


def folded(text: str) -> str:
    return without_accents(text).lower()


@cache
def _patterns() -> list[tuple[Status, re.Pattern[str]]]:
    """A negation starts before the word that it negates, or with it, and so comes first."""
    *others, active = ((status, _whole_words(_words_for(status))) for status in _PRECEDENCE)
    taken_back = [
        (status, _whole_words(rf"(?:{words}){_BETWEEN}(?:{_words_for('active')})"))
        for status, words in _TAKEN_BACK.items()
    ]
    return [*others, *taken_back, ("proposed", _denial()), active]


@cache
def _denial() -> re.Pattern[str]:
    active = f"(?:{_words_for('active')})"
    return _whole_words(rf"(?:(?:{_NOT}){_BETWEEN}|{_NOT_BEFORE}){active}|{active}{_NOT_AFTER}")


def _words_for(status: Status) -> str:
    return "|".join(language[status] for language in _LANGUAGES if status in language)


def _whole_words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])")
