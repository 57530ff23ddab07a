// The package as it is, with no bundler, in a page and in a worker of Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";

// It runs in the browser, so it can use nothing of this file.
async function probe(deepPrograms) {
  const { Approve, run, Session, tool } = await import("/dist/index.js");
  const zone = await run(`import datetime, re, zoneinfo
moment = datetime.datetime(2025, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
re.findall(r"[A-Z]+", moment.tzname() * 1000)[0][:4] + "\\N{BULLET}"`);
  const stopped = await run("while True: pass", {
    signal: AbortSignal.timeout(50),
    limits: { time: 100 },
  });
  const tools = { double: tool(async (n) => 2 * n, { pause: true }) };
  const session = new Session({ tools });
  await session.run("await double(21)");
  const loaded = await Session.load(await session.dump(), { tools });
  const resumed = await loaded.resume({ [loaded.pending[0].id]: Approve() });
  const crashed = [];
  for (const [name, source] of deepPrograms) {
    const code = name.endsWith(".gen.py") ? (await run(source)).stdout : source;
    if ((await run(code)).stoppedBy === "crash") crashed.push(name);
  }
  return [zone.text, stopped.stoppedBy, resumed.value, crashed];
}

const limits = new URL("../../tests/limits/", import.meta.url);
const deepPrograms = readdirSync(limits)
  .filter((name) => name.startsWith("depth_"))
  .map((name) => [name, readFileSync(new URL(name, limits), "utf8")]);
const outcome = `await (${probe})(${JSON.stringify(deepPrograms)}).catch(String)`;
const dist = (name) => readFileSync(new URL(`../dist/${name}`, import.meta.url));
const FILES = new Map([
  ["/", ["text/html", '<script type="module" src="page.js"></script>']],
  [
    "/page.js",
    [
      "text/javascript",
      `const worker = await new Promise((resolve) => {
        new Worker("worker.js", { type: "module" }).onmessage = (event) => resolve(event.data);
      });
      fetch("report", { method: "POST", body: JSON.stringify({ worker, page: ${outcome} }) });`,
    ],
  ],
  ["/worker.js", ["text/javascript", `postMessage(${outcome});`]],
  ["/dist/index.js", ["text/javascript", dist("index.js")]],
  ["/dist/cloche.wasm", ["application/wasm", dist("cloche.wasm")]],
  ["/dist/unicode.wasm", ["application/wasm", dist("unicode.wasm")]],
  ["/dist/zones.bin", ["application/octet-stream", dist("zones.bin")]],
]);

test("it works in a page and in a worker", { timeout: 600_000 }, async (context) => {
  const server = createServer(async (request, response) => {
    if (request.url === "/report") server.emit("report", await json(request));
    const [type, body] = FILES.get(request.url) ?? ["text/plain", ""];
    response.writeHead(body ? 200 : 404, { "content-type": type }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());

  const profile = mkdtempSync(join(tmpdir(), "cloche-"));
  const flags = [
    ...["--headless", "--no-sandbox", "--disable-gpu", `--user-data-dir=${profile}`],
    ...["--remote-debugging-pipe", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  ];
  const browser = spawn("chromium", [...flags, `http://127.0.0.1:${server.address().port}/`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const exit = once(browser, "exit");
  context.after(async () => {
    browser.kill();
    await exit;
    rmSync(profile, { recursive: true, force: true, maxRetries: 20 });
  });

  const [report] = await Promise.race([once(server, "report"), exit]);
  const expected = ["'CEST•'", "interrupt", 42, []];
  assert.deepEqual(report, { worker: expected, page: expected });
});
