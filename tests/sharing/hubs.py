"""A hub to test on."""

import os

from forge_tui.core.actor import Actor
from forge_tui.core.user import User
from forge_tui.forge import Forge
from tests.project import NOW, Project

READER = 'Ann "the reader"; --'
RETRY = "Retry a declined card charge after one day"


def connected(project, url, actor=None):
    return Forge(project.root, actor or Actor.human(), lambda: NOW, user=User(None, {"FORGE_HUB_URL": url}))


class Hub:
    def __init__(self, cluster, database, folder):
        self.cluster, self.database, self.folder = cluster, database, folder

    def forge(self, project, role, actor=None):
        return connected(project, self.cluster.url(role, self.database), actor)

    def run(self, project, role, *words):
        return project.run(*words, env=os.environ | {"FORGE_HUB_URL": self.cluster.url(role, self.database)})

    def sql(self, role, statement):
        return self.cluster.sql(statement, role, self.database)

    def billing(self):
        """A second project, with one decision, published."""
        project = Project(self.folder / "billing")
        project.forge.init()
        project.add("D1", RETRY, related_files=["src/cards/retry.py"], links=["D2"])
        project.commit()
        self.forge(project, "billing_ci").hub_publish()
        return project

    def ids(self, project):
        return [row[0] for row in self.sql("postgres", f"SELECT id FROM forge_hub.items WHERE project = '{project}'")]
