// The packed package, installed in an empty folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

const source = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "cloche-"));
const inFolder = (command, ...args) =>
  execFileSync(command, args, { cwd: folder, encoding: "utf8" });

before(() => {
  const archive = inFolder("npm", "pack", "--silent", source).trim();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  inFolder("npm", "install", "--silent", "--offline", `./${archive}`);
});
after(() => rmSync(folder, { recursive: true }));

const SCRIPT = `import { run, tool, type Result } from "cloche";
const get_orders = tool(async (who: number) => [{ total: 120 }, { total: 5 * who }], {
  pause: (call) => call.line > 1,
});
const code = "sum(order['total'] for order in await get_orders(7))";
const result: Result = await run(code, { tools: { get_orders }, limits: { memory: "8MB" } });
console.log(result.value);
// @ts-expect-error
result.status === "fine";
`;

test("a tool-calling script passes the type checker, and runs", () => {
  writeFileSync(join(folder, "main.ts"), SCRIPT);
  inFolder(join(source, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "main.ts");
  assert.equal(inFolder(process.execPath, "main.js"), "155\n");
});

test("the public names are these, each of which must go on working", async () => {
  const cloche = await import(pathToFileURL(join(folder, "node_modules/cloche/dist/index.js")));
  const names = (object) => Object.getOwnPropertyNames(object).sort().join(" ");
  assert.equal(
    names(cloche),
    "Approve Deny Opaque Raise Result Return ScriptError Session SnapshotError Typed " +
      "configure disassemble run stubs tool",
  );
  assert.equal(
    names(cloche.Session.prototype),
    "abandon check close complete constructor dump fork get interrupt pending resume run set " +
      "status variables",
  );
  assert.equal(
    names(await cloche.run("")),
    "calls error line ok pending status stderr stdout stoppedBy text usage value",
  );
});

test("the module is 900 kB or less when gzipped", () => {
  const { length } = gzipSync(readFileSync(join(folder, "node_modules/cloche/dist/cloche.wasm")));
  assert.ok(length <= 900_000, `${length} bytes`);
});

test("the package has the engine's version, and its lock file names no registry", () => {
  const read = (path) => readFileSync(join(source, path), "utf8");
  const [, version] = /project\(cloche VERSION (\S+)/.exec(read("../CMakeLists.txt"));
  assert.equal(JSON.parse(read("package.json")).version, version);
  assert.doesNotMatch(read("package-lock.json"), /"resolved"/);
});

for (const page of ["README.md", "../docs/javascript.md"]) {
  const examples = [...readFileSync(join(source, page), "utf8").matchAll(/^```js\n(.*?)^```$/gms)];
  test(`the examples of ${page} run`, () => {
    assert.ok(examples.length > 0);
    for (const [, code] of examples) inFolder(process.execPath, "--input-type=module", "-e", code);
  });
}
