import assert from "node:assert/strict";
import { test } from "node:test";
import { Opaque, run, Session, Typed } from "cloche";
import fc from "fast-check";

const valueOf = async (code, inputs) => (await run(code, { inputs })).unwrap();
const forAll = (arbitrary, check) =>
  fc.assert(fc.asyncProperty(arbitrary, check), { seed: 1, numRuns: 300 });

const text = fc.oneof(
  fc.string({ unit: "binary" }),
  fc
    .array(fc.constantFrom("\ud800x", "y\udfff", "\ufeff", "'", '"', "\\", "\0", "é", "\ud7ff"))
    .map((all) => all.join("")),
);
const big = fc.bigInt({ min: 2n ** 53n, max: 2n ** 300n }).chain((n) => fc.constantFrom(n, -n));
const { tree } = fc.letrec((tie) => ({
  tree: fc.oneof(
    { depthSize: "small" },
    fc.oneof(fc.constant(null), fc.boolean(), fc.maxSafeInteger(), fc.double(), big, text),
    fc.uint8Array(),
    fc.array(tie("tree")),
    fc.dictionary(fc.oneof(text, fc.constantFrom("__proto__", "toString")), tie("tree"), {
      noNullPrototype: true,
    }),
    fc
      .uniqueArray(fc.integer(), { minLength: 1 })
      .map((keys) => new Map(keys.map((key) => [key, -key || 1]))),
    fc.uniqueArray(fc.oneof(fc.integer(), text)).map((items) => new Set(items)),
  ),
}));

test("a value comes back as it went in", () =>
  forAll(tree, async (value) => assert.deepEqual(await valueOf("x", { x: value }), value)));

test("the text of a result is the value's repr", () =>
  forAll(tree, async (value) => {
    const session = new Session();
    const { text } = await session.run("[x]", { inputs: { x: value } });
    // JavaScript may know of characters that Python's Unicode tables do not.
    const ascii = async (repr) =>
      valueOf("ascii(eval(s, {'nan': 'nan', 'inf': 1e999}))", { s: repr });
    const repr = (await session.run("repr([x])")).value;
    if (/^[ -~]*$/.test(text)) assert.equal(text, repr);
    else assert.equal(await ascii(text), await ascii(repr));
  }));

test("floats are written with the digits that JavaScript finds", () =>
  forAll(fc.double({ noNaN: true, noDefaultInfinity: true, min: 1e-300 }), async (number) => {
    const inputs = { x: new Typed("float", String(number)) };
    const [shortest, long] = await valueOf("repr(x), f'{x:.99e}'", inputs);
    const digits = (text) => text.replace(/e.*|\./g, "").replace(/^0+|0+$/g, "");
    assert.deepEqual(
      [Number(shortest), digits(shortest)],
      [number, digits(number.toExponential())],
    );
    // The last digit may be a tie, which the two languages round differently.
    assert.equal(long.slice(0, 90), number.toExponential(99).slice(0, 90));
  }));

test("integers are numbers while that is exact", async () => {
  assert.deepEqual(await valueOf("[2**53 - 1, 2**53, 1 - 2**53, -2**53, -2**63, 2**63, -10**30]"), [
    ...[2 ** 53 - 1, 2n ** 53n, 1 - 2 ** 53, -(2n ** 53n)],
    ...[-(2n ** 63n), 2n ** 63n, -(10n ** 30n)],
  ]);
  const x = [1, 1n, 1.5, -0, 2 ** 53, undefined, new Typed("float", "3"), Buffer.from("a")];
  assert.equal(
    await valueOf("repr(x)", { x }),
    "[1, 1, 1.5, -0.0, 9007199254740992.0, None, 3.0, b'a']",
  );
});

test("a key named __proto__ is just a key", async () => {
  const value = await valueOf("{'__proto__': {'polluted': True}, 'constructor': 1}");
  assert.deepEqual(Object.keys(value), ["__proto__", "constructor"]);
  assert.equal(Object.getPrototypeOf(value), Object.prototype);
  assert.equal(value.polluted, undefined);
  assert.equal(await valueOf("x['__proto__']['polluted']", { x: value }), true);
  const result = await run("keys(__proto__={'a': 1})", { tools: { keys: Object.keys } });
  assert.deepEqual(result.value, ["__proto__"]);
  assert.deepEqual(Object.keys(result.calls[0].args), ["__proto__"]);
});

test("sharing and cycles are kept both ways", async () => {
  const [first, second, self] = await valueOf("a = {'n': 1}; b = [a, a]; b.append(b); b");
  assert.ok(first === second && self[2] === self);
  const shared = [];
  const x = { shared };
  x.self = x;
  assert.deepEqual(await valueOf("[x['self'] is x, x['shared'] is y]", { x, y: shared }), [
    true,
    true,
  ]);
});

test("a deep value crosses both ways", async () => {
  const depth = 300_000;
  const result = await run(`x = []\nfor _ in range(${depth}): x = [x]\nx`);
  let levels = 0;
  for (let at = result.value; at.length > 0; at = at[0]) levels++;
  assert.equal(levels, depth);
  assert.match(result.text, /^\[+\.\.\.]+$/);
  const count = "n = 0\nwhile x: x, n = x[0], n + 1\nn";
  assert.equal(await valueOf(count, { x: result.value }), depth);
});

test("what unfolds to a vast size costs the host little", async () => {
  const doubled = await run("x = [1]\nfor _ in range(200): x = [x, x]\nx");
  assert.equal(doubled.value[0], doubled.value[1]);
  assert.ok(doubled.text.length <= 1_000_003);
  const repeated = await valueOf("['a' * 10**7, bytes(10**7), 7**100000] * 100000");
  assert.ok(repeated.length === 300_000 && repeated[1] === repeated[4]);
});

test("a copy that takes too long stops the cell", async () => {
  // These are all alike to the hash tables of JavaScript engines.
  const session = new Session({ limits: { time: null } });
  await session.run("x = {n << 64 for n in range(1, 400_000)}");
  const result = await session.run("x", { limits: { time: 0.3 } });
  assert.equal(result.stoppedBy, "time");
  assert.equal((await session.run("len(x)")).value, 399_999);
});

test("keys of any kind make a Map, and arrays in keys are tuples", async () => {
  const value = await valueOf("{(1, 2): 'pair', frozenset([3]): 'set', None: 0}");
  assert.deepEqual(
    [...value],
    [
      [[1, 2], "pair"],
      [new Set([3]), "set"],
      [null, 0],
    ],
  );
  assert.equal(await valueOf("x[1, 2] + x[frozenset([3])]", { x: value }), "pairset");
  const loop = [];
  loop.push(loop);
  await assert.rejects(valueOf("x", { x: new Set([loop]) }), /a key cannot hold itself/);
});

const IMPORTS = `import datetime, zoneinfo
from datetime import date, time, timedelta, timezone, UTC
from decimal import Decimal
from fractions import Fraction
from uuid import UUID
paris = zoneinfo.ZoneInfo("Europe/Paris")
`;
for (const [code, type, text] of [
  ["date(987, 3, 4)", "date", "0987-03-04"],
  ["time(9, 30)", "time", "09:30:00"],
  ["time(9, 0, 0, 50, UTC, fold=1)", "time", "09:00:00.000050+00:00"],
  ["datetime.datetime(2025, 3, 14)", "datetime", "2025-03-14T00:00:00"],
  [
    "datetime.datetime(2025, 10, 26, 2, 30, tzinfo=paris, fold=1)",
    "datetime",
    "2025-10-26T02:30:00[Europe/Paris]",
  ],
  ["timedelta(seconds=-0.5)", "timedelta", "-0.500000"],
  ["timedelta.max", "timedelta", "86399999999999.999999"],
  ["timedelta()", "timedelta", "0"],
  ["timezone(-timedelta(hours=3, minutes=30), 'NST')", "timezone", "-03:30"],
  ["timezone(timedelta(seconds=61))", "timezone", "+00:01:01"],
  ["paris", "ZoneInfo", "Europe/Paris"],
  ["Decimal('-1.10E+30')", "Decimal", "-1.10E+30"],
  ["Fraction(-2, 3)", "Fraction", "-2/3"],
  ["Fraction(5)", "Fraction", "5"],
  ["UUID(int=1)", "UUID", "00000000-0000-0000-0000-000000000001"],
  ["complex(1.5, -2)", "complex", "(1.5-2j)"],
  ["1e20j", "complex", "1e+20j"],
]) {
  test(`${code} is a Typed`, async () => {
    const session = new Session();
    const result = await session.run(`${IMPORTS}x = ${code}\nx`);
    assert.deepEqual({ ...result.value }, { type, text });
    assert.equal(JSON.stringify(result.value), `"${text}"`);
    const inputs = { same: result.value, parsed: new Typed(type, text) };
    const { value } = await session.run("repr(x), repr(same), parsed == x", { inputs });
    assert.deepEqual(value, [result.text, result.text, true]);
  });
}

test("a Date is a datetime in UTC, and bad ones are refused", async () => {
  const x = new Date("2025-03-14T09:30:00.250Z");
  assert.equal(await valueOf("x.isoformat()", { x }), "2025-03-14T09:30:00.250000+00:00");
  await assert.rejects(valueOf("x", { x: new Date(NaN) }), /years 1 to 9999/);
  await assert.rejects(valueOf("x", { x: new Typed("date", "2025-02-30") }), /cannot be copied/);
  assert.throws(() => new Typed("Decimal", "ten"), /a Decimal is written as "19.90"/);
  assert.throws(() => new Typed("toString", ""), /must be one of date/);
});

test("a script cannot have the host call a function that it holds", async () => {
  const options = { tools: { echo: async (value) => value }, inputs: { f: assert.fail } };
  const { value } = await run("[await echo({'then': f}), {'toJSON': f}, {'other': f}]", options);
  assert.deepEqual(value, [
    new Map([["then", assert.fail]]),
    new Map([["toJSON", assert.fail]]),
    { other: assert.fail },
  ]);
});

test("other objects are handles going in, and opaque coming out", async () => {
  class Connection {
    password = "secret";
  }
  const x = new Connection();
  const result = await run("[x, print]", { inputs: { x } });
  assert.equal(result.value[0], x);
  assert.deepEqual(
    result.value[1],
    new Opaque("builtin_function_or_method", "<built-in function print>"),
  );
  assert.equal(result.text, "[<handle to a host Connection>, <built-in function print>]");
  assert.equal((await run("x.password", { inputs: { x } })).error.type, "AttributeError");
});
