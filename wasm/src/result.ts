// How a cell ended.

import { sliceWhole } from "./text.js";

/** A script's call of a tool. */
export interface Call {
  /** Unique to this call of this session, so it can serve as an idempotency key. */
  readonly id: string;
  readonly name: string;
  /**
   * By parameter name. A tool that declares none has its positional arguments under `args`. In
   * `Result.calls` a large one is an Opaque with the start of its repr.
   */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- a script chooses their types
  readonly args: Record<string, any>;
  readonly line: number;
}

/** What a line would raise if it were reached. */
export interface Problem {
  readonly type: string;
  readonly message: string;
  readonly line: number | null;
  readonly hint: string | null;
}

/** The exception that ended a cell. */
export interface ErrorInfo extends Problem {
  readonly traceback: string;
}

/** What a cell used, across all its pauses. */
export interface Usage {
  /** Seconds of running, waits not counted. */
  readonly time: number;
  readonly steps: number;
  readonly peakMemory: number;
}

export type Status = "ok" | "error" | "stopped" | "paused";
export type StoppedBy =
  "time" | "wall" | "memory" | "output" | "steps" | "tool_calls" | "interrupt" | "crash";

/** The outcome of a cell. A script's failure is a Result, never an exception. */
export class Result {
  declare readonly status: Status;
  /** Whether the status is "ok". */
  declare readonly ok: boolean;
  /** The last expression's value, or null. */
  declare readonly value: unknown;
  declare readonly stdout: string;
  declare readonly stderr: string;
  /** Null unless the status is "error". */
  declare readonly error: ErrorInfo | null;
  /** Null unless the status is "stopped". */
  declare readonly stoppedBy: StoppedBy | null;
  /** The line at which the script failed or was stopped. */
  declare readonly line: number | null;
  /** The tool calls that reached the host, in order. At least the latest 10,000 are kept. */
  declare readonly calls: Call[];
  /** The calls that wait for a decision. */
  declare readonly pending: Call[];
  declare readonly usage: Usage;
  /** What to send back to the model, whatever happened. */
  declare readonly text: string;
  readonly #summary: string;

  /** @internal */
  constructor(fields: Omit<Result, "ok" | "forModel" | "unwrap">, summary: string) {
    Object.assign(this, { status: fields.status, ok: fields.status === "ok" }, fields);
    this.#summary = summary;
  }

  /** `text`, with its middle cut out if it is longer than `maxChars`. */
  forModel(maxChars = 8000): string {
    const { text } = this;
    if (text.length <= maxChars) return text;
    const mark = (count: number): string => `\n[... ${count} characters cut ...]\n`;
    const kept = maxChars - mark(text.length).length;
    if (kept <= 0) return sliceWhole(text, 0, Math.max(maxChars, 0));
    const start = sliceWhole(text, 0, Math.floor(kept / 2));
    const end = sliceWhole(text, text.length - Math.ceil(kept / 2));
    return start + mark(text.length - start.length - end.length) + end;
  }

  /** The value. Throws a ScriptError unless the status is "ok". */
  unwrap(): unknown {
    if (!this.ok) throw new ScriptError(this.#summary, this);
    return this.value;
  }
}

/** Thrown by `Result.unwrap` for a cell that failed, was stopped or is paused. */
export class ScriptError extends Error {
  override name = "ScriptError";

  constructor(
    message: string,
    readonly result: Result,
  ) {
    super(message);
  }
}

/** A session could not be saved, or the bytes cannot be loaded. */
export class SnapshotError extends Error {
  override name = "SnapshotError";
}
