"""The code's modules, and how busy each is, so that the map can show where knowledge is lacking."""

from collections import Counter

from forge_tui.core.model.views.browse_views import CodeModule
from forge_tui.index.code_links.code_base import CodeBase
from forge_tui.index.code_links.file_kinds import is_product_code

_RECENT_COMMITS = 300


def code_modules(code: CodeBase) -> list[CodeModule]:
    """The busiest first."""
    module_of = {path: code.modules.of(path) for path in code.blobs if is_product_code(path)}
    files = Counter(module for module in module_of.values() if module)
    touched = ({module_of.get(path) for path in paths} for paths in code.history.changed[:_RECENT_COMMITS])
    commits = Counter(module for modules in touched for module in modules)
    ranked = sorted(files, key=lambda module: (-commits[module], module))
    return [{"scope": module, "files": files[module], "commits": commits[module]} for module in ranked]
