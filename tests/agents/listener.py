"""A conversation to send hook events in."""

import json

from forge_tui.agents.hook import respond

CENTS, LEDGER = "Amounts are integer cents", "pay/ledger.py"


def with_rule(project, anchor="pay", **keys):
    project.write(LEDGER, "TOTAL = 100\n")
    project.add("C1", CENTS, role="constraint", related_files=[anchor], **keys)
    project.commit()
    project.forge.confirm(["C1"])
    return project


class Listener:
    def __init__(self, folder, agent="claude", **always):
        self.folder, self.agent, self.always = folder, agent, {"session_id": "s"} | always

    def answer(self, name, **fields):
        return respond(json.dumps({"hook_event_name": name} | self.always | fields).encode(), self.folder, self.agent)

    def told(self, name, **fields):
        return (self.answer(name, **fields) or {}).get("hookSpecificOutput", {}).get("additionalContext", "")

    def reads(self, path):
        return self.told("PreToolUse", tool_name="Read", tool_input={"file_path": path})

    def objection(self, tool, **given):
        answer = self.answer("PreToolUse", tool_name=tool, tool_input=given) or {}
        return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")

    def writes(self, path, content="x = 1\n"):
        return self.objection("Write", file_path=path, content=content)
