/** What becomes of a pending call. These are plain data, so they can be posted to a worker. */
export type Decision =
  | { type: "approve" }
  | { type: "deny"; why?: string }
  | { type: "return"; value: unknown }
  | { type: "raise"; error: unknown };

/** By call id. */
export type Decisions = Readonly<Record<string, Decision>> | ReadonlyMap<string, Decision>;

/** Runs the call. */
export function Approve(): Decision {
  return { type: "approve" };
}

/** Refuses the call. The script gets a PermissionError that gives the reason. */
export function Deny(why = ""): Decision {
  return { type: "deny", why };
}

/** Answers as if the tool had returned `value`. The tool does not run. */
export function Return(value: unknown): Decision {
  return { type: "return", value };
}

/** Answers as if the tool had thrown `error`. The tool does not run. */
export function Raise(error: unknown): Decision {
  return { type: "raise", error };
}

/** @internal Throws unless each is a decision on one of `ids`. */
export function checkDecisions(given: Decisions, ids: readonly string[]): Map<string, Decision> {
  if (typeof given !== "object" || (given as unknown) === null || Array.isArray(given)) {
    throw new TypeError("decisions must be an object or a Map by call id");
  }
  const decisions = new Map<string, Decision>(given instanceof Map ? given : Object.entries(given));
  const known = new Set(ids);
  for (const [id, decision] of decisions) {
    if (!known.has(id)) throw new RangeError(`no pending call has the id "${id}"`);
    const type = (decision as Partial<Decision> | undefined)?.type ?? "";
    if (!["approve", "deny", "return", "raise"].includes(type)) {
      throw new TypeError(`the decision on ${id} is not Approve(), Deny(), Return() or Raise()`);
    }
  }
  return decisions;
}
