// Python's repr() of nodes, at a cost that is bounded however they share or nest.

import { bytesRepr, floatRepr, strRepr } from "./literals.js";
import { Kind, type Nodes } from "./nodes.js";
import { decodeText, sliceWhole } from "./text.js";
import { className } from "./to-guest.js";
import { readTyped, typedName, typedRepr } from "./typed.js";

const DEEPEST = 50;
const LONGEST_TYPE_NAME = 200;
const LONGEST_INT_BITS = 14_000;
// The opening, the closing and the empty form.
const BRACKETS = new Map([
  [Kind.List, ["[", "]", "[]"]],
  [Kind.Tuple, ["(", ")", "()"]],
  [Kind.Dict, ["{", "}", "{}"]],
  [Kind.Set, ["{", "}", "set()"]],
  [Kind.FrozenSet, ["frozenset({", "})", "frozenset()"]],
]);

/** The name of a node's Python type. */
export function typeName(nodes: Nodes, node: number): string {
  const kind = nodes.kind(node);
  if (kind === Kind.Handle) return "handle";
  if (kind === Kind.Opaque) return startOf(nodes, node + 1, LONGEST_TYPE_NAME);
  if (kind === Kind.None) return "NoneType";
  return typedName(kind) ?? Kind[kind === Kind.BigInt ? Kind.Int : kind].toLowerCase();
}

function startOf(nodes: Nodes, node: number, most: number): string {
  return sliceWhole(decodeText(nodes.bytes(node, 3 * most + 8)), 0, most + 2);
}

function bigIntRepr(nodes: Nodes, node: number): string {
  const start = startOf(nodes, node, 2);
  const sign = start.startsWith("-") ? 1 : 0;
  const firstBits = parseInt(start.charAt(sign), 16).toString(2).length;
  const bits = 4 * (nodes.size(node) - sign - 1) + firstBits;
  return bits > LONGEST_INT_BITS ? `<int of ${bits} bits>` : String(nodes.integer(node));
}

function leafRepr(nodes: Nodes, node: number, most: number, handles: readonly unknown[]): string {
  switch (nodes.kind(node)) {
    case Kind.None:
      return "None";
    case Kind.Bool:
      return nodes.word(node) ? "True" : "False";
    case Kind.Int:
      return String(nodes.integer(node));
    case Kind.BigInt:
      return bigIntRepr(nodes, node);
    case Kind.Float:
      return floatRepr(nodes.real(node));
    case Kind.Str:
      return strRepr(nodes.size(node) <= most ? nodes.text(node) : startOf(nodes, node, most));
    case Kind.Bytes:
      return bytesRepr(nodes.bytes(node, most));
    case Kind.Handle:
      // The text goes to a model, and what a handle holds is the host's secret.
      return `<handle to a host ${className(handles[Number(nodes.integer(node + 1))])}>`;
    case Kind.Opaque:
      return startOf(nodes, node + 2, most);
    default:
      return typedRepr(readTyped(nodes, node));
  }
}

export function cut(text: string, most: number): string {
  return text.length > most ? `${sliceWhole(text, 0, most)}...` : text;
}

/** Ends in "..." where it would be longer than `most`. */
export function shortRepr(
  nodes: Nodes,
  root: number,
  most: number,
  handles: readonly unknown[] = [],
): string {
  let text = "";
  const enclosing: number[] = [];
  const write = (node: number): void => {
    const kind = nodes.kind(node);
    const [opening, closing = "", empty = ""] = BRACKETS.get(kind) ?? [];
    if (opening === undefined) {
      text += leafRepr(nodes, node, most, handles);
    } else if (nodes.size(node) === 0) {
      text += empty;
    } else if (enclosing.includes(node) || enclosing.length > DEEPEST) {
      text += `${opening}...${closing}`;
    } else {
      enclosing.push(node);
      let count = 0;
      for (const part of nodes.parts(node)) {
        if (text.length > most) break;
        text += count === 0 ? opening : kind === Kind.Dict && count % 2 === 1 ? ": " : ", ";
        write(part);
        count++;
      }
      text += kind === Kind.Tuple && count === 1 ? ",)" : closing;
      enclosing.pop();
    }
  };
  write(root);
  return cut(text, most);
}
