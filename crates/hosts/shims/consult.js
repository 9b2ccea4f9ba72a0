// Written by `handhold install`, which also replaces it. `handhold uninstall` removes it.
import { spawn } from "node:child_process";

const BINARY = "{binary}";
const TIMEOUT_SECONDS = Number("{timeout}");

/**
 * @typedef {{additionalContext: string}} ForTheModel
 * @typedef {{decision?: "ask" | "deny", reason?: string, systemMessage?: string, hookSpecificOutput?: ForTheModel}} Reply
 */

/**
 * Asks the guard. Any failure is a refusal.
 * @param {string} agent
 * @param {Record<string, unknown>} payload
 * @returns {Promise<Reply>}
 */
export function consult(agent, payload) {
  return new Promise((resolve) => {
    /** @param {unknown} cause */
    const refuse = (cause) =>
      resolve({ decision: "deny", reason: `handhold could not check this call: ${cause}. Run: handhold doctor` });
    const child = spawn(BINARY, ["hook", "--agent", agent]);
    const timer = setTimeout(() => child.kill("SIGKILL"), 1000 * TIMEOUT_SECONDS).unref();
    let output = "";
    let errors = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
    child.on("error", refuse);
    child.stdin.on("error", refuse).end(JSON.stringify(payload));
    child.on("close", (status) => {
      clearTimeout(timer);
      try {
        if (status === 0) resolve(JSON.parse(output || "{}"));
        else refuse(errors.trim() || "it stopped unexpectedly");
      } catch (error) {
        refuse(error);
      }
    });
  });
}
