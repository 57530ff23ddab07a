// The engine's own language tests and limit cases, on the WebAssembly build.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { run, Session } from "cloche";

const MEMORY = 64 << 20;

function programsIn(name) {
  const folder = new URL(`../../tests/${name}/`, import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".py"));
  assert.ok(files.length > 0);
  return files.sort().map((file) => {
    const read = (ending) => readFileSync(new URL(file.replace(/\.py$/, ending), folder), "utf8");
    return { file, read };
  });
}

for (const { file, read } of programsIn("language")) {
  test(`language/${file}`, async () => {
    const result = await run(read(".py"), { limits: { time: 280 }, now: new Date(1.8e12) });
    assert.ok(result.ok, result.error?.traceback ?? result.text);
    assert.equal(result.stdout, read(".out"));
  });
}

// The first line of each lists the outcomes that it may have. A .gen.py file prints the program.
for (const { file, read } of programsIn("limits")) {
  test(`limits/${file}`, async () => {
    const listed = /^# expect: (.*)/.exec(read(".py"))[1].split("|");
    const allows = (outcome) => listed.includes("any") || listed.includes(outcome);
    const source = file.endsWith(".gen.py") ? (await run(read(".py"))).stdout : read(".py");
    assert.notEqual(source, "");
    const session = new Session({ limits: { memory: MEMORY, time: 280 } });
    const result = await session.run(source, { limits: { time: allows("time") ? 0.5 : 280 } });
    const outcome = result.stoppedBy ?? result.error?.type ?? "ok";
    assert.ok(allows(outcome.replace("IndentationError", "SyntaxError")), outcome);
    assert.ok(result.usage.peakMemory <= 2 * MEMORY);
    assert.equal((await session.run("print(6 * 7)")).stdout, "42\n");
    session.close();
  });
}
