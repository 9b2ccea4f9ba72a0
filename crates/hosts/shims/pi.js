import { consult } from "./consult.js";

/**
 * @typedef {{toolName: string, toolCallId: string, input: unknown, isError?: boolean, content?: unknown[], prompt?: string}} Call
 * @typedef {{confirm(title: string, text: string): Promise<boolean>, notify(text: string, kind: string): void}} Ui
 * @typedef {{cwd: string, hasUI: boolean, ui: Ui, sessionManager: {getSessionId(): string}}} Context
 */

/** @param {{on(event: string, handler: (call: Call, context: Context) => Promise<unknown>): void}} pi */
export default function handhold(pi) {
  /** @type {(event: string, call: Call, context: Context) => ReturnType<typeof consult>} */
  const send = (event, call, context) =>
    consult("pi", {
      hook_event_name: event,
      session_id: context.sessionManager.getSessionId(),
      cwd: context.cwd,
      tool_name: call.toolName,
      tool_input: call.input ?? {},
      tool_use_id: call.toolCallId,
      prompt: call.prompt,
      can_ask: context.hasUI,
    });
  pi.on("before_agent_start", async (start, context) => void (await send("UserPromptSubmit", start, context)));
  pi.on("tool_call", async (call, context) => {
    const { decision, reason = "", systemMessage } = await send("PreToolUse", call, context);
    if (systemMessage && context.hasUI) context.ui.notify(systemMessage, "warning");
    const isApproved = decision === "ask" && (await context.ui.confirm("handhold", reason));
    return decision && !isApproved ? { block: true, reason } : undefined;
  });
  pi.on("tool_result", async (call, context) => {
    const reply = await send(call.isError ? "PostToolUseFailure" : "PostToolUse", call, context);
    if (reply.systemMessage && context.hasUI) context.ui.notify(reply.systemMessage, "warning");
    const text = reply.hookSpecificOutput?.additionalContext;
    return text ? { content: [...(call.content ?? []), { type: "text", text }] } : undefined;
  });
}
