// What the page and its worker say to each other.

import type { CallState, Decision, Limits, Result } from "cloche";

export type Request =
  | { type: "run"; code: string; limits: Limits }
  | { type: "decide"; id: string; decision: Decision }
  | { type: "open"; snapshot: ArrayBuffer; limits: Limits }
  | { type: "stop" };

export interface Print {
  stream: "stdout" | "stderr";
  text: string;
}

/** A call as the timeline shows it. Times are milliseconds into the run, pauses not counted. */
export interface Span {
  id: string;
  label: string;
  state: CallState;
  start: number;
  end?: number;
}

export interface Progress {
  now: number;
  prints: Print[];
  /** Those that began or ended since the last report. */
  spans: Span[];
}

export interface Outcome extends Pick<Result, "status" | "stoppedBy" | "line" | "usage"> {
  /** The text for the model, less what was printed: the value, or the error and its hint. */
  ending: string;
  callCount: number;
  pending: { id: string; label: string; line: number }[];
  /** The session, if it is paused. */
  snapshot?: Uint8Array<ArrayBuffer>;
}

export type Report =
  | { type: "ready"; stubs: string }
  | { type: "started"; code: string; bytecode: string }
  | ({ type: "progress" } & Progress)
  | ({ type: "outcome" } & Outcome)
  | { type: "failure"; message: string };
