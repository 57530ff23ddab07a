// Binds a script's arguments to a tool's parameters.

import { strRepr } from "./literals.js";
import { Kind, type Nodes } from "./nodes.js";
import { shortRepr, typeName } from "./repr.js";
import { type CopyBudget, setOwn, toHost } from "./to-host.js";
import type { Definition, Parameter } from "./tools.js";
import { Opaque } from "./typed.js";

/** One argument of a call. */
export interface Argument {
  name: string;
  value: unknown;
  /** Its Python type, and the start of its repr. */
  type: string;
  repr: string;
}

export interface Binding {
  /** What the tool's function gets. */
  values: unknown[];
  named: Argument[];
  /** What the script gets in place of a call, if the arguments do not fit. */
  fault?: [type: string, message: string];
}

export const LONGEST_ARGUMENT = 200;
const LONGEST_KEYWORD = 100;

// The types that each annotation takes, beyond its own.
const CHECKED_TYPES = new Map<string, string[]>([
  ["None", ["NoneType"]],
  ["int", ["bool"]],
  ["float", ["int", "bool"]],
  ["list", ["tuple"]],
  ["tuple", ["list"]],
  ["set", ["frozenset"]],
  ...["bool", "str", "bytes", "dict"].map((name): [string, string[]] => [name, []]),
]);

/** Judges only the outermost type, and only against builtin ones. */
function fits(type: string, annotation: string): boolean {
  let outer = annotation;
  for (let before = ""; before !== outer;)
    [before, outer] = [outer, outer.replace(/\[[^[]*?]/g, "")];
  return outer.split("|").some((each) => {
    const others = CHECKED_TYPES.get(each.trim());
    return !others || each.trim() === type || others.includes(type);
  });
}

function faultIn(parameters: Parameter[], count: number, named: Argument[]): string | undefined {
  const most = parameters.length;
  if (count > most) {
    return `takes ${most} positional argument${most === 1 ? "" : "s"}, and got ${count}`;
  }
  const given = new Set<string>();
  for (const { name, type } of named) {
    const parameter = parameters.find((each) => each.name === name);
    const shown = strRepr(name.slice(0, LONGEST_KEYWORD));
    if (!parameter) return `got an unexpected keyword argument ${shown}`;
    if (given.has(name)) return `got multiple values for argument ${shown}`;
    if (!fits(type, parameter.type))
      return `argument ${shown} must be ${parameter.type}, not ${type}`;
    given.add(name);
  }
  const missing = parameters.filter(({ name, isOptional }) => !isOptional && !given.has(name));
  if (missing.length === 0) return undefined;
  const names = missing.map(({ name }) => strRepr(name)).join(", ");
  return `is missing the required argument${missing.length === 1 ? "" : "s"} ${names}`;
}

export function byName(named: readonly Argument[], valueOf = (each: Argument) => each.value) {
  const args: Record<string, unknown> = {};
  for (const each of named) {
    // A keyword must not pass for another argument of the same name.
    setOwn(args, Object.hasOwn(args, each.name) ? `**${each.name}` : each.name, valueOf(each));
  }
  return args;
}

/** For the log: a large value becomes an Opaque with the start of its repr. */
export function shortened(argument: Argument): Argument {
  const { type, repr } = argument;
  const isWhole = repr.length <= LONGEST_ARGUMENT && !/<int of |\.\.\.[\])}]/.test(repr);
  return isWhole ? argument : { ...argument, value: new Opaque(type, repr) };
}

export function hasHandle(nodes: Nodes): boolean {
  const end = nodes.skip(nodes.skip(0));
  let node = 0;
  while (node < end && nodes.kind(node) !== Kind.Handle) node++;
  return node < end;
}

/** `nodes` has a tuple of the arguments and then a dict of the keywords. Throws CopyStopped. */
export function bind(
  tool: Definition,
  nodes: Nodes,
  handles: readonly unknown[],
  budget: CopyBudget,
): Binding {
  const dict = nodes.skip(0);
  const [args, keywords] = toHost(nodes, [0, dict], handles, budget) as [
    unknown[],
    Record<string, unknown>,
  ];
  const describe = (name: string, value: unknown, node: number): Argument => ({
    name,
    value,
    type: typeName(nodes, node),
    repr: shortRepr(nodes, node, LONGEST_ARGUMENT, handles),
  });
  const { parameters } = tool;
  const named: Argument[] = [];
  if (parameters && args.length <= parameters.length) {
    for (const node of nodes.parts(0)) {
      named.push(describe(parameters[named.length]?.name ?? "", args[named.length], node));
    }
  } else if (args.length > 0) {
    named.push(describe("args", args, 0));
  }
  let key: string | undefined;
  for (const node of nodes.parts(nodes.resolve(dict))) {
    if (key !== undefined) named.push(describe(key, keywords[key], node));
    key = key === undefined ? nodes.text(node) : undefined;
  }
  if (!parameters) return { values: nodes.size(dict) > 0 ? [...args, keywords] : args, named };

  const fault = faultIn(parameters, args.length, named);
  return {
    values: parameters.map(({ name }) => named.find((each) => each.name === name)?.value),
    named,
    // The engine finds a near-miss keyword in this form of message.
    fault: fault
      ? ["TypeError", `${tool.name}() ${fault}. Signature: ${tool.name}${tool.signature}`]
      : undefined,
  };
}
