// The built site in Chromium, used as a visitor would use it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { build } from "../site.js";

let site, address, browser;

before(async () => {
  site = await build();
  address = await site.serve(0);
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await browser?.close();
  await site?.close();
});

// Every test also checks that the page threw nothing and asked no other host for anything.
function visit(name, act, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 860 },
      ...options,
    });
    context.setDefaultTimeout(60_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(error.error()));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) => request.url().startsWith(address) || faults.push(request.url()),
    );
    const page = await context.newPage();
    try {
      await page.goto(address);
      await act(page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const reach = (page, state) => page.locator(`#status.${state}`).waitFor();
const text = (page, selector) => page.locator(selector).textContent();
const script = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const markedLine = (page, severity) => text(page, `.cm-line:has(.cm-lintRange-${severity})`);

async function write(page, code) {
  await page.getByLabel("Python script").click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(code);
}

async function run(page, code, state) {
  await write(page, code);
  await page.keyboard.press("Control+Enter");
  await reach(page, state);
}

async function runExample(page, title, state) {
  await press(page, title);
  await press(page, "Run");
  await reach(page, state);
}

async function upload(page, buffer) {
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Open a session");
  await (
    await chooser
  ).setFiles({ name: "a.cloche", mimeType: "application/octet-stream", buffer });
}

visit("a run shows its output, value, calls, usage and bytecode", async (page) => {
  await runExample(page, "Data task", "ok");
  assert.match(await text(page, "#stubs"), /def get_orders\(customer_id: int\)/);
  assert.match(await text(page, "#output"), /^Amber Ltd: 12 orders\n/);
  assert.match(await text(page, ".ending div"), /^\[(\('\w+ Ltd', \d+\)(, )?){3}\]$/);
  assert.match(await text(page, "#usage"), /s running.*B memory7 tool calls/);
  assert.equal(await page.locator(".bar.returned").count(), 7);
  assert.match(await text(page, "#bytecode"), /list_customers/);
});

visit("concurrent calls overlap on the timeline", async (page) => {
  await runExample(page, "Fan-out", "ok");
  const bars = await Promise.all(
    (await page.locator(".bar").all()).map((bar) => bar.boundingBox()),
  );
  const firstEnd = Math.min(...bars.map((bar) => bar.x + bar.width));
  assert.deepEqual(
    bars.map((bar) => bar.x < firstEnd - 0.5),
    [true, true, true, true, false, false],
  );
});

visit("an error is marked on its line, with a hint", async (page) => {
  await run(page, "prices = {'tea': 3}\nprices['Tea']\nprint('unreached')", "error");
  assert.equal(await markedLine(page, "error"), "prices['Tea']");
  assert.match(await text(page, ".ending"), /KeyError[^]*Did you mean 'tea'/);
  await run(page, "x = 1\nx = = 2", "error");
  await page.getByText("SyntaxError").waitFor();
  assert.equal(await markedLine(page, "error"), "x = = 2");
});

visit("an import is refused before any call", async (page) => {
  await runExample(page, "Refused import", "error");
  assert.equal(await markedLine(page, "error"), "import subprocess");
  assert.match(await text(page, "#usage"), /0 tool calls/);
});

visit("limits can be edited, and a bad one runs nothing", async (page) => {
  await page.getByLabel("Running time").fill("-1");
  await press(page, "Run");
  assert.equal(await text(page, "#status"), "Ready");
  await page.getByLabel("Running time").fill("0.25");
  await runExample(page, "Runaway loop", "stopped");
  assert.match(await text(page, ".ending"), /0\.25 s/);
});

for (const [kind, code] of [
  ["a loop", "while True: pass"],
  ["a flood of output", "while True: print('working' * 9); sum(range(20000))"],
  ["a sleep", "import time; time.sleep(900)"],
  ["one long builtin call", "sum(range(10**5)); pow(3, 7**70000, 11**60000)"],
]) {
  visit(`Stop ends ${kind}, whose output has streamed, and the next run works`, async (page) => {
    await page.getByLabel("Running time").fill("900");
    await page.getByLabel("With waits").fill("900");
    await page.locator("#printed").fill("65536");
    await run(page, `print('working')\n${code}`, "running");
    await page.locator("#output .stdout", { hasText: "working" }).first().waitFor();
    await press(page, "Stop");
    await reach(page, "stopped");
    await run(page, "6 * 7", "ok");
    assert.equal(await text(page, ".ending div"), "42");
  });
}

visit(
  "a paused session is downloaded, opened after a reload, approved and denied",
  async (page) => {
    await runExample(page, "Approval", "paused");
    const [source, printed] = [await script(page), await text(page, "#output")];
    assert.equal(printed, "Refunded 65.5 for A-200\n");
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download the session" }).click();
    const snapshot = readFileSync(await (await download).path());

    await press(page, "Data task");
    await page.reload();
    await upload(page, snapshot);
    await reach(page, "paused");
    assert.deepEqual([await script(page), await text(page, "#output")], [source, printed]);
    assert.match(await markedLine(page, "warning"), /issue_refund/);
    await press(page, "Approve");
    await page.getByText("Refunded 206.5 for A-203").waitFor();

    await upload(page, snapshot);
    await press(page, "Deny");
    await page.getByText(/Skipped A-203: .*a person said no/).waitFor();
    await reach(page, "ok");
    assert.equal(await text(page, ".ending div"), "['A-200', 'A-206']");
  },
);

visit("a file that is no session is refused, and the paused one is kept", async (page) => {
  await runExample(page, "Approval", "paused");
  await upload(page, Buffer.from("not a session"));
  await page.getByText(/could not be opened: .*snapshot/).waitFor();
  await press(page, "Approve");
  await reach(page, "ok");
});

visit("Stop drops a paused session", async (page) => {
  await runExample(page, "Approval", "paused");
  await press(page, "Stop");
  await reach(page, "stopped");
  assert.equal(await text(page, "#approvals"), "");
});

visit("a share link holds the script, and does not run it", async (page) => {
  const code = "print('a+b & c=%20 #é😀')\n1 + 1";
  await write(page, code);
  await press(page, "Share");
  await page.waitForURL(/#code=/);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await other.getByText("def get_orders").waitFor();
  assert.equal(await script(other), code);
  assert.match(await text(other, "#lesson"), /came from a link/);
  assert.deepEqual([await text(other, "#status"), await text(other, "#output")], ["Ready", ""]);
  await press(other, "Run");
  await other.locator("#output", { hasText: "a+b & c=%20 #é😀" }).waitFor();
});

visit("HTML stays text in prints, values, calls and errors", async (page) => {
  const html = "<img id=planted src=x>";
  await run(page, `print('${html}')\nawait get_weather('${html}')\n'${html}'`, "ok");
  assert.equal(await text(page, "#output"), `${html}\nValue'${html}'`);
  assert.ok((await text(page, "#timeline")).includes(html));
  assert.equal(await page.locator("#planted").count(), 0);
  await run(page, `issue_refund('${html}', 500)\nraise ValueError('${html}')`, "paused");
  assert.ok((await text(page, "#approvals")).includes(html));
  await press(page, "Approve");
  await reach(page, "error");
  assert.ok((await text(page, ".ending")).includes(html));
  assert.equal(await page.locator("#planted").count(), 0);
});

visit("an edit survives a reload, and the keyboard can leave the editor", async (page) => {
  await write(page, "mine = 1");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.evaluate(() => document.activeElement.id), "output");
  await page.reload();
  assert.equal(await script(page), "mine = 1");
});

visit(
  "a dark phone shows all of it without scrolling sideways",
  async (page) => {
    await runExample(page, "Approval", "paused");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(16, 22, 20)");
    await press(page, "Switch between light and dark");
    assert.equal(await background(), "rgb(243, 245, 241)");
  },
  { viewport: { width: 375, height: 740 }, colorScheme: "dark" },
);
