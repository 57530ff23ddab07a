import { checkKeys } from "./checks.js";

/** Limits on each cell. `null` lifts one, and a size may be written "64MB", MB being 2^20. */
export interface Limits {
  /** Seconds of running, waits not counted. 10 by default. */
  time?: number | null;
  /** Seconds, waits counted and pauses not. 300 by default. */
  wall?: number | null;
  /** Bytes of live data. 256 MB by default. */
  memory?: number | string | null;
  /** Bytes printed. 10 MB by default. */
  output?: number | string | null;
  /** 10,000 by default. */
  toolCalls?: number | null;
  /** The most that a script can ask of sys.setrecursionlimit(). 100,000 by default. */
  recursion?: number | null;
  /** A reproducible budget of work. Off by default. */
  steps?: number | null;
}

/** @internal Infinity lifts one. */
export type AllLimits = Record<keyof Limits, number>;

/** @internal In the order of cloche_limits. */
export const DEFAULT_LIMITS: AllLimits = {
  time: 10,
  wall: 300,
  memory: 256 << 20,
  output: 10 << 20,
  toolCalls: 10_000,
  recursion: 100_000,
  steps: Infinity,
};

function parseSize(name: string, text: string): number {
  const [, number, unit = ""] = /^\s*(\d+(?:\.\d+)?)\s*(?:([KMG]?)B)?\s*$/i.exec(text) ?? [];
  if (!number) throw new RangeError(`${name} must be a size such as "64MB", not "${text}"`);
  return Number(number) * 1024 ** ["", "K", "M", "G"].indexOf(unit.toUpperCase());
}

function checked(name: string, value: unknown): number {
  if (value === null) return Infinity;
  if (typeof value === "string" && (name === "memory" || name === "output")) {
    return parseSize(name, value);
  }
  if (typeof value !== "number") {
    throw new TypeError(`${name} must be a number or null, not a ${typeof value}`);
  }
  if (!(value >= 0)) throw new RangeError(`${name} must be 0 or more, not ${value}`);
  return value;
}

/** @internal `base`, overridden by what `given` names. */
export function mergeLimits(base: AllLimits, given: Limits | undefined): AllLimits {
  if (given === undefined) return base;
  checkKeys("limit", given, Object.keys(DEFAULT_LIMITS));
  const merged = { ...base };
  for (const name of Object.keys(given) as (keyof Limits)[]) {
    if (given[name] !== undefined) merged[name] = checked(name, given[name]);
  }
  return merged;
}
