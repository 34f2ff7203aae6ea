"""Write the tables of commands and keys into the docs, from the tables that the program itself runs on."""

import re
from pathlib import Path

from forge_tui.cli.commands import GROUPS, load_command
from forge_tui.cli.options import Option
from forge_tui.connecting.packages import package_files
from forge_tui.screens.keys.table import ACTIONS, MOVING
from forge_tui.screens.settings import setting_name

DOCS = Path(__file__).parents[1] / "docs"


def _usage(option: Option) -> str:
    metavar, nargs = option.settings.get("metavar", ""), option.settings.get("nargs")
    if not option.name.startswith("-"):
        return {"*": f"[{metavar}...]", "+": f"{metavar}...", "?": f"[{metavar}]"}.get(nargs or "", metavar)
    text = f"{option.name} {f'[{metavar}]' if nargs == '?' else metavar}".strip()
    return text if option.settings.get("required") else f"[{text}]"


def commands() -> str:
    lines = []
    for title, group in GROUPS.items():
        lines += [f"### {title}", "", "| command | what it does |", "|---|---|"]
        for command in map(load_command, group):
            lines.append(f"| `{' '.join([command.name, *map(_usage, command.options)])}` | {command.help} |")
        lines.append("")
    return "\n".join(lines)


def keys() -> str:
    shown = {name: action.key.replace("|", "\\|") for name, action in ACTIONS.items()}
    rows = [f"| `{shown[name]}` | {action.help} | `{setting_name(name)}` |" for name, action in ACTIONS.items()]
    rows += [f"| `{key}` | {help} | |" for key, help in MOVING]
    return "\n".join(["| key | what it does | name |", "|---|---|---|", *rows, ""])


def pages() -> dict[Path, str]:
    """Each page, and each file of the plugin and the extension, as it should be."""
    between = re.compile(r"(?<=<!-- generated -->\n).*(?=<!-- /generated -->)", re.S)
    tables = {DOCS / "commands.md": commands(), DOCS / "workbench.md": keys()}
    docs = {page: text.join(between.split(page.read_text(encoding="utf-8"))) for page, text in tables.items()}
    return docs | {DOCS.parent / path: text for path, text in package_files().items()}


if __name__ == "__main__":
    for page, text in pages().items():
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(text, encoding="utf-8")
