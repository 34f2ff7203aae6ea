"""The first screen in a repository with no store: the choice of sources, and what a store is."""

from rich.text import Text

from forge_tui.screens.dialogs.source_choice import SourceChoice
from forge_tui.widgets.look import Look, text_of


class Welcome(SourceChoice):
    HEADING = "Forge Memory"

    def introduction(self, look: Look) -> Text:
        return text_of(
            (
                f"{self.session.forge.location.root.name} has no knowledge store yet. Tick what to start with.",
                look.strong,
            ),
            ("\nIt is kept as Markdown in .forge/, and your documents are never touched.", look.muted),
            ("\nEach change is a Git commit, and nothing is pushed. To turn the commits", look.muted),
            ("\noff, set `commit = false` under [git] in .forge/config.toml.", look.muted),
        )
