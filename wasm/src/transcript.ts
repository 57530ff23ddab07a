// What a cell has printed and called, and the Result that tells of it.

import { type Argument, byName, shortened } from "./arguments.js";
import { cut } from "./repr.js";
import { type Call, Result, type StoppedBy } from "./result.js";
import type { Report } from "./sandbox.js";
import { escapeSurrogates } from "./text.js";

export interface Entry {
  counter: number;
  id: string;
  name: string;
  line: number;
  named: Argument[];
  state: "not done" | "started" | "done";
  /** Among its arguments. A snapshot loses them. */
  handles: "none" | "live" | "lost";
}

export type Ending =
  | { status: "ok"; value: unknown; repr: string }
  | { status: "paused"; pending: Call[] }
  | { status: "error" | "stopped"; variables: Record<string, string> };

const KEPT_CALLS = 10_000;
const KEPT_ARGUMENTS = 50;
const MOST_LISTED = 10;
const LONGEST_LINE = 200;
const LONGEST_LISTED_ARGUMENT = 60;

function describeCall({ name, named, line }: Entry): string {
  const args = named.map((each) => `${each.name}=${cut(each.repr, LONGEST_LISTED_ARGUMENT)}`);
  return `${name}(${args.join(", ")}) at line ${line}`;
}

function listing(label: string, entries: Entry[], dropped = 0): string {
  const shown = entries.slice(-MOST_LISTED).map(describeCall);
  if (shown.length === 0) return "";
  const earlier = dropped + entries.length - shown.length;
  return `${label}: ${[...(earlier > 0 ? [`${earlier} earlier calls`] : []), ...shown].join(", ")}.`;
}

function headline({ type, message, line, sourceLine }: Report): string {
  const what = [type || "Stopped", message].filter(Boolean).join(": ");
  const where = [`at line ${line}`, sourceLine.slice(0, LONGEST_LINE)].filter(Boolean).join(": ");
  return line ? `${what} ${where}` : what;
}

function survivors(variables: Record<string, string>): string {
  const all = Object.entries(variables);
  const listed = all.slice(-3 * MOST_LISTED).map(([name, summary]) => `${name} (${summary})`);
  if (all.length > listed.length) listed.push(`and ${all.length - listed.length} more`);
  return listed.length > 0 ? `Still defined: ${listed.join(", ")}.` : "";
}

export class Transcript {
  stdout = "";
  stderr = "";
  /** By counter, in order. */
  readonly entries = new Map<number, Entry>();
  /** How many calls were done and are no longer among the entries. */
  unlisted = 0;

  /** Keeps large arguments only in short form, and past a bound drops the oldest calls. */
  add(whole: Entry): Entry {
    if (this.entries.size >= 2 * KEPT_CALLS) {
      for (const old of [...this.entries.values()].slice(0, KEPT_CALLS)) {
        this.entries.delete(old.counter);
        if (old.state === "done") this.unlisted++;
      }
    }
    const named = whole.named
      .slice(0, KEPT_ARGUMENTS)
      .map((each) => ({ ...shortened(each), name: cut(each.name, LONGEST_LISTED_ARGUMENT) }));
    const entry = { ...whole, named };
    this.entries.set(entry.counter, entry);
    return entry;
  }

  copy(): Transcript {
    const copy = new Transcript();
    Object.assign(copy, {
      stdout: this.stdout,
      stderr: this.stderr,
      unlisted: this.unlisted,
    });
    for (const entry of this.entries.values()) copy.entries.set(entry.counter, { ...entry });
    return copy;
  }

  result(ending: Ending, report: Report): Result {
    const entries = [...this.entries.values()];
    const inState = (state: Entry["state"]): Entry[] =>
      entries.filter((each) => each.state === state);
    let parts: string[];
    if (ending.status === "ok") {
      parts = [ending.repr, report.hint];
    } else if (ending.status === "paused") {
      const ids = new Set(ending.pending.map((call) => call.id));
      const waiting = entries.filter((each) => ids.has(each.id));
      parts = [listing("Waiting for approval", waiting)];
    } else {
      parts = [
        headline(report),
        report.hint,
        listing("Already done, do not repeat", inState("done"), this.unlisted),
        listing("Cut short, and may have taken effect", inState("started")),
        survivors(ending.variables),
      ];
    }
    const { stdout, stderr } = this;
    const { type, message, traceback } = report;
    const line = "variables" in ending && report.line > 0 ? report.line : null;
    const text = [stdout, stderr, ...parts]
      .filter(Boolean)
      .map((part) => (part.endsWith("\n") ? part.slice(0, -1) : part))
      .join("\n");
    const fields = {
      status: ending.status,
      value: ending.status === "ok" ? ending.value : null,
      stdout,
      stderr,
      error:
        ending.status === "error"
          ? { type, message, line, traceback, hint: report.hint || null }
          : null,
      stoppedBy: ending.status === "stopped" ? (report.stoppedBy as StoppedBy) : null,
      line,
      calls: entries.map(({ id, name, named, line }) => ({ id, name, args: byName(named), line })),
      pending: ending.status === "paused" ? ending.pending : [],
      usage: report.usage,
      text: escapeSurrogates(text) || "(no output)",
    };
    return new Result(fields, parts[0] ?? "");
  }
}
