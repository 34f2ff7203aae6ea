"""The site's pages. Every text of an item passes `_text` or `as_html` on its way in."""

import re
from html import escape

from forge_tui.core.format.text import plural, printable
from forge_tui.core.model.lifecycle import AWAITS_CONFIRMATION, IN_FORCE, IdListKey
from forge_tui.sharing.site.link_targets import LinkTargets
from forge_tui.sharing.site.safe_html import as_html
from forge_tui.sharing.site.site_items import Site, SiteItem

_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
_KINDS = {
    "rationale": "Decisions",
    "constraint": "Rules",
    "diagnosis": "Diagnoses",
    "runbook": "Runbooks",
    "model": "Models",
    "navigation": "Where to start",
}
_RELATIONS: dict[IdListKey, str] = {
    "superseded_by": "Replaced by",
    "supersedes": "Replaces",
    "depends_on": "Depends on",
    "links": "See also",
}
_CAUTIONS = {
    "superseded": "This is no longer in force.",
    "expired": "This has expired.",
    "proposed": "This is a proposal, and is not in force.",
    "needs-review": "This is in doubt, and waits for a review.",
    "graduated": "This is now kept by a check, a test or a skill.",
    "unconfirmed": "No person has confirmed this rule as it reads now.",
}


def index_page(site: Site) -> str:
    groups = {role: [view for view in site.views if view["role"] == role] for role in _KINDS}
    groups = {role: views for role, views in groups.items() if views}
    scopes = sorted({scope.partition("/")[0] for view in site.views for scope in view["scope"]})
    kinds = "".join(f'<option value="{role}">{_KINDS[role]} ({len(views)})</option>' for role, views in groups.items())
    cards = {role: "".join(_card(site, view) for view in sorted(views, key=_order)) for role, views in groups.items()}
    sections = "".join(f"<section><h2>{_KINDS[role]}</h2><ul>{cards[role]}</ul></section>" for role in groups)
    body = f"""<h1>What {_text(site.project)} has decided, and why</h1>
<div id="filters" role="search" hidden>
<input id="query" type="search" placeholder="Search (press /)" aria-label="Search" autocomplete="off">
<select id="role" aria-label="Kind"><option value="">Every kind</option>{kinds}</select>
<select id="scope" aria-label="Scope"><option value="">Every scope</option>
{"".join(f"<option>{_text(scope)}</option>" for scope in scopes)}</select>
<label><input id="current" type="checkbox"> In force only</label>
</div>
<p id="count" role="status">{plural(len(site.views), "item")}</p>
<ul id="results" hidden></ul>
<div id="everything">{sections}</div>
<script src="words.js"></script>
<script src="ranking.js"></script>
<script src="search.js"></script>"""
    return _page(site, "Decisions", body)


def item_page(site: Site, view: SiteItem, targets: LinkTargets) -> str:
    successors = site.related(view, "superseded_by") if view["status"] == "superseded" else []
    replaced = f" It was replaced by {', '.join(map(_link, successors))}." if successors else ""
    caution = f'<p class="caution">{_CAUTIONS[_state(view)]}{replaced}</p>' if _state(view) in _CAUTIONS else ""
    if conflict := _conflict(site, view):
        caution += f'<p class="caution">{conflict}</p>'
    facts = [(label, [_link(other) for other in site.related(view, key)]) for key, label in _RELATIONS.items()]
    facts += [("Applies when", [_text(f"{key} {value}") for key, value in view["applies_when"].items()])]
    texts = {
        "Invalid when": view["invalid_when"],
        "Owner": view["owner"],
        "Review on": view["review_at"],
        "Expires on": view["expires_at"],
    }
    facts += [(label, [_text(text)]) for label, text in texts.items() if text]
    facts += [("Code", [_file(path, targets) for path in view["related_files"]])]
    code = {
        "Symbols": view["symbols"],
        "Evidence": view["evidence"],
        "Triggers": view["triggers"],
    }
    facts += [(label, [_code(entry) for entry in entries]) for label, entries in code.items()]
    facts += [("File", [_file(view["source"] or view["path"], targets)])]
    rows = "".join(f"<dt>{label}</dt><dd>{'</dd><dd>'.join(values)}</dd>" for label, values in facts if values)
    body = f"""{_about(view)}<h1>{_name(view)}</h1>{_summary(view)}{caution}
<div class="item"><article>{as_html(view, targets)}</article>
<aside><dl>{rows}</dl></aside></div>"""
    return _page(site, view["title"], body)


def _page(site: Site, title: str, body: str) -> str:
    return f"""<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{_text(title)} · {_text(site.project)}</title>
<link rel="stylesheet" href="site.css">
</head>
<body>
<header><a href="index.html"><b>{_text(site.project)}</b> · all decisions</a></header>
<main>{body}</main>
<footer>Exported from Forge Memory on {site.today}. The repository has the current text.</footer>
</body>
</html>
"""


def _card(site: Site, view: SiteItem) -> str:
    scopes = _text("\n".join(scope.partition("/")[0] for scope in view["scope"]))
    current = "current" if _state(view) in IN_FORCE else "past"
    attributes = f'class="card {current}" data-page="{view["page"]}" data-role="{view["role"]}" data-scopes="{scopes}"'
    successors = ", ".join(map(_link, site.related(view, "superseded_by")))
    notes = filter(None, [successors and f"Replaced by {successors}.", _conflict(site, view)])
    noted = "".join(f'<p class="note">{note}</p>' for note in notes)
    return f"<li {attributes}>{_link(view)}{_summary(view)}{noted}{_about(view)}</li>\n"


def _conflict(site: Site, view: SiteItem) -> str:
    rivals = site.rivals(view)
    if rivals is None:
        return ""
    return f"In an open conflict with {', '.join(map(_link, rivals))}." if rivals else "In an open conflict."


def _about(view: SiteItem) -> str:
    about = " · ".join(filter(None, [view["id"], view["role"], ", ".join(view["scope"]), view["began_at"]]))
    return f'<p class="about"><span class="status {_state(view)}">{_state(view)}</span> {_text(about)}</p>'


def _summary(view: SiteItem) -> str:
    gist = view["summary"].removeprefix(f"{view['title']}: ").removeprefix(f"{view['title']}. ")
    return "" if gist == view["title"] else f'<p class="summary">{_text(gist)}</p>'


def _state(view: SiteItem) -> str:
    waits = view["status"] in IN_FORCE and view["confirmation"] in AWAITS_CONFIRMATION
    return "unconfirmed" if waits else view["status"]


def _order(view: SiteItem) -> tuple[bool, str, str]:
    """Numbered records in their order, and then the rest by title."""
    number = re.sub(r"\d+", lambda digits: digits[0].zfill(5), view["number"])
    return _state(view) not in IN_FORCE, number or "~", view["title"].casefold()


def _link(view: SiteItem) -> str:
    return f'<a href="{view["page"]}">{_name(view)}</a>'


def _name(view: SiteItem) -> str:
    number = f'<span class="number">{_text(view["number"])}</span> ' if view["number"] else ""
    return number + _text(view["title"])


def _file(path: str, targets: LinkTargets) -> str:
    target = targets.file(path)
    return f'<a href="{escape(target.address)}" rel="noopener noreferrer">{_code(path)}</a>' if target else _code(path)


def _code(text: str) -> str:
    return f"<code>{_text(text)}</code>"


def _text(text: str) -> str:
    return escape(printable(text))
