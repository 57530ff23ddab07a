// Runs scripts away from the page's thread.

import { disassemble, type Limits, type Result, Session, type SessionOptions, stubs } from "cloche";
import { TOOLS } from "./demo-tools.js";
import type { Report, Request } from "./messages.js";
import { describeCall, Recorder } from "./recorder.js";

// With the script in a variable, a downloaded session is a plain snapshot that any host can load.
const SOURCE = "__source__";

let current: { session: Session; recorder: Recorder } | undefined;

function send(report: Report): void {
  postMessage(report);
}

function newRecorder(): Recorder {
  return new Recorder((progress) => {
    send({ type: "progress", ...progress });
  });
}

function options(recorder: Recorder, limits: Limits): SessionOptions {
  return { tools: TOOLS, limits, onPrint: recorder.print, onCallState: recorder.callState };
}

async function begin(session: Session, recorder: Recorder, code: string): Promise<void> {
  current?.session.close();
  current = { session, recorder };
  const bytecode = await disassemble(code).catch(() => "The script does not compile.");
  send({ type: "started", code, bytecode });
}

function lineCount(text: string): number {
  return text === "" ? 0 : text.split("\n").length - Number(text.endsWith("\n"));
}

async function conclude(session: Session, result: Result): Promise<void> {
  const { status, stoppedBy, line, usage, stdout, stderr } = result;
  const printed = lineCount(stdout) + lineCount(stderr);
  send({
    ...{ type: "outcome", status, stoppedBy, line, usage },
    ending: result.text.split("\n").slice(printed).join("\n"),
    callCount: result.calls.length,
    pending: result.pending.map((call) => ({
      id: call.id,
      label: describeCall(call),
      line: call.line,
    })),
    snapshot: status === "paused" ? await session.dump() : undefined,
  });
}

async function run(code: string, limits: Limits): Promise<void> {
  const recorder = newRecorder();
  const session = new Session(options(recorder, limits));
  await begin(session, recorder, code);
  const inputs = { [SOURCE]: code };
  await conclude(session, await recorder.during(() => session.run(code, { inputs })));
}

async function open(snapshot: ArrayBuffer, limits: Limits): Promise<void> {
  const recorder = newRecorder();
  const session = await Session.load(snapshot, options(recorder, limits));
  if (session.status !== "paused") {
    session.close();
    throw new Error("that session is not paused, so there is nothing to go on with");
  }
  const code = await session.get(SOURCE);
  await begin(session, recorder, typeof code === "string" ? code : "# No source was saved.\n");
  const result = await session.resume({});
  await recorder.during(() => {
    recorder.print("stdout", result.stdout);
    recorder.print("stderr", result.stderr);
    return Promise.resolve();
  });
  await conclude(session, result);
}

async function handle(request: Request): Promise<void> {
  if (request.type === "run") return run(request.code, request.limits);
  if (request.type === "open") return open(request.snapshot, request.limits);
  if (current === undefined) return;
  const { session, recorder } = current;
  if (request.type === "decide") {
    const decisions = { [request.id]: request.decision };
    await conclude(session, await recorder.during(() => session.resume(decisions)));
  } else {
    session.interrupt();
    if (session.status === "paused") await conclude(session, await session.resume({}));
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  handle(data).catch((error: unknown) => {
    send({ type: "failure", message: error instanceof Error ? error.message : String(error) });
  });
});
send({ type: "ready", stubs: stubs(TOOLS) });
// Fetches and compiles the engine while the visitor reads. If that fails, the first run says so.
new Session().run("import asyncio, collections").catch(() => undefined);
