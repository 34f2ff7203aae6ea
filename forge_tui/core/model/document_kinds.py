"""The kinds of document that are known by their paths. A new kind is a row."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Reading = Literal["rules", "record", "proposal", "log", "design", "whole", "guide", "never"]
"""How a kind becomes items. `sources/readers.py` has the reader for each."""


class Kind(NamedTuple):
    name: str
    """As it reads after "it is"."""
    reading: Reading
    paths: str
    """A group `shelf` is the folder that a series lies in."""
    status: Literal["active", "proposed"] | None = None
    """What its place says of one that states no status."""


RULE_FILE = (
    r"(?:(?P<folder>.+?)/)??(?:(?:\.claude/|\.gemini/)?(?:AGENTS?(?:\.override)?|CLAUDE|GEMINI)\.md"
    r"|\.(?:cursor|windsurf|cline)rules|\.gemini/styleguide\.md"
    r"|\.github/(?:copilot-instructions|instructions/.+\.instructions)\.md"
    r"|(?:\.(?:cursor|claude|windsurf)/rules|\.clinerules|\.kiro/steering)/.+\.mdc?)"
)
RECORD_FOLDER = (
    r"\.?(?:adrs?|madr|(?:(?:architect\w+|design|tech\w*)[ _-])?decisions?(?:[ _-](?:records?|logs?))?"
    r"|(?:architektur)?entscheidungen|decisiones|decis[oõ]es|décisions|[^/]*(?:决策(?:记录)?|意思決定(?:記録)?))"
)
PROPOSAL_FOLDER = r"(?:[a-z]+[_-])?(?:rfcs?|rfds?|proposals)|[pkj]eps?|[bce]ips|enhancements"
_ANY = r"(?:.+/)?"
_PAGE = r"\.(?:md|markdown|mdx|rst|adoc|asciidoc)"
_MEMORY = rf"{_ANY}(?:\.serena/memories|memory[_-]bank|cline_docs)/"
_SPECS = rf"{_ANY}(?:openspec|\.kiro/specs|specs/\d+-[^/]+)/"
# The word must be what the note is. "background_tasks" and "progress_bar" are about the program.
_PROGRESS = (
    r"(?:(?:[^/]*[_-])?(?:progress|active[_-]?context|current[_-]?(?:task|work|state)s?|todos?|backlog|roadmap"
    r"|changelog|checkpoint)|(?:(?:open|pending|active|next|remaining|completed|done|project|sprint)[_-])?tasks)"
    r"(?:[_-](?:list|notes?|log|summary|report|tracker|tracking|status|updates?|archive|(?:phase|v)?[_-]?\d[^/]*))?"
)
_SITTING = r"hand-?o(?:ff|ver)|session[_-](?:summary|notes?|log)|\d{4}[_-]?\d\d[_-]?\d\d"
_DESIGN_NAME = (
    r"why(?:[_-][\w-]+)?|design(?:[_-](?:opinions|principles|goals|notes|philosophy|rationale|decisions|overview))?"
    r"|architecture(?:[_-]overview)?|(?:(?:technical|guiding|core)[_-])?principles|philosophy|rationale|internals|faqs?"
)
# The first row that a path matches gives its kind.
KINDS = (
    Kind("a rule file", "rules", rf"(?-i:{RULE_FILE}|.*\.mdc|.*\.instructions\.md)"),
    Kind("a task list", "never", rf"{_SPECS}{_ANY}(?:tasks|checklists/[^/]+)\.md"),
    Kind("a template", "never", rf"{_ANY}\.specify/templates/.+"),
    Kind(
        "a log of decisions", "log",
        rf"{_ANY}(?:(?:(?:architect\w+|tech\w*|key)[ _-])?decision(?:s|s?[ _-]?log)|adrs|adr[_-]log"
        rf"|(?-i:DESIGN[_-]DECISIONS)|entscheidungen|decisiones|decis[oõ]es|décisions|决策记录){_PAGE}",
    ),
    Kind(
        "a progress note", "never",
        rf"{_MEMORY}{_ANY}(?:{_PROGRESS}(?:/.*)?|(?:[^/]*[_-])?(?:{_SITTING})(?:[_/-].*)?)\.md",
    ),
    Kind("an index page", "never", rf"{_MEMORY}(?:readme|_?index)\.md"),
    Kind("a memory of Serena or Cline", "rules", rf"{_MEMORY}(?!{RECORD_FOLDER}/).+\.md"),
    Kind("spec-kit's memory", "rules", rf"{_ANY}\.specify/memory/(?!.*checklist).+\.md"),
    Kind("OpenSpec's conventions", "rules", rf"{_ANY}openspec/project\.md"),
    Kind("an OpenSpec specification", "whole", rf"{_ANY}openspec/specs/.+\.md"),
    Kind(
        "a finished OpenSpec change", "proposal",
        rf"(?P<shelf>{_ANY}openspec/changes)/archive/[^/]+/(?:proposal|design)\.md", "active",
    ),
    Kind(
        "an OpenSpec change", "proposal",
        rf"(?P<shelf>{_ANY}openspec/changes)/[^/]+/(?:proposal|design)\.md", "proposed",
    ),
    Kind("a change's part of a specification", "never", rf"{_ANY}openspec/changes/.+"),
    Kind("a Kiro design", "design", rf"{_ANY}\.kiro/specs/.+/design\.md"),
    Kind("a decision record", "record", rf"(?P<shelf>(?:[^/]+/)*?{RECORD_FOLDER})/.+{_PAGE}"),
    Kind("a proposal", "proposal", rf"(?P<shelf>(?:[^/]+/)*?(?:{PROPOSAL_FOLDER}))/.+{_PAGE}"),
    Kind(
        "a post-mortem", "whole",
        rf"{_ANY}(?:post[_-]?mortems?/.+|incident(?:s|[_-]reports?)/.*\d{{3}}.*"
        rf"|(?=[^/]*\d{{3}})[^/]*post[_-]?mortem[^/]*){_PAGE}",
    ),
    # At the top, in a package, or near the top of the docs. Deeper down such a name is about something else.
    Kind(
        "a design document", "design",
        rf"(?:(?:docs?|documentation)/(?:[\w-]+/)?(?:{_DESIGN_NAME})|{_DESIGN_NAME}"
        r"|(?:[a-z][\w-]*/){1,3}(?-i:ARCHITECTURE|DESIGN)|(?:docs?/)?design(?:[_-]docs|s)?/[^/]+)\.(?:md|rst|adoc)",
    ),
    Kind(
        "a guide", "guide",
        r"(?:\.github/|docs?/)?(?:contributing|develop(?:ment|ing)|hacking|building|testing"
        r"|releas(?:e|ing)(?:[_-](?:checklist|process))?)\.(?:md|rst|adoc)|readme\.(?:md|rst|adoc)",
    ),
)  # fmt: skip
_ENDINGS = (".md", ".markdown", ".mdx", ".mdc", ".rst", ".adoc", ".asciidoc", "rules")


@lru_cache(maxsize=20_000)
def kind_of(path: str) -> Kind | None:
    if not path.lower().endswith(_ENDINGS):
        return None
    return next((kind for kind in KINDS if re.fullmatch(kind.paths, path, re.IGNORECASE)), None)


def reading_of(path: str) -> Reading | None:
    kind = kind_of(path)
    return kind.reading if kind else None


def is_read_as(reading: Reading, path: str) -> bool:
    """For a recall, which has no time to compile every row."""
    may_be = any(re.fullmatch(kind.paths, path, re.IGNORECASE) for kind in KINDS if kind.reading == reading)
    return may_be and reading_of(path) == reading


def shelf_of(path: str) -> str | None:
    kind = kind_of(path)
    found = re.fullmatch(kind.paths, path, re.IGNORECASE) if kind else None
    return found.groupdict().get("shelf") if found else None
