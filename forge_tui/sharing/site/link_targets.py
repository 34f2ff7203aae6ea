"""Where a link in an item's text leads on the site."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from forge_tui.core.format.text import composed
from forge_tui.sharing.site.item_tokens import anchors_of
from forge_tui.sharing.site.repository_files import RepositoryFiles
from forge_tui.sharing.site.site_items import SiteItem

_OUTSIDE = re.compile(r"(?i)https?://|mailto:")
_ANOTHER_SCHEME = re.compile(r"(?i)[a-z][a-z\d+.-]*:(?! )|//|\\")
_OF_A_PAGE = re.compile(r"(?i)(?:/(?:readme|_?index))?(?:\.(?:md|markdown|mdx|rst|adoc|asciidoc|html))?/?$")


class Target(NamedTuple):
    address: str
    title: str = ""
    """Of the item there, for a link that has no words of its own."""


class LinkTargets:
    def __init__(self, views: list[SiteItem], files: RepositoryFiles) -> None:
        self._views, self._files = views, files
        self._by_id = {view["id"].casefold(): view for view in views}
        self._by_document: dict[str, list[SiteItem]] = defaultdict(list)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for view in views:
            for document in (_document(path) for path in (view["source"], view["path"]) if path):
                self._by_document[document].append(view)
        for document in self._by_document:
            self._by_name[posixpath.basename(document)].append(document)
        self._anchors = {view["page"]: anchors_of(view) for view in views}

    def link(self, view: SiteItem, written: str) -> Target | None:
        """The web, a page of the site, or a file of the repository. Anything else is no link."""
        if _OUTSIDE.match(written):
            return Target(written)
        name, _, place = map(unquote, written.partition("#"))
        if not name:
            return self._page([view, *self._by_document[_document(view["source"] or view["path"])]], place)
        path = _beside(view, name)
        if found := self._by_document.get(_document(path)) or self._with_id(name):
            return self._page(found, place)
        if labelled := self._labels.get(_letters(name)) if "/" not in name else None:
            return self._page([labelled], name)
        if _ANOTHER_SCHEME.match(name):
            return None
        if address := self._files.address(path):
            return Target(address + (f"#{quote(place)}" if place else ""))
        return self._page(self._ending_in(name), place) or self.file(self._files.named(name.lstrip("/")))

    def file(self, path: str) -> Target | None:
        address = self._files.address(path)
        return Target(address) if address else None

    def image(self, view: SiteItem, written: str) -> str | None:
        name = unquote(written).partition("?")[0]
        if _ANOTHER_SCHEME.match(name):
            return None
        return self._files.image(_beside(view, name)) or self._files.image(self._files.named(name.lstrip("/")))

    def _with_id(self, name: str) -> list[SiteItem]:
        return [view] if (view := self._by_id.get(name.casefold())) else []

    def _ending_in(self, name: str) -> list[SiteItem]:
        """Sphinx counts from the docs' root, and Obsidian gives only a page's name."""
        ending = _document(name).lstrip("/")
        found = [
            path for path in self._by_name.get(posixpath.basename(ending), []) if f"/{path}".endswith(f"/{ending}")
        ]
        return self._by_document[found[0]] if len(found) == 1 else []

    def _page(self, views: list[SiteItem], place: str) -> Target | None:
        """Of a document's items, the one that has the place."""
        for view in views if place else ():
            if anchor := self._places[view["page"]].get(_letters(place)):
                exact = place if place in self._anchors[view["page"]].all else anchor
                return Target(f"{view['page']}#{quote(exact)}", view["title"])
        return Target(views[0]["page"], views[0]["title"]) if views else None

    @cached_property
    def _places(self) -> dict[str, dict[str, str]]:
        return {page: {_letters(name): name for name in reversed(found.all)} for page, found in self._anchors.items()}

    @cached_property
    def _labels(self) -> dict[str, SiteItem]:
        return {_letters(name): view for view in self._views for name in self._anchors[view["page"]].labels}


def _beside(view: SiteItem, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(view["source"] or view["path"]), name)).lstrip("/")


def _document(path: str) -> str:
    """A link may leave out the extension, name the built page, or name the folder of a README."""
    return composed(_OF_A_PAGE.sub("", path, count=1)).casefold()


def _letters(name: str) -> str:
    """Each tool spells a heading's id in its own way."""
    return re.sub(r"[\W_]", "", name.casefold())
