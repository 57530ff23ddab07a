// Values as the C API has them: a run of 16-byte nodes, each compound followed by its parts.

import { decodeText, encodeTextInto } from "./text.js";

/** cloche_kind */
export enum Kind {
  None = 0,
  Bool,
  Int,
  Float,
  Same,
  Str = 16,
  Bytes,
  BigInt,
  Decimal,
  Fraction,
  Uuid,
  ZoneInfo,
  List = 32,
  Tuple,
  Dict,
  Set,
  FrozenSet,
  Complex,
  Date,
  Time,
  DateTime,
  TimeDelta,
  TimeZone,
  Handle,
  Opaque,
}

const NODE_BYTES = 16;
const [SIZE, PAYLOAD] = [4, 8];
const LONGEST_COPIED_BY_HAND = 24;

export function hasText(kind: Kind): boolean {
  return kind >= Kind.Str && kind < Kind.List;
}

/** Reads nodes in place. Each is known by its index, and the first is the whole value. */
export class Nodes {
  readonly #view: DataView;
  readonly #start: number;

  constructor(view: DataView, start: number) {
    this.#view = view;
    this.#start = start >>> 0;
  }

  kind(node: number): Kind {
    return this.#view.getUint32(this.#start + node * NODE_BYTES, true);
  }

  size(node: number): number {
    return this.#view.getUint32(this.#start + node * NODE_BYTES + SIZE, true);
  }

  /** The address of a node's text, or the count in a compound or a Same. */
  word(node: number): number {
    return this.#view.getUint32(this.#start + node * NODE_BYTES + PAYLOAD, true);
  }

  real(node: number): number {
    return this.#view.getFloat64(this.#start + node * NODE_BYTES + PAYLOAD, true);
  }

  /** Of an Int or a BigInt. It is a number wherever that is exact. */
  integer(node: number): number | bigint {
    if (this.kind(node) === Kind.BigInt) {
      const digits = this.text(node);
      return digits.startsWith("-") ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
    }
    const at = this.#start + node * NODE_BYTES + PAYLOAD;
    const number = this.#view.getInt32(at + 4, true) * 2 ** 32 + this.word(node);
    return Number.isSafeInteger(number) ? number : this.#view.getBigInt64(at, true);
  }

  bytes(node: number, most = Infinity): Uint8Array {
    const size = Math.min(this.size(node), most);
    return new Uint8Array(this.#view.buffer, size > 0 ? this.word(node) : 0, size);
  }

  text(node: number): string {
    const size = this.size(node);
    if (size > LONGEST_COPIED_BY_HAND) return decodeText(this.bytes(node));
    const codes = [];
    for (let at = this.word(node); codes.length < size; at++) {
      const code = this.#view.getUint8(at);
      if (code > 127) return decodeText(this.bytes(node));
      codes.push(code);
    }
    return String.fromCharCode(...codes);
  }

  /** The node that a Same stands for, or else `node`. */
  resolve(node: number): number {
    return this.kind(node) === Kind.Same ? node - this.word(node) : node;
  }

  /** The node after the whole of a value. */
  skip(node: number): number {
    return node + 1 + (this.kind(node) >= Kind.List ? this.word(node) : 0);
  }

  *parts(node: number): Generator<number> {
    const end = this.skip(node);
    for (let part = node + 1; part < end; part = this.skip(part)) yield this.resolve(part);
  }
}

function withRoom(bytes: Uint8Array<ArrayBuffer>, size: number): Uint8Array<ArrayBuffer> {
  if (size <= bytes.length) return bytes;
  const grown = new Uint8Array(Math.max(size, 2 * bytes.length));
  grown.set(bytes);
  return grown;
}

/** Gathers nodes outside the engine's memory, since making them runs the host's getters. */
export class NodeWriter {
  count = 0;
  #table = new Uint8Array(4 * NODE_BYTES);
  #view = new DataView(this.#table.buffer);
  #text = new Uint8Array(64);
  #textSize = 0;

  get byteLength(): number {
    return this.count * NODE_BYTES + this.#textSize;
  }

  /** Gives the node's index. The parts of a compound follow, and then close(). */
  add(kind: Kind, size = 0, word = 0): number {
    const at = this.count * NODE_BYTES;
    if (at === this.#table.length) {
      this.#table = withRoom(this.#table, at + 1);
      this.#view = new DataView(this.#table.buffer);
    }
    this.#view.setUint32(at, kind, true);
    this.#view.setUint32(at + SIZE, size, true);
    this.#view.setUint32(at + PAYLOAD, word, true);
    return this.count++;
  }

  close(compound: number): void {
    this.#view.setUint32(compound * NODE_BYTES + PAYLOAD, this.count - compound - 1, true);
  }

  real(number: number): void {
    const node = this.add(Kind.Float);
    this.#view.setFloat64(node * NODE_BYTES + PAYLOAD, number, true);
  }

  integer(number: number | bigint): void {
    if (typeof number === "bigint" && BigInt.asIntN(64, number) !== number) {
      this.text(Kind.BigInt, number.toString(16));
      return;
    }
    const node = this.add(Kind.Int);
    this.#view.setBigInt64(node * NODE_BYTES + PAYLOAD, BigInt(number), true);
  }

  text(kind: Kind, text: string | Uint8Array): void {
    const start = this.#textSize;
    const isString = typeof text === "string";
    this.#text = withRoom(this.#text, start + (isString ? 3 : 1) * text.length);
    if (!isString) this.#text.set(text, start);
    const size = isString ? this.#encode(text, start) : text.length;
    this.#textSize += size;
    this.add(kind, size, start);
  }

  #encode(text: string, start: number): number {
    let size = 0;
    for (; size < text.length && size < LONGEST_COPIED_BY_HAND; size++) {
      const code = text.charCodeAt(size);
      if (code > 127) break;
      this.#text[start + size] = code;
    }
    return size === text.length ? size : encodeTextInto(text, this.#text.subarray(start));
  }

  /** Puts the nodes, and then their text, at `start`. */
  copyTo(view: DataView, start: number): Nodes {
    const textStart = start + this.count * NODE_BYTES;
    const bytes = new Uint8Array(view.buffer);
    bytes.set(this.#table.subarray(0, textStart - start), start);
    bytes.set(this.#text.subarray(0, this.#textSize), textStart);
    const nodes = new Nodes(view, start);
    for (let node = 0; node < this.count; node++) {
      if (!hasText(nodes.kind(node))) continue;
      view.setUint32(start + node * NODE_BYTES + PAYLOAD, textStart + nodes.word(node), true);
    }
    return nodes;
  }

  read(): Nodes {
    return this.copyTo(new DataView(new ArrayBuffer(this.byteLength)), 0);
  }
}
