// Written by `forge-memory setup opencode`, which replaces it. To keep your own changes, delete this line.
// It hands OpenCode's events to `forge-memory hook`. Where that is missing, slow or broken, nothing happens.
import { spawn } from "node:child_process";

const TIMEOUT_MS = 10_000;

export const ForgeMemory = async ({ client, directory }) => {
  const parents = new Map();

  const ask = (name, session, fields) =>
    new Promise((resolve) => {
      const hook = spawn("forge-memory", ["hook", "--agent", "opencode"], { stdio: ["pipe", "pipe", "ignore"] });
      const timer = setTimeout(() => (hook.kill(), resolve("")), TIMEOUT_MS);
      let said = "";
      const finish = () => (clearTimeout(timer), resolve(said));
      hook.on("error", finish).on("close", finish);
      hook.stdout.on("data", (chunk) => (said += chunk));
      const parent = parents.get(session);
      const who = parent ? { session_id: parent, agent_id: session } : { session_id: session };
      hook.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: name, cwd: directory, ...who, ...fields }));
    })
      .then((said) => JSON.parse(said).hookSpecificOutput ?? {})
      .catch(() => ({}));

  return {
    config: async (config) => {
      if (globalThis.Bun?.which("forge-memory") === null) return;
      config.mcp = { "forge-memory": { type: "local", command: ["forge-memory", "mcp"] }, ...config.mcp };
    },
    event: async ({ event }) => {
      if (event.type === "session.compacted") await ask("PreCompact", event.properties.sessionID, {});
    },
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const answers = [];
      if (!parents.has(sessionID)) {
        const found = await client.session.get({ path: { id: sessionID } }).catch(() => ({}));
        parents.set(sessionID, found.data?.parentID);
        answers.push(await ask("SessionStart", sessionID, {}));
      }
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : [])).join("\n");
      answers.push(await ask("UserPromptSubmit", sessionID, { prompt }));
      const text = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n");
      const id = `${parts.at(-1)?.id ?? "prt"}-forge`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!/edit|write|patch|bash/.test(tool)) return;
      const answer = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const fields = { tool_name: tool, tool_input: args, tool_response: result?.output ?? result?.content };
      const text = (await ask("PostToolUse", sessionID, fields)).additionalContext;
      if (text && typeof result?.output === "string") result.output += `\n\n${text}`;
      else if (text) result?.content?.push({ type: "text", text });
    },
  };
};
