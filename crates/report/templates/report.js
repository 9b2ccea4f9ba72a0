/** @typedef {[number, string, string, string, string, string, string, string]} Call */

const PAGE = 25;
/** @type {Record<string, string>} */
const LABELS = {
  pass: "Let through",
  "pass failed": "Let through, and it failed",
  "pass refused": "Let through, but not run",
  ask: "Asked you",
  "ask ran": "You said yes",
  "ask failed": "You said yes, and it failed",
  "ask refused": "You said no",
  allowed: "You allowed it",
  deny: "Stopped",
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
/** @type {Call[]} */
const calls = JSON.parse(byId("calls").textContent ?? "[]");
/** @type {Call[]} */
let matches = [];

/**
 * Logged text is only ever set as text, with the characters that could disguise it spelled out.
 * @type {(tag: string, kind: string, text: string) => HTMLElement}
 */
function element(tag, kind, text) {
  const spelled = text.replace(/[^\P{C}\n\t]/gu, (hidden) => `\\u${hidden.codePointAt(0)?.toString(16)}`);
  return Object.assign(document.createElement(tag), { className: kind, textContent: spelled });
}

/** @param {Call} call */
function card([time, verdict, outcome, project, tool, input, reason, subagent]) {
  const item = element("li", "", "");
  const details = [new Date(1000 * time).toLocaleString(), project, tool, subagent].filter(Boolean).join(" · ");
  item.append(
    element("strong", verdict, LABELS[`${verdict} ${outcome}`] ?? LABELS[verdict] ?? verdict),
    element("span", "quiet", ` ${details}`),
    element("p", "reason", reason),
    element("pre", "", input),
  );
  return item;
}

function showMore() {
  const shown = byId("timeline").children.length;
  byId("timeline").append(...matches.slice(shown, shown + PAGE).map(card));
  byId("more").hidden = shown + PAGE >= matches.length;
}

function filter() {
  const [words, verdicts, project] = [byId("search").value.toLowerCase(), byId("verdict").value.split(" "), byId("project").value];
  matches = calls.filter(
    (call) => verdicts.includes(call[1]) && (!project || call[3] === project) && (!words || call.slice(3).join(" ").toLowerCase().includes(words)),
  );
  byId("count").textContent = `${matches.length} of ${calls.length} actions, newest first.`;
  byId("timeline").replaceChildren();
  showMore();
}

byId("project").append(...[...new Set(calls.map((call) => call[3]))].sort().map((name) => new Option(name)));
for (const id of ["search", "verdict", "project"]) byId(id).addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
