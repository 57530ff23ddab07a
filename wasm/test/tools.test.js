import assert from "node:assert/strict";
import { test } from "node:test";
import { Approve, Deny, Opaque, Raise, Return, run, Session, stubs, tool } from "cloche";

const never = () => new Promise(() => undefined);

function refunds(options = {}) {
  const done = [];
  const refund = tool(async (order, amount) => done.push(order) && amount, {
    parameters: ["order: str", "amount: float"],
    pause: (call) => call.args.amount > 100,
  });
  return { done, session: new Session({ tools: { refund }, ...options }) };
}

test("without parameters, keywords come as a last object", async () => {
  const result = await run("crm.find(1, 'a', limit=2), crm.find()", {
    tools: { "crm.find": (...args) => args },
  });
  assert.deepEqual(result.value, [[1, "a", { limit: 2 }], []]);
  assert.deepEqual(result.calls[0].args, { args: [1, "a"], limit: 2 });
  assert.match(result.calls[1].id, /^[\da-f]{16}-2$/);
});

test("with parameters, arguments are bound and checked", async () => {
  const parameters = ["to: str", "tags: list[dict[str, int | None]] | None = None", "copies = 1"];
  const tools = [tool((to, tags, copies = 1) => [to, tags, copies], { name: "send", parameters })];
  const result = await run("send('a'), send(copies=2, to='b', tags=())", { tools });
  assert.deepEqual(result.value, [
    ["a", null, 1],
    ["b", [], 2],
  ]);
  for (const [code, message] of [
    ["send()", "is missing the required argument 'to'"],
    ["send('a', [], 1, 2)", "takes 3 positional arguments, and got 4"],
    ["send('a', to='b')", "got multiple values for argument 'to'"],
    ["send('a', copeis=2)", "got an unexpected keyword argument 'copeis'"],
    ["send(None)", "argument 'to' must be str, not NoneType"],
    ["send('a', 5)", "argument 'tags' must be list[dict[str, int | None]] | None, not int"],
  ]) {
    const { error } = await run(code, { tools });
    assert.equal(
      error.message,
      `send() ${message}. Signature: send(${parameters.join(", ").replace("s = ", "s=")})`,
    );
  }
  assert.match((await run("send('a', copeis=2)", { tools })).error.hint, /copies/);
});

test("calls that are awaited together run at once", async () => {
  const waiting = [];
  const meet = (n) =>
    new Promise((resolve) => {
      if (waiting.push(() => resolve(2 * n)) === 3) waiting.reverse().forEach((go) => go());
    });
  const code = "import asyncio\nawait asyncio.gather(meet(1), meet(2), also(3))";
  const tools = { meet: async (n) => meet(n), also: tool(meet, { async: true }) };
  assert.deepEqual((await run(code, { tools })).value, [2, 4, 6]);
});

test("a plain function may give a promise, at any depth of the script", async () => {
  const tools = { weight: (n) => new Promise((resolve) => setTimeout(resolve, 1, -n)) };
  const result = await run("sorted([1, 3, 2], key=weight), await weight(4)", { tools });
  assert.deepEqual(result.value, [[3, 2, 1], -4]);
});

test("a tool may run another sandbox", async () => {
  const tools = { inner: async (code) => (await run(code)).stdout };
  const result = await run("print('outer', await inner('print(1)'))", { tools });
  assert.equal(result.stdout, "outer 1\n\n");
});

test("a call that the script cancels, or outlives, is aborted", async () => {
  const aborted = [];
  async function hang(name) {
    this.signal.onabort = () => aborted.push(name);
    await never();
  }
  const code = `import asyncio
try: await asyncio.wait_for(hang('late'), 0.01)
except TimeoutError: stop()
await hang('left')`;
  const stop = () => void setTimeout(() => session.interrupt(), 500);
  const session = new Session({ tools: { hang, stop } });
  const result = await session.run(code);
  assert.equal(result.stoppedBy, "interrupt");
  assert.deepEqual(aborted, ["late", "left"]);
  assert.match(result.text, /Already done, do not repeat: stop\(\) at line 3\./);
  assert.match(result.text, /Cut short, and may have taken effect: hang\(args=\('late',\)\) at/);
});

test("what a tool throws is an exception in the script", async () => {
  class ApiError extends RangeError {}
  class RateLimitError extends ApiError {}
  class Unlisted extends RateLimitError {}
  const named = (name) => Object.assign(new Error("why"), { name });
  for (const [thrown, type, message = "why"] of [
    [new Error("why"), "Exception"],
    [new TypeError("why"), "TypeError"],
    [new SyntaxError("why"), "ValueError"],
    [named("TimeoutError"), "TimeoutError"],
    [named("OddError"), "Exception"],
    [named("SystemExit"), "Exception"],
    [new Unlisted("why"), "RateLimitError"],
    ["why", "Exception"],
    [undefined, "Exception", "undefined"],
  ]) {
    const tools = { fail: () => Promise.reject(thrown) };
    const { error } = await run("fail()", { tools, errors: [RateLimitError, ApiError] });
    assert.deepEqual([error.type, error.message], [type, message]);
  }
  const code = "issubclass(RateLimitError, ApiError) and issubclass(ApiError, ValueError)";
  assert.equal((await run(code, { errors: [RateLimitError, ApiError] })).value, true);
  const broken = () => ({
    get field() {
      throw new TypeError("getter");
    },
  });
  assert.equal((await run("broken()", { tools: [broken] })).error.message, "getter");
});

test("an error that propagates passes every handler of the script", async () => {
  class Interrupt extends Error {}
  const ask = async () => Promise.reject(new Interrupt());
  const session = new Session({ tools: [ask], propagate: [Interrupt] });
  await assert.rejects(session.run("x = 1\ntry: await ask()\nfinally: x = 2"), Interrupt);
  assert.equal(await session.get("x"), 1);
});

test("a tool can end the run", async () => {
  const tools = { answer: tool((text) => text, { endsRun: true }) };
  const result = await run("try: answer('done')\nfinally: print('never')", { tools });
  assert.deepEqual([result.status, result.value, result.text], ["ok", "done", "'done'"]);
});

test("a result that passes the memory limit stops the cell", async () => {
  const tools = { flood: () => "a".repeat(2 ** 22) };
  const result = await run("try: flood()\nexcept Exception: pass", {
    tools,
    limits: { memory: "1MB" },
  });
  assert.equal(result.stoppedBy, "memory");
});

test("the log keeps large arguments short, and is bounded", async () => {
  const tools = { note: tool(() => null, { parameters: ["x"] }) };
  const code = "for i in range(25_000): note(i)\nnote('a' * 1000)\n1 / 0";
  const result = await run(code, { tools, limits: { toolCalls: null, time: 200 } });
  assert.ok(result.calls.length >= 10_000 && result.calls.length <= 20_000);
  assert.deepEqual(result.calls.at(-1).args.x, new Opaque("str", `'${"a".repeat(199)}...`));
  assert.match(result.text, /repeat: 24991 earlier calls, note\(x=24991\) at line 1/);
});

test("a batch of calls pauses once the others have settled", async () => {
  const { session, done } = refunds();
  const code = `import asyncio
print('before')
await asyncio.gather(*(refund(name, 1 if name == 'a' else 200) for name in 'abcde'), return_exceptions=True)`;
  let result = await session.run(code);
  assert.deepEqual([result.status, session.status, done], ["paused", "paused", ["a"]]);
  assert.match(
    result.text,
    /^before\nWaiting for approval: refund\(order='b', amount=200\) at line 3, /,
  );
  const [b, c, d, e] = session.pending.map((call) => call.id);
  await assert.rejects(session.run("1"), /paused/);
  await assert.rejects(session.resume({ other: Approve() }), /no pending call has the id "other"/);
  await assert.rejects(session.resume({ [b]: Approve }), /is not Approve\(\)/);
  result = await session.resume({ [b]: Approve(), [c]: Deny("too much") });
  assert.deepEqual(
    result.pending.map((call) => call.id),
    [d, e],
  );
  result = await session.resume(
    new Map([
      [d, Return(7)],
      [e, Raise(new TypeError("no"))],
    ]),
  );
  assert.equal(
    result.text,
    "before\n[1, 200, PermissionError('the call of refund() was denied: too much'), 7, TypeError('no')]",
  );
  assert.deepEqual([done, result.calls.length, session.status], [["a", "b"], 5, "idle"]);
  await assert.rejects(session.resume({}), /not paused/);
});

test("a paused session shows its variables, and can be abandoned or interrupted", async () => {
  const { session, done } = refunds();
  await session.run("x = [1]\ntry: await refund('a', 200)\nfinally: x = 2");
  assert.deepEqual(await session.get("x"), [1]);
  session.abandon();
  assert.deepEqual([await session.get("x"), session.pending], [[1], []]);
  const { pending } = await session.run("await refund('a', 200)");
  session.interrupt();
  const result = await session.resume({ [pending[0].id]: Approve() });
  assert.deepEqual([result.stoppedBy, done], ["interrupt", []]);
});

test("paused time counts toward no limit", async () => {
  const { session } = refunds();
  await session.run("import asyncio");
  const { pending } = await session.run("await refund('a', 200)", { limits: { wall: 2 } });
  await new Promise((resolve) => setTimeout(resolve, 2100));
  assert.equal((await session.resume({ [pending[0].id]: Approve() })).value, 200);
});

test("hooks see each call arrive, start and end", async () => {
  const events = [];
  const { session } = refunds({
    onCall: (call) => events.push(`${call.args.order} arrived`),
    onCallState: (call, state, detail) => events.push(`${call.args.order} ${state} ${detail}`),
  });
  const code =
    "await refund('a', 1)\ntry: await refund('b', 200)\nexcept OSError: await refund('c', 300)";
  const { pending } = await session.run(code);
  await session.resume({ [pending[0].id]: Deny("no") });
  session.abandon();
  assert.deepEqual(events, [
    ...["a arrived", "a running undefined", "a returned 1"],
    ...["b arrived", "b denied no", "c arrived", "c cancelled undefined"],
  ]);
});

test("stubs are Python, whatever a description holds", async () => {
  const description = 'Finds """someone""".\n\\n "';
  const tools = {
    "crm.find": tool(async () => null, { parameters: ["name: str"], returns: "dict", description }),
    tick() {},
  };
  const text = stubs(tools);
  assert.match(text, /^class crm:\n {4}@staticmethod\n {4}async def find\(name: str\) -> dict:\n/);
  assert.ok(text.endsWith("\n\ndef tick(*args, **keywords): ...\n"));
  assert.equal((await run(`${text}crm.find.__doc__.strip()`)).value, description);
  assert.match((await run("help(crm.find)", { tools })).stdout, /async def crm.find\(name: str\)/);
});
