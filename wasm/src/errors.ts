// How what a tool throws reaches the script.

import { checkList, checkName, checkType } from "./checks.js";

export type ErrorClass = abstract new (...args: never[]) => unknown;

// JavaScript's own errors, where Python's class of the same name is missing or means another thing.
const COUNTERPARTS = new Map([
  ["RangeError", "ValueError"],
  ["SyntaxError", "ValueError"],
  ["URIError", "ValueError"],
  ["ReferenceError", "Exception"],
]);

/** @internal */
export class ErrorMap {
  /** The classes that scripts can catch, each after its base. */
  readonly definitions: { name: string; base: string }[] = [];
  readonly #names = new Map<unknown, string>([
    [TypeError.prototype, "TypeError"],
    [RangeError.prototype, "ValueError"],
  ]);
  readonly #propagate: readonly ErrorClass[];

  constructor(errors: readonly ErrorClass[], propagate: readonly ErrorClass[]) {
    checkList("errors", errors);
    checkList("propagate", propagate);
    for (const each of [...errors, ...propagate]) checkType("an error class", each, "function");
    this.#propagate = [...propagate];
    const add = (each: ErrorClass): void => {
      if (this.#names.has(each.prototype)) return;
      checkName("an error class", each.name);
      errors.filter((other) => each.prototype instanceof other).forEach(add);
      this.definitions.push({
        name: each.name,
        base: this.#nearest(each.prototype) ?? "Exception",
      });
      this.#names.set(each.prototype, each.name);
    };
    errors.forEach(add);
  }

  #nearest(object: unknown): string | undefined {
    for (let at = Object(object) as unknown; at !== null; at = Object.getPrototypeOf(at)) {
      const name = this.#names.get(at);
      if (name !== undefined) return name;
    }
    return undefined;
  }

  /** The class that the script may know it by, and the message. Throws one that propagates. */
  describe(error: unknown): [type: string, message: string] {
    if (this.#propagate.some((each) => error instanceof each)) throw error;
    const { name, message } = Object(error) as { name?: unknown; message?: unknown };
    const own = typeof name === "string" && name.endsWith("Error") ? name : "Exception";
    const isPrimitive = Object(error) !== error;
    const text = typeof message === "string" ? message : isPrimitive ? String(error) : "";
    return [this.#nearest(error) ?? COUNTERPARTS.get(own) ?? own, text];
  }
}
