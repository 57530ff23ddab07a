// From nodes to JavaScript values, without recursion.

import { hasText, Kind, type Nodes } from "./nodes.js";
import { typeName } from "./repr.js";
import { Opaque, readTyped } from "./typed.js";

/** What the copies of one cell may use. Copying counts down `milliseconds`. */
export interface CopyBudget {
  milliseconds: number;
  bytes: number;
}

export class CopyStopped extends Error {
  constructor(readonly limit: "time" | "memory") {
    super(`the ${limit} limit was reached while copying a value to the host`);
  }
}

type Container = unknown[] | Set<unknown> | Map<unknown, unknown> | Record<string, unknown>;

interface Frame {
  container: Container;
  kind: Kind;
  left: number;
  key?: unknown;
}

const IMPLICIT_METHODS = ["then", "toJSON", "toString", "toLocaleString", "valueOf"];
const NODES_PER_CHECK = 64;
const LONGEST_KEYED_BY_NUMBER = 2 ** 17;

/** Sets an own property, also where the name is that of an inherited one, such as __proto__. */
export function setOwn(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key in Object.prototype) {
    Object.defineProperty(object, key, {
      value,
      writable: true,
      enumerable: true,
      configurable: true,
    });
  } else {
    object[key] = value;
  }
}

class Copier {
  // By node. A Map could not hold as many as a script can make.
  readonly #compounds: unknown[] = [];
  readonly #compoundNodes: number[] = [];
  // By address. A script can repeat one long string a million times at no cost of its own.
  readonly #texts = new Map<number | string, unknown>();
  #textBytes = 0;

  constructor(
    readonly nodes: Nodes,
    readonly handles: readonly unknown[],
    readonly budget: CopyBudget,
  ) {}

  run(roots: readonly number[], deadline: number): unknown[] {
    const { nodes } = this;
    const copies: unknown[] = [];
    const stack: Frame[] = [];
    let visits = 0;
    for (const root of roots) {
      stack.push({ container: copies, kind: Kind.List, left: 1 });
      let node = root;
      for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
        if (++visits % NODES_PER_CHECK === 0 && performance.now() > deadline) {
          throw new CopyStopped("time");
        }
        const kind = nodes.kind(node);
        const made = this.#make(node, kind);
        attach(frame, made);
        if (--frame.left === 0) stack.pop();
        if (kind >= Kind.List && kind <= Kind.FrozenSet && nodes.size(node) > 0) {
          stack.push({ container: made as Container, kind, left: nodes.size(node++) });
        } else {
          node = nodes.skip(node);
        }
      }
    }
    return copies;
  }

  #make(node: number, kind: Kind): unknown {
    if (hasText(kind)) return this.#text(node, kind);
    switch (kind) {
      case Kind.None:
        return null;
      case Kind.Bool:
        return this.nodes.word(node) !== 0;
      case Kind.Int:
        return this.nodes.integer(node);
      case Kind.Float:
        return this.nodes.real(node);
      case Kind.Same:
        return this.#earlier(this.nodes.resolve(node));
      default: {
        const made = this.#compound(node, kind);
        this.#compounds.push(made);
        this.#compoundNodes.push(node);
        return made;
      }
    }
  }

  #earlier(node: number): unknown {
    let [low, high] = [0, this.#compounds.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#compoundNodes[middle] ?? 0) < node) low = middle + 1;
      else high = middle;
    }
    return this.#compounds[low];
  }

  #text(node: number, kind: Kind): unknown {
    const { nodes } = this;
    const size = nodes.size(node);
    const shape = 8 * size + kind - Kind.Str;
    const address = nodes.word(node);
    const key = size < LONGEST_KEYED_BY_NUMBER ? shape * 2 ** 32 + address : `${shape} ${address}`;
    let made = this.#texts.get(key);
    if (made !== undefined) return made;
    // Two hexadecimal digits stand for each byte that the script holds.
    this.#textBytes += kind === Kind.BigInt ? size / 2 : size;
    if (this.#textBytes > this.budget.bytes) throw new CopyStopped("memory");
    if (kind === Kind.Str) made = nodes.text(node);
    else if (kind === Kind.Bytes) made = nodes.bytes(node).slice();
    else made = kind === Kind.BigInt ? nodes.integer(node) : readTyped(nodes, node);
    this.#texts.set(key, made);
    return made;
  }

  // Under some names, a function of the host would be called by whoever awaits or prints the object.
  #isProperty(key: number): boolean {
    const { nodes } = this;
    if (nodes.kind(key) !== Kind.Str) return false;
    const item = nodes.resolve(key + 1);
    if (nodes.kind(item) !== Kind.Handle) return true;
    return !IMPLICIT_METHODS.includes(nodes.text(key));
  }

  #compound(node: number, kind: Kind): unknown {
    const { nodes } = this;
    switch (kind) {
      case Kind.List:
      case Kind.Tuple:
        return [];
      case Kind.Set:
      case Kind.FrozenSet:
        return new Set();
      case Kind.Dict: {
        const end = nodes.skip(node);
        let key = node + 1;
        while (key < end && this.#isProperty(key)) key = nodes.skip(key + 1);
        return key === end ? {} : new Map();
      }
      case Kind.Handle:
        return this.handles[Number(nodes.integer(node + 1))];
      case Kind.Opaque:
        return new Opaque(typeName(nodes, node), nodes.text(node + 2));
      default:
        return readTyped(nodes, node);
    }
  }
}

function attach(frame: Frame, part: unknown): void {
  const { container } = frame;
  if (Array.isArray(container)) container.push(part);
  else if (container instanceof Set) container.add(part);
  else if (frame.left % 2 === 0) frame.key = part;
  else if (container instanceof Map) container.set(frame.key, part);
  else setOwn(container, frame.key as string, part);
}

/** Copies the values at `roots`, in order, keeping what they share. Throws CopyStopped. */
export function toHost(
  nodes: Nodes,
  roots: readonly number[] = [0],
  handles: readonly unknown[] = [],
  budget: CopyBudget = { milliseconds: Infinity, bytes: Infinity },
): unknown[] {
  const started = performance.now();
  try {
    return new Copier(nodes, handles, budget).run(roots, started + budget.milliseconds);
  } catch (error) {
    // JavaScript's strings, maps and big integers have a largest size.
    throw error instanceof CopyStopped ? error : new CopyStopped("memory");
  } finally {
    budget.milliseconds -= performance.now() - started;
  }
}
