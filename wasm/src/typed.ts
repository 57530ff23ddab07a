// Python's values that JavaScript has no type for.

import { floatRepr, strRepr } from "./literals.js";
import { hasText, Kind, type Nodes, type NodeWriter } from "./nodes.js";

export type TypeName =
  | "date"
  | "time"
  | "datetime"
  | "timedelta"
  | "timezone"
  | "ZoneInfo"
  | "Decimal"
  | "Fraction"
  | "UUID"
  | "complex"
  | "float";

// A value as its nodes have it: the numbers, then the text or the zone.
interface Parts {
  numbers?: number[];
  text?: string;
  zone?: Typed;
}

interface Form {
  kind: Kind;
  example: string;
  /** Gives nothing for text of the wrong shape. The engine checks the ranges. */
  parse(text: string): Parts | undefined;
  show(parts: Required<Pick<Parts, "numbers">> & Parts): string;
  repr(parts: Required<Pick<Parts, "numbers">> & Parts, shown: string): string;
}

const MICROSECONDS_PER_DAY = 86_400_000_000n;
const DATE = String.raw`(\d{4})-(\d\d)-(\d\d)`;
const CLOCK = String.raw`(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,6}))?)?`;
const ZONE = String.raw`(Z|[+-][\d:.]+|\[[\w/+-]+\])?`;
const REAL = String.raw`(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan)`;

function match(pattern: string, text: string): (string | undefined)[] | undefined {
  return new RegExp(`^(?:${pattern})$`, "i").exec(text)?.slice(1);
}

const padded = (number: number | bigint, width = 2): string => String(number).padStart(width, "0");
const microseconds = (digits = ""): number => Number(digits.padEnd(6, "0"));
const fraction = (micro: number | bigint): string => (micro ? `.${padded(micro, 6)}` : "");
const real = (text = "0"): number => Number(text.replace(/inf(inity)?/i, "Infinity"));

function parseClock([hour, minute, second, digits]: (string | undefined)[]): number[] {
  return [Number(hour), Number(minute), Number(second ?? 0), microseconds(digits)];
}

function parseTime(found: (string | undefined)[], before: number[]): Parts {
  const zone = found[4];
  const numbers = [...before, ...parseClock(found), 0];
  if (zone?.startsWith("[")) return { numbers, zone: new Typed("ZoneInfo", zone.slice(1, -1)) };
  return { numbers, zone: zone ? new Typed("timezone", zone) : undefined };
}

function showDate([year = 0, month = 0, day = 0]: number[]): string {
  return `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
}

function showTime([hour = 0, minute = 0, second = 0, micro = 0]: number[], zone?: Typed): string {
  const suffix = zone?.type === "ZoneInfo" ? `[${zone.text}]` : (zone?.text ?? "");
  return `${padded(hour)}:${padded(minute)}:${padded(second)}${fraction(micro)}${suffix}`;
}

function timeArguments(numbers: number[], zone: Typed | undefined, isFoldFirst: boolean): string {
  const shown = numbers.slice(0, 4);
  while (shown.length > 2 && shown.at(-1) === 0) shown.pop();
  const named = [numbers[4] ? "fold=1" : "", zone ? `tzinfo=${typedRepr(zone)}` : ""];
  return [...shown, ...(isFoldFirst ? named : named.reverse()).filter(Boolean)].join(", ");
}

function splitDelta(total: bigint): number[] {
  const rest = ((total % MICROSECONDS_PER_DAY) + MICROSECONDS_PER_DAY) % MICROSECONDS_PER_DAY;
  return [(total - rest) / MICROSECONDS_PER_DAY, rest / 1_000_000n, rest % 1_000_000n].map(Number);
}

function deltaRepr(numbers: number[]): string {
  const named = ["days", "seconds", "microseconds"].flatMap((name, index) =>
    numbers[index] ? [`${name}=${numbers[index]}`] : [],
  );
  return `datetime.timedelta(${named.join(", ") || "0"})`;
}

function textForm(
  kind: Kind,
  example: string,
  shape: string,
  repr: (text: string) => string,
): Form {
  return {
    kind,
    example,
    parse: (text) => match(shape, text) && { text },
    show: ({ text = "" }) => text,
    repr: (_, text) => repr(text),
  };
}

const FORMS: Record<TypeName, Form> = {
  date: {
    kind: Kind.Date,
    example: "2025-03-14",
    parse(text) {
      const found = match(DATE, text);
      return found && { numbers: found.map(Number) };
    },
    show: ({ numbers }) => showDate(numbers),
    repr: ({ numbers }) => `datetime.date(${numbers.join(", ")})`,
  },
  time: {
    kind: Kind.Time,
    example: "09:30:00",
    parse(text) {
      const found = match(CLOCK + ZONE, text);
      return found && parseTime(found, []);
    },
    show: ({ numbers, zone }) => showTime(numbers, zone),
    repr: ({ numbers, zone }) => `datetime.time(${timeArguments(numbers, zone, false)})`,
  },
  datetime: {
    kind: Kind.DateTime,
    example: "2025-03-14T09:30:00+01:00",
    parse(text) {
      const found = match(`${DATE}[T ]${CLOCK}${ZONE}`, text);
      return found && parseTime(found.slice(3), found.slice(0, 3).map(Number));
    },
    show: ({ numbers, zone }) => `${showDate(numbers)}T${showTime(numbers.slice(3), zone)}`,
    repr({ numbers, zone }) {
      const time = timeArguments(numbers.slice(3), zone, true);
      return `datetime.datetime(${numbers.slice(0, 3).join(", ")}, ${time})`;
    },
  },
  timedelta: {
    kind: Kind.TimeDelta,
    example: "90.5",
    parse(text) {
      const [sign, seconds, digits] = match(String.raw`(-?)(\d+)(?:\.(\d{1,6}))?`, text) ?? [];
      if (seconds === undefined) return undefined;
      const total = BigInt(seconds) * 1_000_000n + BigInt(microseconds(digits));
      return { numbers: splitDelta(sign ? -total : total) };
    },
    show({ numbers: [days = 0, seconds = 0, micro = 0] }) {
      const total = BigInt(days) * MICROSECONDS_PER_DAY + BigInt(seconds * 1e6 + micro);
      const size = total < 0 ? -total : total;
      return `${total < 0 ? "-" : ""}${String(size / 1_000_000n)}${fraction(size % 1_000_000n)}`;
    },
    repr: ({ numbers }) => deltaRepr(numbers),
  },
  timezone: {
    kind: Kind.TimeZone,
    example: "+01:00",
    parse(text) {
      const found = match(`([+-])${CLOCK}`, /^z$/i.test(text) ? "+00:00" : text);
      if (!found) return undefined;
      const [hours = 0, minutes = 0, seconds = 0, micro = 0] = parseClock(found.slice(1));
      const offset = ((hours * 60 + minutes) * 60 + seconds) * 1e6 + micro;
      return { numbers: [found[0] === "-" ? 0 - offset : offset] };
    },
    show({ numbers: [offset = 0] }) {
      const size = Math.abs(offset);
      const clock = [size / 3600e6, (size / 60e6) % 60, (size / 1e6) % 60, size % 1e6];
      return (offset < 0 ? "-" : "+") + showTime(clock.map(Math.floor)).replace(/:00$/, "");
    },
    repr({ numbers: [offset = 0], text }) {
      if (offset === 0 && text === undefined) return "datetime.timezone.utc";
      const name = text === undefined ? "" : `, ${strRepr(text)}`;
      return `datetime.timezone(${deltaRepr(splitDelta(BigInt(offset)))}${name})`;
    },
  },
  ZoneInfo: textForm(Kind.ZoneInfo, "Europe/Paris", String.raw`[\w/+-]+`, (text) => {
    return `zoneinfo.ZoneInfo(key=${strRepr(text)})`;
  }),
  Decimal: textForm(Kind.Decimal, "19.90", String.raw`[+-]?(?:${REAL}|s?nan\d*)`, (text) => {
    return `Decimal('${text}')`;
  }),
  Fraction: textForm(Kind.Fraction, "2/3", String.raw`-?\d+(?:/0*[1-9]\d*)?`, (text) => {
    return `Fraction(${(text.includes("/") ? text : `${text}/1`).replace("/", ", ")})`;
  }),
  UUID: textForm(
    Kind.Uuid,
    "12345678-1234-5678-1234-567812345678",
    String.raw`[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}`,
    (text) => `UUID('${text}')`,
  ),
  complex: {
    kind: Kind.Complex,
    example: "1+2j",
    parse(text) {
      const bare = text.replace(/^\((.*)\)$/, "$1");
      const found = match(`(?:([+-]?${REAL})(?=[+-]))?([+-]?${REAL})j`, bare);
      return found && { numbers: found.map((part) => real(part)) };
    },
    show({ numbers }) {
      const [first = "", second = ""] = numbers.map((part) => floatRepr(part).replace(/\.0$/, ""));
      return first === "0" ? `${second}j` : `(${first}${second.replace(/^(?!-)/, "+")}j)`;
    },
    repr: (_, text) => text,
  },
  float: {
    kind: Kind.Float,
    example: "3.0",
    parse: (text) => match(`[+-]?${REAL}`, text) && { numbers: [real(text)] },
    show: ({ numbers: [number = 0] }) => floatRepr(number),
    repr: (_, text) => text,
  },
};

const TYPE_NAMES = new Map(
  Object.entries(FORMS).map(([name, { kind }]) => [kind, name as TypeName]),
);
// A value's text leaves out a few details, such as a zone's name, which still go back in with it.
const partsOf = new WeakMap<Typed, Parts>();

/** A Python value that JavaScript has no type for. It goes back in as what it was. */
export class Typed {
  constructor(
    readonly type: TypeName,
    /** ISO 8601 for dates and times, seconds for a timedelta, and otherwise Python's str(). */
    readonly text: string,
  ) {
    if (!Object.hasOwn(FORMS, type)) {
      throw new TypeError(`the type must be one of ${Object.keys(FORMS).join(", ")}`);
    }
    const parts = FORMS[type].parse(text);
    if (!parts)
      throw new TypeError(`a ${type} is written as "${FORMS[type].example}", not "${text}"`);
    partsOf.set(this, parts);
    Object.freeze(this);
  }

  toString(): string {
    return this.text;
  }

  toJSON(): string {
    return this.text;
  }
}

/** A script's object that has no form in the host, such as a function. */
export class Opaque {
  constructor(
    readonly type: string,
    readonly repr: string,
  ) {}

  toString(): string {
    return this.repr;
  }
}

/** @internal Python's name for a kind that is read as a Typed. */
export function typedName(kind: Kind): TypeName | undefined {
  return TYPE_NAMES.get(kind);
}

/** @internal */
export function readTyped(nodes: Nodes, node: number): Typed {
  const type = typedName(nodes.kind(node)) ?? "float";
  const parts: Parts & { numbers: number[] } = { numbers: [] };
  if (hasText(nodes.kind(node))) parts.text = nodes.text(node);
  for (const part of nodes.parts(node)) {
    const kind = nodes.kind(part);
    if (kind === Kind.Int) parts.numbers.push(Number(nodes.integer(part)));
    else if (kind === Kind.Float) parts.numbers.push(nodes.real(part));
    else if (kind === Kind.Str) parts.text = nodes.text(part);
    else if (kind !== Kind.None) parts.zone = readTyped(nodes, part);
  }
  const made = Object.create(Typed.prototype) as Typed;
  partsOf.set(made, parts);
  return Object.freeze(Object.assign(made, { type, text: FORMS[type].show(parts) }));
}

/** @internal */
export function writeTyped(writer: NodeWriter, value: Typed): void {
  const { kind } = FORMS[value.type];
  const { numbers = [], text, zone } = partsOf.get(value) ?? {};
  if (kind === Kind.Float) {
    writer.real(numbers[0] ?? 0);
  } else if (hasText(kind)) {
    writer.text(kind, value.text);
  } else {
    const hasTail = [Kind.Time, Kind.DateTime, Kind.TimeZone].includes(kind);
    const node = writer.add(kind, numbers.length + (hasTail ? 1 : 0));
    for (const number of numbers) writer[kind === Kind.Complex ? "real" : "integer"](number);
    if (zone) writeTyped(writer, zone);
    else if (text !== undefined) writer.text(Kind.Str, text);
    else if (hasTail) writer.add(Kind.None);
    writer.close(node);
  }
}

/** @internal */
export function typedRepr(value: Typed): string {
  return FORMS[value.type].repr({ numbers: [], ...partsOf.get(value) }, value.text);
}
