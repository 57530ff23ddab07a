import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { configure, disassemble, run, ScriptError, Session } from "cloche";

const inNode = (code, ...flags) =>
  execFileSync(process.execPath, [...flags, "--input-type=module", "-e", code], {
    cwd: new URL(".", import.meta.url),
    encoding: "utf8",
  });

test("a result has the value, the output and the usage", async () => {
  const result = await run("import sys\nprint('a')\nprint('b', file=sys.stderr)\n(1.0, 'x')");
  assert.deepEqual(
    [result.status, result.value, result.stdout, result.stderr, result.text],
    ["ok", [1, "x"], "a\n", "b\n", "a\nb\n(1.0, 'x')"],
  );
  assert.ok(result.usage.time > 0 && result.usage.steps > 0 && result.usage.peakMemory > 0);
  assert.equal(structuredClone(result).text, result.text);
  assert.equal((await run("")).text, "(no output)");
});

test("a failure is a result that says how to go on", async () => {
  const result = await run("order = {'customer_id': 7}\norder['customerId']");
  assert.deepEqual([result.error.type, result.error.line, result.line], ["KeyError", 2, 2]);
  assert.match(result.error.traceback, /^Traceback/);
  assert.equal(
    result.text,
    `KeyError: 'customerId' at line 2: order['customerId']\n${result.error.hint}\nStill defined: order (dict of 1).`,
  );
  assert.match(result.error.hint, /Did you mean 'customer_id'/);
  assert.throws(
    () => result.unwrap(),
    (error) => error instanceof ScriptError && error.result === result,
  );
});

test("text is cut in the middle and is always well formed", async () => {
  const result = await run("print('😀' * 5000)\nraise ValueError('😀' * 50 + chr(0xd800))");
  assert.ok(result.error.message.endsWith("😀\ud800") && result.text.includes("😀\\ud800"));
  for (const most of [0, 5, 100, 101, 102, 103]) {
    const short = result.forModel(most);
    assert.ok(short.length <= most && short.isWellFormed());
  }
  assert.match(result.forModel(100), /^😀+\n\[\.\.\. \d+ characters cut \.\.\.\]\n.+0xd800\)\)$/u);
});

for (const [stoppedBy, limits, code] of [
  ["time", { time: 0.05 }, "while True: pass"],
  ["wall", { wall: 2 }, "import time; time.sleep(1000)"],
  ["memory", { memory: "1MB" }, "'a' * 2**21"],
  ["output", { output: 10 }, "print('a' * 11)"],
  ["steps", { steps: 1000 }, "while True: pass"],
  ["tool_calls", { toolCalls: 2 }, "while True: tick()"],
]) {
  test(`the limit on ${stoppedBy} stops a cell, and only that cell`, async () => {
    const session = new Session({ tools: { tick() {} } });
    await session.set("kept", 1);
    const result = await session.run(code, { limits });
    assert.deepEqual([result.status, result.stoppedBy], ["stopped", stoppedBy]);
    assert.equal((await session.run("kept + len('a' * 2**21)")).value, 2 ** 21 + 1);
  });
}

test("sizes past 32 bits are not cut short", async () => {
  for (const size of ["2**31", "2**32", "2**32 + 3"]) {
    for (const code of [
      ...["'a' * n", "[0] * n", "(0,) * n", "bytes(n)", "bytearray(1).resize(n)", "'a'.zfill(n)"],
      ...["1 << 8 * n", "(1).to_bytes(n)", "import array; array.array('b', [0]) * n"],
      ...[
        "import io; f = io.BytesIO(); f.seek(n); f.write(b'a')",
        "import random; random.randbytes(n)",
      ],
      "import struct; struct.pack(f'{n}x')",
    ]) {
      const result = await run(`n = ${size}\n${code}`, { limits: { memory: null } });
      const outcome = result.stoppedBy ?? result.error?.type;
      assert.ok(["memory", "OverflowError"].includes(outcome), `${code}: ${result.text}`);
    }
  }
  const code = `n = 2**32 + 1
import struct, sys
'abc'[n:], 'abc'[:n], 'abc'[::n], 'a a a'.split(' ', n), 'aaa'.replace('a', 'b', n), 'abc'.find('b', n), \\
  5 >> n, len(range(n)), struct.calcsize(f'{n}q'), sys.maxsize`;
  assert.deepEqual((await run(code)).unwrap(), [
    ...["", "abc", "a", ["a", "a", "a"], "bbb", -1, 0],
    ...[2 ** 32 + 1, 2 ** 35 + 8, 2n ** 63n - 1n],
  ]);
});

test("output streams while the script runs, and the event loop turns", async () => {
  const controller = new AbortController();
  const seen = [];
  const onPrint = (stream, text) => {
    seen.push([stream, text]);
    setTimeout(() => controller.abort(), 20);
  };
  const code = "print('started')\ntry:\n  while True: pass\nfinally:\n  print('never')";
  const result = await run(code, { onPrint, signal: controller.signal, limits: { time: 100 } });
  assert.deepEqual([result.stoppedBy, result.line], ["interrupt", 3]);
  assert.deepEqual(seen, [["stdout", "started\n"]]);
});

test("a signal stops a sleep, a loop of tool calls, and a cell that has not begun", async () => {
  const tools = { tick() {}, async tock() {} };
  const limits = { toolCalls: null, time: 100 };
  for (const code of ["import time; time.sleep(200)", "while 1: tick()", "while 1: await tock()"]) {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 30);
    const result = await run(code, { tools, limits, signal: controller.signal });
    assert.equal(result.stoppedBy, "interrupt");
  }
  const early = await run("print(1)", { signal: AbortSignal.abort() });
  assert.deepEqual([early.stoppedBy, early.stdout], ["interrupt", ""]);
});

test("interrupt and close stop the cell under way, and no later one", async () => {
  const session = new Session({ limits: { time: 100 } });
  let running = session.run("while True: pass");
  await assert.rejects(session.run("1"), /running a cell already/);
  session.interrupt();
  assert.equal((await running).stoppedBy, "interrupt");
  session.interrupt();
  assert.equal((await session.run("1")).value, 1);
  running = session.run("while True: pass");
  session.close();
  assert.equal((await running).stoppedBy, "interrupt");
  await assert.rejects(session.run("1"), /closed/);
});

test("sessions take turns, and each keeps its own output", async () => {
  const code = "for i in range(3):\n  print(name)\n  for _ in range(10**6): pass";
  const results = await Promise.all(["a", "b"].map((name) => run(code, { inputs: { name } })));
  assert.deepEqual(
    results.map((result) => result.stdout),
    ["a\na\na\n", "b\nb\nb\n"],
  );
});

test("what onPrint throws reaches the caller, and the session goes on", async () => {
  const session = new Session({ onPrint: () => assert.fail("no room") });
  await assert.rejects(session.run("x = 1\nprint(x)\nwhile True: pass"), /no room/);
  assert.equal((await session.run("x")).value, 1);
});

test("variables can be listed, read, set and completed", async () => {
  const session = new Session();
  assert.deepEqual(session.variables(), {});
  await session.set("orders", [1, 2]);
  await session.run("import math\nspan = range(2)");
  assert.deepEqual(session.variables(), { orders: "list of 2", span: "range" });
  assert.deepEqual(await session.get("span"), [0, 1]);
  assert.equal(await session.get("missing"), undefined);
  await session.set("__hidden__", 1);
  assert.equal(await session.get("__hidden__"), 1);
  assert.deepEqual(await session.complete("x = math.sq"), ["math.sqrt"]);
  await assert.rejects(session.get("print('hi')"), /cannot be the name of a variable/);
});

test("problems are found before anything runs", async () => {
  const code = "tick()\nimport pandas\nadress";
  const problems = await new Session({ tools: { tick() {} } }).check(code);
  assert.deepEqual(
    problems.map(({ line, type }) => [line, type]),
    [
      [2, "ModuleNotFoundError"],
      [3, "NameError"],
    ],
  );
  const calls = async (code, preflight) =>
    (await run(code, { tools: { tick() {} }, preflight })).calls.length;
  assert.deepEqual([await calls(code), await calls(code, null)], [0, 1]);
  assert.deepEqual([await calls("tick()\nadress"), await calls("tick()\nadress", "names")], [1, 0]);
});

test("imports can be narrowed, and the clock and randomness pinned", async () => {
  assert.equal((await run("import json", { modules: ["math"] })).error.type, "ModuleNotFoundError");
  const code = "import random, time\ntime.time(), random.random()";
  const pinned = { now: new Date(1e12), seed: -7 };
  const { value } = await run(code, pinned);
  assert.deepEqual([value, value[0]], [(await run(code, pinned)).value, 1e9]);
  const [first, second] = [(await run(code)).value, (await run(code)).value];
  assert.ok(first[1] !== second[1] && Math.abs(first[0] - Date.now() / 1000) < 600);
  const last = await run("import secrets\nany(secrets.token_bytes(200_000)[-100:])");
  assert.equal(last.value, true);
});

test("every time zone is as the system's file has it", async () => {
  const listing = readFileSync("/usr/share/zoneinfo/tzdata.zi", "utf8");
  const names = [...listing.matchAll(/^(?:Z|L \S+) (\S+)/gm)].map((match) => match[1]);
  const files = new Map(names.map((name) => [name, readFileSync(`/usr/share/zoneinfo/${name}`)]));
  const code = `from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo
def readings(zone):
    return [f"{datetime(year, 7, 1, tzinfo=zone):%z %Z}" for year in (1890, 1944, 1985, 2025, 2090)]
sum(readings(ZoneInfo(name)) == readings(ZoneInfo.from_file(BytesIO(files[name]))) for name in files)`;
  assert.ok(names.length > 400);
  assert.equal(
    (await run(code, { inputs: { files }, limits: { time: 200 } })).unwrap(),
    names.length,
  );
});

test("characters have their names and normal forms", async () => {
  const code = `import unicodedata
unicodedata.name("é"), unicodedata.lookup("snowman"), "\\N{HANGUL SYLLABLE GA}", unicodedata.name("\\0", None), \\
  unicodedata.normalize("NFKC", "ﬁe\\u0301"), unicodedata.decomposition("½"), len(unicodedata.normalize("NFKD", "\\ufdfa"))`;
  assert.deepEqual((await run(code)).unwrap(), [
    "LATIN SMALL LETTER E WITH ACUTE",
    "☃",
    "가",
    null,
    "fié",
    "<fraction> 0031 2044 0032",
    18,
  ]);
  assert.equal(
    (await run("import unicodedata; unicodedata.lookup('x' * 200)")).error.type,
    "KeyError",
  );
});

test("the bytecode can be listed", async () => {
  assert.match(await disassemble("total = 1"), /total/);
  await assert.rejects(disassemble("1 +"), (error) => error.result.error.type === "SyntaxError");
});

test("the caller's mistakes are named", async () => {
  for (const [options, message] of [
    [{ limit: {} }, /no option "limit"/],
    [{ limits: { tool_calls: 1 } }, /no limit "tool_calls".*toolCalls/],
    [{ limits: { memory: "lots" } }, /a size such as "64MB"/],
    [{ limits: { time: -1 } }, /0 or more/],
    [{ limits: { time: "1" } }, /a number or null/],
    [{ inputs: { "a b": 1 } }, /cannot be the name/],
    [{ inputs: new Map() }, /plain object/],
    [{ modules: "math" }, /must be an array/],
    [{ now: 0 }, /must be a Date/],
    [{ seed: 0.5 }, /an integer/],
    [{ signal: new AbortController() }, /an AbortSignal/],
    [{ preflight: "types" }, /preflight must be/],
    [{ tools: [() => 1] }, /"" cannot be the name of a tool/],
    [{ tools: { f: 1 } }, /a tool must be of type function/],
    [{ tools: { f() {}, "f.g"() {} } }, /both a tool and a namespace/],
  ]) {
    await assert.rejects(run("1", options), message);
  }
  await assert.rejects(run(), /code must be of type string/);
  assert.throws(() => configure({}), /before the engine is first used/);
});

test("the files can be given as bytes, and a missing one is named when it is needed", () => {
  const code = `import { readFileSync } from "node:fs";
    import { configure, run } from "cloche";
    configure({ wasm: readFileSync("../dist/cloche.wasm"), zones: "file:///no/zones.bin" });
    console.log((await run("1 + 2")).value);
    await run("import zoneinfo; zoneinfo.ZoneInfo('UTC')").catch((error) => console.log(error.path));`;
  assert.equal(inNode(code), "3\n/no/zones.bin\n");
});

test("on too small a stack the engine crashes, and a new one takes over", () => {
  const code = `import { run, Session } from "cloche";
    const bystander = new Session();
    await bystander.run("x = 1");
    console.log((await run("x = []\\nfor _ in range(990): x = [x]\\nlen(repr(x))")).stoppedBy);
    console.log((await bystander.run("x")).stoppedBy, (await run("1 + 2")).value);`;
  assert.equal(inNode(code, "--stack-size=70"), "crash\ncrash 3\n");
});
