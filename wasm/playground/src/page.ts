// Connects the page's controls to the worker.

import type { Limits } from "cloche";
import { approvalCard } from "./approvals.js";
import { button, find, make } from "./dom.js";
import { Editor, highlighted } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import type { Outcome, Report, Request } from "./messages.js";
import { Output } from "./output.js";
import { Runner } from "./runner.js";
import { draft, saveDraft, sharedCode, shareLink } from "./sharing.js";
import { Timeline } from "./timeline.js";
import { duration, size } from "./units.js";

type State = Outcome["status"] | "ready" | "running";

const SHARED = "This script came from a link. Read it first: it runs only when you say so.";
const STATES: Record<State, string> = {
  ready: "Ready",
  running: "Running",
  ok: "Finished",
  error: "Failed",
  stopped: "Stopped",
  paused: "Paused",
};

const element = (id: string): HTMLElement => find(id, HTMLElement);
const [status, lesson, approvals] = [element("status"), element("lesson"), element("approvals")];
const runButton = find("run", HTMLButtonElement);
const stopButton = find("stop", HTMLButtonElement);
const openButton = find("open", HTMLButtonElement);
const fileInput = find("file", HTMLInputElement);

const output = new Output(element("output"));
const timeline = new Timeline(element("timeline"));
const editor = new Editor(element("editor"), sharedCode() ?? draft() ?? EXAMPLES[0].code, onEdit);
const runner = new Runner(onReport, () => {
  setState("stopped");
  approvals.replaceChildren();
  output.end("stopped", "Stopped", "The script did not answer, so its worker was replaced.");
});
const chips = EXAMPLES.map(({ title, code }) =>
  button("chip", title, () => {
    editor.code = code;
  }),
);

let state: State = "ready";
let runningCode = "";
let stateBeforeOpening: State | undefined;

function setState(next: State): void {
  state = next;
  status.className = next;
  status.textContent = STATES[next];
  // A button that is disabled outright would lose the keyboard's focus.
  runButton.ariaDisabled = openButton.ariaDisabled = String(next === "running");
  stopButton.ariaDisabled = String(next !== "running" && next !== "paused");
}

function tell(message: string): void {
  lesson.textContent = message;
}

function onEdit(code: string): void {
  saveDraft(code);
  chips.forEach((chip, index) => (chip.ariaPressed = String(EXAMPLES[index]?.code === code)));
  const example = EXAMPLES.find((each) => each.code === code);
  tell(sharedCode() === code ? SHARED : (example?.lesson ?? "Your own script."));
}

function limits(): Limits | undefined {
  if (!find("limits", HTMLFormElement).reportValidity()) return undefined;
  const number = (id: string): number => find(id, HTMLInputElement).valueAsNumber;
  return {
    time: number("time"),
    wall: number("wall"),
    memory: Math.round(number("memory") * 2 ** 20),
    output: Math.round(number("printed") * 2 ** 10),
    toolCalls: number("calls"),
  };
}

function start(request: Request): void {
  setState("running");
  runner.send(request);
}

function run(): void {
  const chosen = limits();
  if (state === "running" || chosen === undefined) return;
  start({ type: "run", code: editor.code, limits: chosen });
  status.scrollIntoView({ block: "nearest" });
}

async function open(file: File): Promise<void> {
  const snapshot = await file.arrayBuffer();
  const chosen = limits();
  if (state === "running" || chosen === undefined) return;
  stateBeforeOpening = state;
  start({ type: "open", snapshot, limits: chosen });
}

function showStart(code: string, bytecode: string): void {
  if (stateBeforeOpening !== undefined) editor.code = code;
  stateBeforeOpening = undefined;
  runningCode = code;
  editor.mark([]);
  output.clear();
  timeline.clear();
  approvals.replaceChildren();
  element("usage").replaceChildren();
  element("bytecode").textContent = bytecode;
}

function showOutcome(outcome: Outcome): void {
  const { usage, line, ending, pending } = outcome;
  setState(outcome.status);
  const figures = [
    [duration(usage.time * 1000), "running"],
    [size(usage.peakMemory), "memory"],
    [String(outcome.callCount), outcome.callCount === 1 ? "tool call" : "tool calls"],
  ] as const;
  element("usage").replaceChildren(
    ...figures.map(([amount, name]) => make("span", "", make("b", "", amount), ` ${name}`)),
  );
  approvals.replaceChildren(
    ...approvalCard(outcome, (id, decision) => {
      approvals.replaceChildren();
      stopButton.focus();
      start({ type: "decide", id, decision });
    }),
  );
  if (outcome.status === "ok") output.end("ok", "Value", ending || "None");
  else if (pending.length === 0) output.end(outcome.status, "What the model is told", ending);
  if (editor.code !== runningCode) return;
  editor.mark(
    line === null
      ? pending.map((call) => ({ line: call.line, severity: "warning", message: "Paused here" }))
      : [{ line, severity: "error", message: ending }],
  );
}

function showFailure(message: string): void {
  if (stateBeforeOpening === undefined) output.end("error", "The playground failed", message);
  else tell(`That file could not be opened: ${message}`);
  setState(stateBeforeOpening ?? "error");
  stateBeforeOpening = undefined;
}

function onReport(report: Report): void {
  if (report.type === "ready") element("stubs").replaceChildren(...highlighted(report.stubs));
  else if (report.type === "started") showStart(report.code, report.bytecode);
  else if (report.type === "outcome") showOutcome(report);
  else if (report.type === "failure") showFailure(report.message);
  else {
    output.print(report.prints);
    timeline.update(report.spans, report.now);
  }
}

async function share(): Promise<void> {
  const link = shareLink(editor.code);
  history.replaceState(null, "", link);
  try {
    await navigator.clipboard.writeText(link);
    tell("The link is copied. It holds the script, and does not run it.");
  } catch {
    tell("Copy the link from the address bar. It holds the script, and does not run it.");
  }
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark;
  style.colorScheme = isDark ? "light" : "dark";
}

runButton.onclick = run;
stopButton.onclick = () => {
  if (state === "running" || state === "paused") runner.stop();
};
openButton.onclick = () => {
  if (state !== "running") fileInput.click();
};
fileInput.onchange = () => {
  const file = fileInput.files?.[0];
  if (file) void open(file).finally(() => (fileInput.value = ""));
};
element("share").onclick = share;
element("theme").onclick = switchTheme;
addEventListener("hashchange", () => {
  editor.code = sharedCode() ?? editor.code;
});
addEventListener(
  "keydown",
  (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  },
  { capture: true },
);
element("examples").append(...chips);
onEdit(editor.code);
setState("ready");
