// Drives one cell, from its start to its end and across pauses.

import { bind, type Binding, byName, hasHandle } from "./arguments.js";
import { checkDecisions, type Decision, type Decisions } from "./decisions.js";
import { Crash, type Listener, type Stream } from "./engine.js";
import type { AllLimits } from "./limits.js";
import { Kind, type Nodes } from "./nodes.js";
import type { CallState, Settings } from "./options.js";
import { nextTurn } from "./platform.js";
import { shortRepr } from "./repr.js";
import type { Call, Result } from "./result.js";
import { Progress, type Report, type Sandbox } from "./sandbox.js";
import { type Handles, toGuest } from "./to-guest.js";
import { type CopyBudget, CopyStopped, toHost } from "./to-host.js";
import type { Definition, ToolContext } from "./tools.js";
import { type Ending, type Entry, Transcript } from "./transcript.js";

/** What a cell needs of its session. */
export interface Surroundings {
  sandbox: Sandbox;
  settings: Settings;
  handles: Handles;
  idOf: (counter: number) => string;
}

/** An open call. */
interface Request {
  tool: Definition;
  binding: Binding;
  call: Call;
  entry: Entry;
  /** Made when the tool first asks for its signal. */
  controller?: AbortController;
}

const SLICE_MILLISECONDS = 8;
const LEAST_COPY_MILLISECONDS = 250;
const LONGEST_TIMER = 2 ** 31 - 1;
const LONGEST_VALUE = 1_000_000;
// A script that is busy with other tasks may soon make more calls for the same batch of approvals.
const MOST_BUSY_ROUNDS = 16;
const LOST_HANDLE =
  "an argument held a handle to a host object, which was dropped when the session was saved";
const NOT_COPIED = "a date, zone or key in it is not valid in Python";

const NO_REPORT: Report = {
  ...{ stoppedBy: "", type: "", message: "", sourceLine: "", traceback: "", hint: "", line: 0 },
  usage: { time: 0, steps: 0, peakMemory: 0 },
};

export function copyBudget({ time, memory }: AllLimits): CopyBudget {
  return { milliseconds: Math.max(time * 1000, LEAST_COPY_MILLISECONDS), bytes: memory };
}

function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as Partial<PromiseLike<unknown>> | null | undefined)?.then === "function";
}

function valueRepr(nodes: Nodes, handles: Handles): string {
  return nodes.kind(0) === Kind.None ? "" : shortRepr(nodes, 0, LONGEST_VALUE, handles.objects);
}

export class Cell implements Listener {
  readonly #around: Surroundings;
  readonly #sandbox: Sandbox;
  readonly #budget: CopyBudget;
  readonly #held = new Map<number, Request>();
  readonly #running = new Map<number, Request>();
  /** Decisions and the outcomes of promises, in the order that they came. */
  #news: [Request, Decision][] = [];
  #final: Ending | undefined;
  #hasAnswered = false;
  #isStopping = false;
  #busyRounds = 0;
  #sliceEnd = 0;
  #wake: (() => void) | undefined;

  constructor(
    around: Surroundings,
    readonly limits: AllLimits,
    readonly transcript = new Transcript(),
  ) {
    this.#around = around;
    this.#sandbox = around.sandbox;
    this.#budget = copyBudget(limits);
    around.sandbox.listener = this;
  }

  get pending(): Call[] {
    return [...this.#held.values()].map((request) => request.call);
  }

  get isStopping(): boolean {
    return this.#isStopping;
  }

  print(stream: Stream, text: string): void {
    this.transcript[stream] += text;
    this.#around.settings.onPrint?.(stream, text);
  }

  isDue(): boolean {
    return performance.now() >= this.#sliceEnd;
  }

  interrupt(): void {
    this.#isStopping = true;
    this.#wake?.();
  }

  /** For a cell that was loaded or forked: pauses it on all its open calls. */
  holdOpenCalls(): void {
    const entries = [...this.transcript.entries.values()];
    const lost = new Set(
      entries.filter((each) => each.handles === "lost").map((each) => each.counter),
    );
    for (let request; (request = this.#nextRequest());) {
      if (lost.has(request.entry.counter)) {
        request.entry.handles = "lost";
        request.binding.fault = [
          "RuntimeError",
          `${request.tool.name}() was not called: ${LOST_HANDLE}`,
        ];
      }
      this.#held.set(request.entry.counter, request);
    }
    this.#sandbox.pause();
  }

  /** Ends the pause. A mistake in `given` throws before anything changes. */
  decide(given: Decisions): void {
    const ids = this.pending.map((call) => call.id);
    const decisions = checkDecisions(given, ids);
    for (const request of [...this.#held.values()]) {
      const decision = decisions.get(request.call.id);
      if (!decision) continue;
      this.#held.delete(request.entry.counter);
      this.#news.push([request, decision]);
    }
    this.#busyRounds = 0;
    this.#sandbox.resume();
  }

  /** Runs until the cell ends or pauses. `start` starts one that is new. */
  async drive(start?: () => void): Promise<Result> {
    try {
      this.#sliceEnd = performance.now() + SLICE_MILLISECONDS;
      start?.();
      if (this.#isStopping) this.#sandbox.interrupt();
      return this.#conclude(await this.#run(), this.#sandbox.report());
    } catch (error) {
      if (error instanceof CopyStopped) return this.#stopCopying(error);
      if (!(error instanceof Crash)) throw error;
      const report = { ...NO_REPORT, stoppedBy: "crash", message: error.message };
      return this.#conclude({ status: "stopped", variables: {} }, report);
    }
  }

  /** Tells the tools that are still running that no reply is wanted. */
  cancelCalls(): void {
    const open = [...this.#running.values(), ...this.#held.values()];
    this.#running.clear();
    this.#held.clear();
    for (const request of open) request.controller?.abort();
    for (const request of open) this.#tell(request, "cancelled");
  }

  async #run(): Promise<Ending> {
    const sandbox = this.#sandbox;
    for (let progress = sandbox.progress(); ; progress = sandbox.advance()) {
      if (progress === Progress.Waiting) {
        const ending = await this.#serve();
        if (ending) return ending;
        // Between slices, the next poll stops the script instead, which then knows its line.
        if (this.#isStopping) sandbox.interrupt();
      } else if (progress === Progress.Finished) {
        const nodes = sandbox.value();
        const [value] = toHost(nodes, [0], this.#around.handles.objects, this.#budget);
        return { status: "ok", value, repr: valueRepr(nodes, this.#around.handles) };
      } else if (progress !== Progress.Yielded) {
        const status = progress === Progress.Failed ? "error" : "stopped";
        return { status, variables: sandbox.variables() };
      }
      if (this.isDue()) {
        await nextTurn();
        this.#sliceEnd = performance.now() + SLICE_MILLISECONDS;
      }
      this.#hasAnswered = false;
    }
  }

  #conclude(ending: Ending, report: Report): Result {
    if (ending.status !== "paused") this.cancelCalls();
    return this.transcript.result(ending, report);
  }

  #stopCopying({ limit, message }: CopyStopped): Result {
    // A cell that waits for a call ends at that call's line.
    this.#sandbox.interrupt();
    this.#sandbox.advance();
    const hint = "Hand over less data at a time.";
    const report = { ...this.#sandbox.report(), stoppedBy: limit, message, hint };
    return this.#conclude({ status: "stopped", variables: this.#sandbox.variables() }, report);
  }

  /** Takes up new calls and news until the script can go on, or gives how it ends instead. */
  async #serve(): Promise<Ending | undefined> {
    this.#takeNews();
    for (let request; (request = this.#nextRequest());) this.#admit(request);
    for (let counter; (counter = this.#sandbox.nextCancelled());) this.#cancel(counter);
    if (this.#held.size > 0 && this.#canPause()) {
      this.#sandbox.pause();
      return { status: "paused", pending: this.pending };
    }
    if (!this.#hasAnswered && !this.#isEnding()) await this.#wait(this.#sandbox.timeout());
    this.#takeNews();
    if (this.#final) this.#sandbox.finish();
    return this.#final;
  }

  #isEnding(): boolean {
    return this.#isStopping || this.#final !== undefined;
  }

  #canPause(): boolean {
    if (this.#isEnding() || this.#running.size > 0 || this.#hasAnswered) return false;
    return this.#sandbox.timeout() > 0 || ++this.#busyRounds > MOST_BUSY_ROUNDS;
  }

  async #wait(seconds: number): Promise<void> {
    if (seconds <= 0 || this.#news.length > 0) return;
    let timer: number | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
      timer = setTimeout(resolve, Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER));
    });
    clearTimeout(timer);
  }

  #nextRequest(): Request | undefined {
    const { settings, handles, idOf } = this.#around;
    const raw = this.#sandbox.nextCall();
    const tool = raw && settings.tools[raw.tool];
    if (!tool) return undefined;
    const { counter, line } = raw;
    const binding = bind(tool, raw.nodes, handles.objects, this.#budget);
    const known = { id: idOf(counter), name: tool.name, line };
    const { named } = binding;
    const entry = this.transcript.add({
      ...known,
      counter,
      named,
      state: "not done",
      handles: hasHandle(raw.nodes) ? "live" : "none",
    });
    return { tool, binding, call: { ...known, args: byName(named) }, entry };
  }

  #admit(request: Request): void {
    if (this.#isEnding()) return;
    if (request.binding.fault === undefined) {
      this.#around.settings.onCall?.(request.call);
      const { pause } = request.tool.options;
      if (typeof pause === "function" ? pause(request.call) : pause) {
        this.#held.set(request.entry.counter, request);
        this.#busyRounds = 0;
        return;
      }
    }
    this.#start(request);
  }

  #start(request: Request): void {
    const { binding, call, entry } = request;
    if (this.#isEnding()) return;
    if (binding.fault !== undefined) {
      this.#fail(request, ...binding.fault);
      return;
    }
    const running = this.#running;
    const context: ToolContext = {
      call,
      get signal() {
        request.controller ??= new AbortController();
        if (!running.has(entry.counter) && entry.state === "started") request.controller.abort();
        return request.controller.signal;
      },
    };
    this.#tell(request, "running");
    entry.state = "started";
    running.set(entry.counter, request);
    let value: unknown;
    try {
      value = request.tool.options.function.apply(context, binding.values);
    } catch (error) {
      this.#carryOut(request, { type: "raise", error });
      return;
    }
    if (!isThenable(value)) {
      this.#carryOut(request, { type: "return", value });
      return;
    }
    const settle = (outcome: Decision): void => {
      if (!running.has(entry.counter)) return;
      this.#news.push([request, outcome]);
      this.#wake?.();
    };
    Promise.resolve(value).then(
      (value) => {
        settle({ type: "return", value });
      },
      (error: unknown) => {
        settle({ type: "raise", error });
      },
    );
  }

  #cancel(counter: number): void {
    const request = this.#running.get(counter) ?? this.#held.get(counter);
    if (!request) return;
    this.#running.delete(counter);
    this.#held.delete(counter);
    request.controller?.abort();
    this.#tell(request, "cancelled");
  }

  #takeNews(): void {
    const news = this.#news;
    this.#news = [];
    for (const [request, decision] of news) this.#carryOut(request, decision);
  }

  #carryOut(request: Request, decision: Decision): void {
    this.#running.delete(request.entry.counter);
    if (decision.type === "approve") {
      this.#start(request);
    } else if (decision.type === "deny") {
      const words = [`the call of ${request.tool.name}() was denied`, decision.why];
      this.#fail(request, "PermissionError", words.filter(Boolean).join(": "));
      this.#tell(request, "denied", decision.why);
    } else if (decision.type === "raise") {
      request.entry.state = "not done";
      this.#tell(request, "raised", decision.error);
      this.#fail(request, ...this.#around.settings.errors.describe(decision.error));
    } else {
      request.entry.state = "done";
      this.#tell(request, "returned", decision.value);
      if (!this.#isEnding()) this.#reply(request, decision.value);
    }
  }

  #reply(request: Request, value: unknown): void {
    let copy;
    try {
      copy = toGuest(value, this.#around.handles);
    } catch (error) {
      // A getter of the result has thrown, say, which to the script is the tool failing.
      this.#fail(request, ...this.#around.settings.errors.describe(error));
      return;
    }
    if (request.tool.options.endsRun) {
      this.#final = {
        status: "ok",
        value: value ?? null,
        repr: valueRepr(copy.read(), this.#around.handles),
      };
    } else if (this.#sandbox.reply(request.entry.counter, copy)) {
      this.#hasAnswered = true;
    } else {
      this.#fail(request, "TypeError", `the result cannot be copied: ${NOT_COPIED}`);
    }
  }

  #fail({ entry }: Request, type: string, message: string): void {
    this.#hasAnswered = true;
    const raise = (as: string): boolean => this.#sandbox.fail(entry.counter, as, message);
    if (raise(type) || raise("Exception")) return;
    this.#isStopping ||= this.#sandbox.report().stoppedBy !== "";
  }

  #tell({ call }: Request, state: CallState, detail?: unknown): void {
    this.#around.settings.onCallState?.(call, state, detail);
  }

  /** Sets variables for the cell that has just been started. */
  setInputs(inputs: Record<string, unknown>): void {
    // They are copied as one dict so that what they share stays shared.
    if (this.#sandbox.set(toGuest(inputs, this.#around.handles))) return;
    if (this.#sandbox.report().stoppedBy) return;
    throw new TypeError(`an input cannot be copied: ${NOT_COPIED}`);
  }
}
