"""Setting the hub up, and saying which database role reads and publishes which project. PostgreSQL enforces it."""

import re
from collections.abc import Sequence
from importlib.resources import files

from forge_tui.core.errors import ForgeError
from forge_tui.core.model.views.sharing_views import HubGrant, HubGrants, HubSetUp
from forge_tui.sharing.hub.connection import LAYOUT, HubSession

EVERY = "*"
MIRRORED = ("projects", "items", "keys", "terms")
_OWNS = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'forge_hub.hub'::regclass"


def require_name(project: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", project):
        raise ForgeError("usage", f'"{project}" cannot name a hub project.', "Use letters, digits, dots and dashes.")
    return project


def set_up(hub: HubSession) -> HubSetUp:
    hub.run("SELECT pg_advisory_xact_lock(hashtext('forge_hub'))")
    exists = hub.value("SELECT count(*) FROM pg_tables WHERE schemaname = 'forge_hub' AND tablename = 'hub'")
    if not exists:
        if not hub.value("SELECT has_database_privilege(current_database(), 'CREATE')"):
            why = f"{hub.address.user} may not create a schema at {hub.address}."
            raise ForgeError("hub_denied", why, "Run this as the database's owner.")
        hub.run(files(__package__).joinpath("schema.sql").read_text(encoding="utf-8"))
        hub.run("INSERT INTO forge_hub.hub VALUES (:layout)", layout=LAYOUT)
    hub.require_layout()
    return {"hub": str(hub.address), "created": not exists}


def grant(hub: HubSession, role: str, projects: Sequence[str], publishes: bool) -> HubGrants:
    """Set what a role, and so each of its members, may do with some projects."""
    quoted = _role_to_change(hub, role)
    hub.run(f"GRANT USAGE ON SCHEMA forge_hub TO {quoted}; GRANT SELECT ON ALL TABLES IN SCHEMA forge_hub TO {quoted}")
    if publishes:
        hub.run(f"GRANT INSERT, DELETE ON {', '.join(f'forge_hub.{table}' for table in MIRRORED)} TO {quoted}")
    for project in projects:
        hub.run(
            "INSERT INTO forge_hub.grants VALUES (:project, :role::text::regrole, :publishes)"
            " ON CONFLICT (project, role) DO UPDATE SET publishes = excluded.publishes",
            project=project if project == EVERY else require_name(project), role=quoted, publishes=publishes,
        )  # fmt: skip
    return {"grants": grants(hub)}


def revoke(hub: HubSession, role: str, projects: Sequence[str]) -> HubGrants:
    quoted = _role_to_change(hub, role)
    for project in dict.fromkeys(projects):
        removal = "DELETE FROM forge_hub.grants WHERE project = :project AND role = :role::text::regrole RETURNING 1"
        if not hub.run(removal, project=project, role=quoted):
            raise ForgeError("not_found", f'{role} has no grant on "{project}".', "`forge-memory hub list` shows them.")
    left = hub.run("SELECT publishes FROM forge_hub.grants WHERE role = :role::text::regrole", role=quoted)
    if not any(publishes for (publishes,) in left):
        hub.run(f"REVOKE INSERT, DELETE ON ALL TABLES IN SCHEMA forge_hub FROM {quoted}")
    if not left:  # Or else the role could not be dropped.
        hub.run(f"REVOKE ALL ON ALL TABLES IN SCHEMA forge_hub FROM {quoted}")
        hub.run(f"REVOKE ALL ON SCHEMA forge_hub FROM {quoted}")
    return {"grants": grants(hub)}


def grants(hub: HubSession) -> list[HubGrant]:
    """All of them for the owner, and their own for anybody else."""
    rows = hub.run("SELECT pg_get_userbyid(role::oid), project, publishes FROM forge_hub.grants ORDER BY 1, 2")
    return [{"role": role, "project": project, "publishes": publishes} for role, project, publishes in rows]


def require_publisher(hub: HubSession, project: str) -> None:
    """For a clear refusal. The policies would refuse without it."""
    granted = any(entry["publishes"] and entry["project"] in (project, EVERY) for entry in grants(hub))
    if not granted and not hub.value(_OWNS):
        user = hub.address.user
        fix = f"Ask the hub's owner for `forge-memory hub grant {user} {project} --publish`."
        raise ForgeError("hub_denied", f'{user} may not publish "{project}".', fix)


def _role_to_change(hub: HubSession, role: str) -> str:
    """The role's name as PostgreSQL itself quotes it, since GRANT takes no parameter."""
    if not hub.value(_OWNS):
        raise ForgeError("hub_denied", f"{hub.address.user} does not own the hub.", "Ask the role that set it up.")
    found = hub.run(
        "SELECT quote_ident(rolname), r.oid = relowner FROM pg_roles r, pg_class c"
        " WHERE rolname = :role AND c.oid = 'forge_hub.hub'::regclass",
        role=role,
    )
    if not found:
        raise ForgeError("not_found", f'The database has no role "{role}".', "Create it first, with CREATE ROLE.")
    quoted, is_owner = found[0]
    if is_owner:
        raise ForgeError(
            "invalid", f"{role} owns the hub, and so reads and publishes everything.", "Name another role."
        )
    return str(quoted)
