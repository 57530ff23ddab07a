// What a snapshot holds for the host: a JSON object that every binding reads and writes alike.

import { type Argument, byName, LONGEST_ARGUMENT } from "./arguments.js";
import { shortRepr, typeName } from "./repr.js";
import { SnapshotError } from "./result.js";
import { isPlainObject, toGuest } from "./to-guest.js";
import { type Entry, Transcript } from "./transcript.js";
import { Opaque } from "./typed.js";

function fromJson(name: string, value: unknown): Argument {
  const nodes = toGuest(value).read();
  return { name, value, type: typeName(nodes, 0), repr: shortRepr(nodes, 0, LONGEST_ARGUMENT) };
}

function fromRepr(name: string, type: string, repr: string): Argument {
  const isNumber = type === "float" && Number.isFinite(Number(repr));
  return { name, type, repr, value: isNumber ? Number(repr) : new Opaque(type, repr) };
}

/** Whether it comes back from JSON as it is. */
function isJson({ name, value, repr }: Argument): boolean {
  if (repr.includes("<handle")) return false;
  try {
    return fromJson(name, JSON.parse(JSON.stringify(value))).repr === repr;
  } catch {
    return false; // a bigint or a cycle
  }
}

function writeCall({ counter, id, name, named, line, state, handles }: Entry, nonce: string) {
  const others = named.filter((each) => !isJson(each));
  return {
    ...{ counter, name, line },
    args: byName(named, (each) => (others.includes(each) ? each.repr : each.value)),
    reprs: others.length > 0 ? byName(others, (each) => each.type) : undefined,
    id: id === `${nonce}-${counter}` ? undefined : id, // made before a fork
    state: state === "done" ? undefined : state,
    lost_handle: handles !== "none" || undefined,
  };
}

export function writeAnnex(nonce: string, transcript = new Transcript()): string {
  const { stdout, stderr, unlisted } = transcript;
  const calls = [...transcript.entries.values()].map((entry) => writeCall(entry, nonce));
  return JSON.stringify({ nonce, stdout, stderr, calls, unlisted });
}

function damaged(): never {
  throw new SnapshotError("the snapshot's annex is damaged");
}

const objectIn = (value: unknown = {}) => (isPlainObject(value) ? value : damaged());
const textIn = (value: unknown = "") => (typeof value === "string" ? value : damaged());
const numberIn = (value: unknown = 0) => (Number.isSafeInteger(value) ? Number(value) : damaged());

function parse(text: string): unknown {
  try {
    return JSON.parse(text || "{}");
  } catch {
    return damaged();
  }
}

function readCall(call: Record<string, unknown>, nonce: string): Entry {
  const { state = "done" } = call;
  const [counter, types] = [numberIn(call.counter), objectIn(call.reprs)];
  return {
    counter,
    id: textIn(call.id ?? `${nonce}-${counter}`),
    name: textIn(call.name),
    line: numberIn(call.line),
    named: Object.entries(objectIn(call.args)).map(([name, value]) =>
      Object.hasOwn(types, name)
        ? fromRepr(name, textIn(types[name]), textIn(value))
        : fromJson(name, value),
    ),
    state: state === "done" || state === "not done" ? state : "started",
    handles: call.lost_handle === true ? "lost" : "none",
  };
}

/** The nonce may be empty. */
export function readAnnex(text: string): { nonce: string; transcript: Transcript } {
  const { nonce, stdout, stderr, unlisted, calls = [] } = objectIn(parse(text));
  const transcript = new Transcript();
  transcript.stdout = textIn(stdout);
  transcript.stderr = textIn(stderr);
  transcript.unlisted = numberIn(unlisted);
  for (const call of Array.isArray(calls) ? calls : damaged()) {
    transcript.add(readCall(objectIn(call), textIn(nonce)));
  }
  return { nonce: /^[\da-f]{0,64}$/i.test(textIn(nonce)) ? textIn(nonce) : damaged(), transcript };
}
