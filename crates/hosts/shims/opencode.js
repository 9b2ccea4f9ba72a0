import { consult } from "./consult.js";

/** @typedef {{tool: string, sessionID: string, callID: string, args?: unknown}} Call */

/** @param {{directory: string}} project */
export async function Handhold({ directory }) {
  /** @type {(event: string, call: Call, args: unknown) => ReturnType<typeof consult>} */
  const send = (event, call, args) =>
    consult("opencode", {
      hook_event_name: event,
      session_id: call.sessionID,
      cwd: directory,
      tool_name: call.tool,
      tool_input: args ?? {},
      tool_use_id: call.callID,
    });
  /** @type {Map<string, string>} */
  const notices = new Map();
  return {
    /** @type {(chat: {sessionID: string}, message: {parts: {text?: string}[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { parts }) => {
      const prompt = parts.map((part) => part.text ?? "").join(" ");
      await consult("opencode", { hook_event_name: "UserPromptSubmit", session_id: sessionID, cwd: directory, prompt });
    },
    /** @type {(call: Call, output: {args: unknown}) => Promise<void>} */
    "tool.execute.before": async (call, { args }) => {
      const reply = await send("PreToolUse", call, args);
      if (reply.decision) throw new Error(reply.reason);
      if (reply.systemMessage) notices.set(call.callID, reply.systemMessage);
    },
    /** @type {(call: Call, result: {output?: string}) => Promise<void>} */
    "tool.execute.after": async (call, result) => {
      const reply = await send("PostToolUse", call, call.args);
      for (const notice of [notices.get(call.callID), reply.systemMessage]) {
        if (notice) result.output = `${result.output ?? ""}\n${notice}`;
      }
      notices.delete(call.callID);
    },
  };
}
