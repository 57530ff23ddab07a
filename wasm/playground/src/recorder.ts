// Gathers a run's prints and calls into a few reports a second, so that no script floods the page.

import type { Call, CallState } from "cloche";
import type { Print, Progress, Span } from "./messages.js";

const INTERVAL = 40;
const LONGEST_ARGUMENT = 40;

function describeArgument(value: unknown): string {
  if (value === null) return "None";
  if (typeof value === "string") return JSON.stringify(value.slice(0, LONGEST_ARGUMENT));
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "number" || typeof value === "bigint" ? String(value) : "…";
}

export function describeCall({ name, args }: Call): string {
  return `${name}(${Object.values(args).map(describeArgument).join(", ")})`;
}

export class Recorder {
  readonly #report: (progress: Progress) => void;
  readonly #starts = new Map<string, number>();
  #prints: Print[] = [];
  #spans: Span[] = [];
  #origin = 0;
  #reportedAt = 0;

  constructor(report: (progress: Progress) => void) {
    this.#report = report;
  }

  /** Runs the clock, and reports, for as long as `work` takes. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    this.#origin = performance.now() - this.#reportedAt;
    const timer = setInterval(this.flush, INTERVAL);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      this.flush();
    }
  }

  readonly print = (stream: Print["stream"], text: string): void => {
    const last = this.#prints.at(-1);
    if (last?.stream === stream) last.text += text;
    else this.#prints.push({ stream, text });
    // No timer fires during a long builtin call, so the first words are sent at once.
    if (this.#reportedAt === 0 || this.#now() - this.#reportedAt > INTERVAL) this.flush();
  };

  readonly callState = (call: Call, state: CallState): void => {
    const now = this.#now();
    const start = this.#starts.get(call.id) ?? now;
    const span = { id: call.id, label: describeCall(call), state, start };
    if (state === "running") this.#starts.set(call.id, now);
    else this.#starts.delete(call.id);
    this.#spans.push(state === "running" ? span : { ...span, end: now });
  };

  readonly flush = (): void => {
    this.#reportedAt = this.#now();
    this.#report({ now: this.#reportedAt, prints: this.#prints, spans: this.#spans });
    this.#prints = [];
    this.#spans = [];
  };

  #now(): number {
    return performance.now() - this.#origin;
  }
}
