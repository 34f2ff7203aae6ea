"""How an item of the hub is named: `hub:billing/D-7k2mq`. No local id has a slash, so none is taken for one."""


def hub_id(project: str, item_id: str) -> str:
    return f"hub:{project}/{item_id}"


def split_id(ref: str) -> tuple[str, str] | None:
    project, slash, item_id = ref.strip()[len("hub:") :].partition("/")
    return (project, item_id) if slash and ref.strip().lower().startswith("hub:") else None
