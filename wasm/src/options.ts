import { checkKeys, checkList, checkType } from "./checks.js";
import { type ErrorClass, ErrorMap } from "./errors.js";
import { type AllLimits, DEFAULT_LIMITS, type Limits, mergeLimits } from "./limits.js";
import type { Call } from "./result.js";
import type { SandboxOptions } from "./sandbox.js";
import { defineTools, type Definition, type Tools } from "./tools.js";

/** A call is "running" once its tool starts. Each of the others is its end. */
export type CallState = "running" | "returned" | "raised" | "denied" | "cancelled";

export interface SessionOptions {
  tools?: Tools;
  /** Classes of error that scripts can catch by name. */
  errors?: readonly ErrorClass[];
  /** Classes of error that scripts can never catch: they reject the run. */
  propagate?: readonly ErrorClass[];
  limits?: Limits;
  /** The only library modules that scripts may import. By default, all. */
  modules?: readonly string[];
  /**
   * Refuses a cell before it runs: for a missing import ("imports"), or for any problem that
   * `check` finds ("names"). The default, "auto", is "imports" where there are tools.
   */
  preflight?: "auto" | "imports" | "names" | null;
  /** Sees output as it comes. */
  onPrint?: (stream: "stdout" | "stderr", text: string) => void;
  /** Sees each tool call after its arguments are checked, and before it runs or pauses. */
  onCall?: (call: Call) => void;
  /** Sees each call start and end. `detail` is the value, the error or the reason for a denial. */
  onCallState?: (call: Call, state: CallState, detail: unknown) => void;
  /** Pins the clock, which then moves only while the script sleeps. */
  now?: Date;
  /** Pins randomness. */
  seed?: number | bigint;
}

export interface ResumeOptions {
  /** Aborting it stops the cell, whose Result has `stoppedBy: "interrupt"`. */
  signal?: AbortSignal;
}

export interface CellOptions extends ResumeOptions {
  /** Variables to set first. */
  inputs?: Readonly<Record<string, unknown>>;
  /** They override only the fields that they name. */
  limits?: Limits;
}

export interface KeyOption {
  /** Authenticates a snapshot with HMAC-SHA-256. It is not encrypted. */
  key?: string | Uint8Array;
}

/** @internal */
export const SESSION_OPTIONS = [
  ...["tools", "errors", "propagate", "limits", "modules", "preflight"],
  ...["onPrint", "onCall", "onCallState", "now", "seed"],
];
/** @internal */
export const CELL_OPTIONS = ["inputs", "limits", "signal"];

/** @internal A session's options, checked. */
export interface Settings extends Pick<SessionOptions, "onPrint" | "onCall" | "onCallState"> {
  tools: Definition[];
  errors: ErrorMap;
  limits: AllLimits;
  preflight: "imports" | "names" | null;
  sandbox: SandboxOptions;
}

function nanoseconds(now: Date): bigint {
  if (!(now instanceof Date)) throw new TypeError("now must be a Date");
  if (!(Math.abs(now.getTime()) < 9e12)) {
    throw new RangeError("now must lie between the years 1685 and 2255");
  }
  return BigInt(now.getTime()) * 1_000_000n;
}

function checkedSeed(seed: number | bigint): bigint {
  if (typeof seed === "bigint" || Number.isInteger(seed)) return BigInt(seed);
  throw new TypeError("seed must be an integer");
}

/** @internal */
export function settle(options: SessionOptions): Settings {
  checkKeys("option", options, SESSION_OPTIONS);
  const { modules, now, seed, preflight = "auto", onPrint, onCall, onCallState } = options;
  for (const [name, hook] of Object.entries({ onPrint, onCall, onCallState })) {
    if (hook !== undefined) checkType(name, hook, "function");
  }
  if (![null, "auto", "imports", "names"].includes(preflight)) {
    throw new TypeError('preflight must be "auto", "imports", "names" or null');
  }
  if (modules !== undefined) checkList("modules", modules);
  for (const name of modules ?? []) checkType("the name of a module", name, "string");
  const tools = defineTools(options.tools ?? []);
  const errors = new ErrorMap(options.errors ?? [], options.propagate ?? []);
  const limits = mergeLimits(DEFAULT_LIMITS, options.limits);
  return {
    ...{ tools, errors, limits, onPrint, onCall, onCallState },
    preflight: preflight !== "auto" ? preflight : tools.length > 0 ? "imports" : null,
    sandbox: {
      tools,
      limits,
      errors: errors.definitions,
      modules: modules?.slice(),
      now: now === undefined ? undefined : nanoseconds(now),
      seed: seed === undefined ? undefined : checkedSeed(seed),
    },
  };
}

/** @internal */
export function checkKey(key: unknown): void {
  if (key !== undefined && typeof key !== "string" && !(key instanceof Uint8Array)) {
    throw new TypeError("key must be a string or a Uint8Array");
  }
  if (key?.length === 0) throw new RangeError("key is empty: give a secret, or leave it out");
}
