import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Approve, Return, Session, SnapshotError, tool } from "cloche";

const PYTHON = fileURLToPath(new URL("../../.venv/bin/python", import.meta.url));
const PEER = fileURLToPath(new URL("peer.py", import.meta.url));
const approveAll = (session) => new Map(session.pending.map((call) => [call.id, Approve()]));

// peer.py has the same two.
const tools = {
  look_up: tool((key) => key, { parameters: ["key"] }),
  refund: tool(async (amount) => 2 * amount, { parameters: ["amount: float"], pause: true }),
};

// Its value depends on hashes, identities and the generator of random numbers being alike.
const SCRIPT = `import asyncio, datetime, decimal, random, re, zoneinfo
class Order: pass
keys = ["tea", "é" * 40, b"x", 2**70, 1.5, (1, "a"), None, frozenset("ab"), decimal.Decimal("0.1"), int, len]
order = Order()
table, members = dict.fromkeys([*keys, order]), set(keys)
hashes = [hash(key) for key in table]
paris = datetime.datetime(2025, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
matches = re.finditer(r"\\d+", "1 22 333")
next(matches)
random.seed(5)
print("before", look_up("a"), len(look_up((1.0, b""))))
amounts = await asyncio.gather(refund(100), refund(0.25))
assert all(key in table for key in [*keys, order]) and hashes == [hash(key) for key in table]
print(amounts, members, hashes, f"{paris:%Z}", next(matches)[0], random.random())
amounts[2]`;

function inPython(action, input) {
  return execFileSync(PYTHON, [PEER, action], { input });
}

async function pausedSession() {
  const session = new Session({ tools, seed: 1 });
  assert.equal((await session.run(SCRIPT)).status, "paused");
  return session;
}

async function finish(session) {
  const pending = session.pending.map(({ id, name, args, line }) => ({ id, name, args, line }));
  return { pending, text: (await session.resume(approveAll(session))).text };
}

test("a snapshot from here resumes in the native engine, as it would have here", async () => {
  const session = await pausedSession();
  const native = JSON.parse(inPython("finish", await session.dump({ key: "secret" })));
  assert.match(
    native.text,
    /^before a 2\n\[200, 0\.5\] .* CEST 22 .*\nIndexError.*look_up\(key=\(1\.0, b''\)\)/s,
  );
  assert.deepEqual(native, await finish(session));
});

test("a snapshot from the native engine resumes here, as it would have there", async () => {
  const bytes = inPython("start", SCRIPT);
  const here = await finish(await Session.load(bytes, { tools, key: "secret" }));
  assert.deepEqual(here, JSON.parse(inPython("finish", bytes)));
  assert.equal(here.text, (await finish(await pausedSession())).text);
});

// The host that tests/snapshots/scenario.h describes.
const storedTools = {
  pause: (value) => value,
  later: async (value) => value,
  connect: () => Symbol(),
};
const stored = new URL("../../tests/snapshots/", import.meta.url);
const snapshots = readdirSync(stored, { recursive: true }).filter((name) =>
  name.endsWith(".snapshot"),
);
assert.ok(snapshots.length > 0);

for (const name of snapshots) {
  test(`the stored ${name} finishes, also after being saved again`, async () => {
    const beside = (ending) => readFileSync(new URL(name.replace(/\.snapshot$/, ending), stored));
    const [nextCell = ""] = /# After loading:.*/s.exec(beside(".py")) ?? [];
    const original = beside(".snapshot");
    const again = await (await Session.load(original, { tools: storedTools })).dump();
    for (const bytes of [original, again]) {
      let printed = "";
      const onPrint = (_, text) => (printed += text);
      const session = await Session.load(bytes, { tools: storedTools, onPrint, preflight: null });
      if (session.status === "paused") (await session.resume(approveAll(session))).unwrap();
      (await session.run(nextCell)).unwrap();
      assert.equal(printed, String(beside(".out")));
    }
  });
}

test("a fork goes its own way, with ids of its own", async () => {
  const session = new Session({ tools });
  const connection = Symbol();
  await session.run("log = [look_up(1)]\nprint('before')\nlog.append(await refund(2))\nlog, held", {
    inputs: { held: connection },
  });
  const fork = await session.fork();
  assert.notEqual(fork.pending[0].id, session.pending[0].id);
  const forked = await fork.resume({ [fork.pending[0].id]: Return("other") });
  const result = await session.resume(approveAll(session));
  assert.deepEqual(
    [forked.value, result.value],
    [
      [[1, "other"], connection],
      [[1, 4], connection],
    ],
  );
  assert.deepEqual([forked.stdout, forked.calls[0]], ["before\n", result.calls[0]]);
  assert.deepEqual(await (await session.fork()).get("log"), [1, 4]);
});

test("a call whose handle a snapshot lost is not made", async () => {
  const tools = { use: tool(assert.fail, { pause: true }) };
  const session = new Session({ tools });
  await session.run("use([held])", { inputs: { held: Symbol() } });
  const once = await Session.load(await session.dump(), { tools });
  const twice = await Session.load(await once.dump(), { tools });
  const { error } = await twice.resume(approveAll(twice));
  assert.match(error.message, /^use\(\) was not called: an argument held a handle/);
});

test("bytes that cannot be used are a SnapshotError", async () => {
  const bytes = await (await pausedSession()).dump({ key: "secret" });
  const altered = bytes.with(bytes.length >> 1, ~bytes[bytes.length >> 1]);
  for (const [given, options] of [
    [bytes, { tools }],
    [bytes, { tools, key: "other" }],
    [bytes, { key: "secret" }],
    [altered, { tools, key: "secret" }],
    [bytes.subarray(0, 100), { tools, key: "secret" }],
    [new Uint8Array(), {}],
  ]) {
    await assert.rejects(Session.load(given, options), SnapshotError);
  }
  await assert.rejects(Session.load("text"), /must be a Uint8Array/);
  await assert.rejects(Session.load(bytes, { tools, key: "" }), /key is empty/);
  await assert.rejects(new Session().dump({ key: new Uint8Array() }), /key is empty/);
  const key = new TextEncoder().encode("secret");
  assert.equal((await Session.load(bytes.buffer, { tools, key })).pending.length, 2);
});
