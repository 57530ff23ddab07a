// From JavaScript values to nodes, without recursion.

import { Kind, NodeWriter } from "./nodes.js";
import { Typed, writeTyped } from "./typed.js";

/** The host's objects that a session's scripts hold, by number. */
export class Handles {
  readonly objects: unknown[];
  readonly #numbers: Map<unknown, number>;

  constructor(from?: Handles) {
    this.objects = [...(from?.objects ?? [])];
    this.#numbers = new Map(this.objects.map((object, number) => [object, number]));
  }

  numberOf(object: unknown): number {
    const number = this.#numbers.get(object) ?? this.objects.push(object) - 1;
    this.#numbers.set(object, number);
    return number;
  }
}

interface Frame {
  node: number;
  kind: Kind;
  parts: readonly unknown[];
  size: number;
  next: number;
}

/** Also true of another realm's plain objects. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function className(value: unknown): string {
  if (typeof value !== "object" || value === null) return typeof value;
  const name: unknown = (value.constructor as { name?: unknown } | undefined)?.name;
  return typeof name === "string" && name !== "" ? name : "object";
}

function asDateTime(date: Date): Typed {
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new TypeError("a Date must lie in the years 1 to 9999");
  return new Typed("datetime", date.toISOString());
}

function flatEntries(value: Map<unknown, unknown> | Record<string, unknown>): unknown[] {
  const parts = [];
  if (value instanceof Map) for (const [key, item] of value) parts.push(key, item);
  else for (const key of Object.keys(value)) parts.push(key, value[key]);
  return parts;
}

class Copier {
  readonly writer = new NodeWriter();
  readonly #stack: Frame[] = [];
  // The node of each compound. What is part of a key has to be hashable, so it is a copy apart.
  readonly #seen = new Map<unknown, number>();
  readonly #seenInKeys = new Map<unknown, number>();
  readonly #openKeys = new Set<number>();

  constructor(readonly handles: Handles) {}

  run(root: unknown): void {
    this.#enter(root, false);
    for (let frame = this.#stack.at(-1); frame; frame = this.#stack.at(-1)) {
      if (frame.next === frame.size) {
        this.writer.close(frame.node);
        this.#openKeys.delete(frame.node);
        this.#stack.pop();
        continue;
      }
      const isKey = frame.kind === Kind.Dict ? frame.next % 2 === 0 : frame.kind !== Kind.List;
      this.#enter(frame.parts[frame.next++], isKey);
    }
  }

  #enter(value: unknown, isKey: boolean): void {
    const { writer } = this;
    if (value === null || value === undefined) writer.add(Kind.None);
    else if (typeof value === "string") writer.text(Kind.Str, value);
    else if (typeof value === "boolean") writer.add(Kind.Bool, 0, value ? 1 : 0);
    else if (typeof value === "bigint") writer.integer(value);
    else if (typeof value !== "number") this.#enterObject(value, isKey);
    else if (Number.isSafeInteger(value) && !Object.is(value, -0)) writer.integer(value);
    else writer.real(value);
  }

  #enterObject(value: unknown, isKey: boolean): void {
    const { writer } = this;
    const seen = isKey ? this.#seenInKeys : this.#seen;
    const earlier = seen.get(value);
    const open = (kind: Kind, parts: readonly unknown[]): void => {
      const node = writer.add(kind, parts.length);
      seen.set(value, node);
      if (isKey) this.#openKeys.add(node);
      this.#stack.push({ node, kind, parts, size: parts.length, next: 0 });
    };
    if (earlier !== undefined) {
      if (this.#openKeys.has(earlier)) throw new TypeError("a key cannot hold itself");
      writer.add(Kind.Same, 0, writer.count - earlier);
    } else if (Array.isArray(value)) {
      open(isKey ? Kind.Tuple : Kind.List, value);
    } else if (value instanceof Set) {
      open(isKey ? Kind.FrozenSet : Kind.Set, [...(value as Set<unknown>)]);
    } else if (!isKey && (value instanceof Map || isPlainObject(value))) {
      open(Kind.Dict, flatEntries(value));
    } else if (value instanceof Uint8Array || value instanceof ArrayBuffer) {
      writer.text(Kind.Bytes, value instanceof Uint8Array ? value : new Uint8Array(value));
    } else if (value instanceof Typed || value instanceof Date) {
      writeTyped(writer, value instanceof Date ? asDateTime(value) : value);
    } else {
      const node = writer.add(Kind.Handle, 2);
      seen.set(value, node);
      writer.integer(this.handles.numberOf(value));
      writer.text(Kind.Str, className(value));
      writer.close(node);
    }
  }
}

/** Throws what a getter of the value throws. */
export function toGuest(value: unknown, handles = new Handles()): NodeWriter {
  const copier = new Copier(handles);
  copier.run(value);
  return copier.writer;
}
