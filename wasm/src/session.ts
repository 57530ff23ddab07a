// Sessions, and one-off runs.

import { readAnnex, writeAnnex } from "./annex.js";
import { Cell, copyBudget, type Surroundings } from "./cell.js";
import { checkKeys, checkName, checkType } from "./checks.js";
import type { Decisions } from "./decisions.js";
import { Engine } from "./engine.js";
import { mergeLimits } from "./limits.js";
import {
  CELL_OPTIONS,
  type CellOptions,
  checkKey,
  type KeyOption,
  type ResumeOptions,
  SESSION_OPTIONS,
  type SessionOptions,
  type Settings,
  settle,
} from "./options.js";
import type { Call, Problem, Result } from "./result.js";
import { Progress, Sandbox } from "./sandbox.js";
import { Handles, isPlainObject } from "./to-guest.js";
import { toHost } from "./to-host.js";
import type { Transcript } from "./transcript.js";

const BUSY = "this session is running a cell already: a session does one thing at a time";
const PAUSED = "this session is paused: call resume() or abandon() first";
const COMPLETION_LIMITS = { time: 1, wall: 1, output: 0, toolCalls: 0, steps: null };

function drawNonce(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function checkSignal(signal: AbortSignal | undefined): void {
  if (signal !== undefined && typeof signal.addEventListener !== "function") {
    throw new TypeError("signal must be an AbortSignal");
  }
}

/** A sandbox whose variables last from cell to cell, also after an error or a stop. */
export class Session {
  #settings: Settings;
  #sandbox: Sandbox | undefined;
  #handles = new Handles();
  #nonce = "";
  /** From a cell's start to its end. */
  #cell: Cell | undefined;
  #isBusy = false;
  #isInterrupted = false;
  #isClosed = false;

  constructor(options: SessionOptions = {}) {
    this.#settings = settle(options);
  }

  /** Goes on from what dump() gave, here or in any other host. Throws a SnapshotError. */
  static async load(
    snapshot: Uint8Array | ArrayBuffer,
    { key, ...options }: SessionOptions & KeyOption = {},
  ): Promise<Session> {
    const bytes = snapshot instanceof ArrayBuffer ? new Uint8Array(snapshot) : snapshot;
    if (!(bytes instanceof Uint8Array)) throw new TypeError("a snapshot must be a Uint8Array");
    checkKey(key);
    const session = new Session(options);
    const sandbox = Sandbox.load(await Engine.get(), session.#settings.sandbox, bytes, key);
    session.#adopt(sandbox, () => {
      const { nonce, transcript } = readAnnex(sandbox.annex());
      session.#nonce = nonce;
      return transcript;
    });
    return session;
  }

  get status(): "idle" | "running" | "paused" {
    return this.#isBusy ? "running" : this.#cell ? "paused" : "idle";
  }

  /** The calls that wait for resume(). Empty unless the session is paused. */
  get pending(): Call[] {
    return this.#isBusy ? [] : (this.#cell?.pending ?? []);
  }

  /** Runs one cell. Only the caller's own mistakes reject. */
  async run(code: string, options: CellOptions = {}): Promise<Result> {
    checkType("code", code, "string");
    checkKeys("option", options, CELL_OPTIONS);
    const { inputs, signal } = options;
    checkSignal(signal);

    if (inputs !== undefined && !isPlainObject(inputs)) {
      throw new TypeError("inputs must be a plain object by name");
    }
    for (const name of Object.keys(inputs ?? {})) checkName("a variable", name);
    const limits = mergeLimits(this.#settings.limits, options.limits);
    return this.#whenIdle((sandbox) => {
      const cell = (this.#cell = new Cell(this.#surroundings(sandbox), limits));
      return this.#drive(cell, signal, () => {
        sandbox.start(code, limits);
        if (inputs) cell.setInputs(inputs);
        const { preflight } = this.#settings;
        if (preflight) sandbox.preflight(preflight);
      });
    });
  }

  /** Goes on with a paused cell. A pending call that has no decision stays pending. */
  async resume(decisions: Decisions, options: ResumeOptions = {}): Promise<Result> {
    checkKeys("option", options, ["signal"]);
    checkSignal(options.signal);
    return this.#exclusively(() => {
      const cell = this.#cell;
      if (!cell) throw new Error("this session is not paused: there is nothing to resume");
      cell.decide(decisions);
      return this.#drive(cell, options.signal);
    });
  }

  /** Drops the paused cell, if there is one. Its variables stay, and no handler runs. */
  abandon(): void {
    this.#checkFree();
    this.#dropCell();
  }

  /** Stops the current cell. A paused one stops when it is resumed. */
  interrupt(): void {
    this.#isInterrupted = this.#isBusy;
    this.#cell?.interrupt();
  }

  /** The script's variables, each with a summary such as "list of 40". */
  variables(): Record<string, string> {
    this.#checkFree();
    return this.#sandbox?.variables() ?? {};
  }

  /**
   * A copy of a variable's value, or undefined if there is none. In a paused session no script code
   * can run, so all but plain data is an Opaque.
   */
  async get(name: string): Promise<unknown> {
    checkName("a variable", name);
    this.#checkFree();
    if (!this.#sandbox?.has(name)) return undefined;
    if (!this.#cell) return (await this.run(name)).unwrap();
    const budget = copyBudget(this.#settings.limits);
    return this.#exclusively(
      (sandbox) => toHost(sandbox.get(name), [0], this.#handles.objects, budget)[0],
    );
  }

  /** Sets a variable to a copy of `value`. Throws a ScriptError if that passes a limit. */
  async set(name: string, value: unknown): Promise<void> {
    (await this.run("", { inputs: { [name]: value } })).unwrap();
  }

  /** The syntax error, or else the unknown names, modules and module attributes in `code`. */
  async check(code: string): Promise<Problem[]> {
    checkType("code", code, "string");
    const rows = await this.#whenIdle((sandbox) => sandbox.check(code));
    return rows.map(([type, message, line, hint]) => {
      return { type, message, line: line || null, hint: hint || null };
    });
  }

  /** What the dotted name at the end of `text` may become. It may run properties, but no tool. */
  async complete(text: string): Promise<string[]> {
    checkType("text", text, "string");
    return this.#whenIdle((sandbox) => {
      sandbox.startCompletion(text, mergeLimits(this.#settings.limits, COMPLETION_LIMITS));
      const hasFinished = sandbox.advance() === Progress.Finished;
      const names = hasFinished ? (toHost(sandbox.value())[0] as string[]) : [];
      sandbox.finish();
      return names;
    });
  }

  /** The whole session as bytes, idle or paused. Handles to the host's objects are not kept. */
  async dump(options: KeyOption = {}): Promise<Uint8Array<ArrayBuffer>> {
    checkKeys("option", options, ["key"]);
    checkKey(options.key);
    return this.#exclusively((sandbox) =>
      sandbox.dump(options.key, writeAnnex(this.#drawnNonce(), this.#cell?.transcript)),
    );
  }

  /** An independent copy with the same options, idle or paused. Its calls have ids of their own. */
  async fork(): Promise<Session> {
    return this.#exclusively((sandbox) => {
      const copy = new Session();
      copy.#settings = this.#settings;
      copy.#handles = new Handles(this.#handles);
      copy.#adopt(sandbox.fork(), () => this.#cell?.transcript.copy());
      return copy;
    });
  }

  /** Stops any cell, and frees the sandbox now instead of when the session is collected. */
  close(): void {
    this.#isClosed = true;
    if (this.#isBusy) this.interrupt();
    else this.#release();
  }

  #release(): void {
    try {
      this.#dropCell();
    } finally {
      this.#sandbox?.close();
      this.#sandbox = undefined;
      this.#handles = new Handles();
    }
  }

  #adopt(sandbox: Sandbox, transcriptOf: () => Transcript | undefined): void {
    this.#sandbox = sandbox;
    try {
      const transcript = transcriptOf();
      if (sandbox.progress() < Progress.Waiting) return;
      this.#cell = new Cell(this.#surroundings(sandbox), this.#settings.limits, transcript);
      this.#cell.holdOpenCalls();
    } catch (error) {
      sandbox.close();
      throw error;
    }
  }

  #drawnNonce(): string {
    return (this.#nonce ||= drawNonce());
  }

  #surroundings(sandbox: Sandbox): Surroundings {
    const idOf = (counter: number): string => `${this.#drawnNonce()}-${counter}`;
    return { sandbox, settings: this.#settings, handles: this.#handles, idOf };
  }

  #checkFree(): void {
    if (this.#isClosed) throw new Error("this session is closed");
    if (this.#isBusy) throw new Error(BUSY);
  }

  async #exclusively<T>(action: (sandbox: Sandbox) => T | Promise<T>): Promise<T> {
    this.#checkFree();
    this.#isBusy = true;
    try {
      // Waiting also keeps a callback that uses another session out of the engine's own frames.
      const engine = await Engine.get();
      return await action((this.#sandbox ??= Sandbox.create(engine, this.#settings.sandbox)));
    } finally {
      this.#isBusy = this.#isInterrupted = false;
      if (this.#isClosed) this.#release();
    }
  }

  #whenIdle<T>(action: (sandbox: Sandbox) => T | Promise<T>): Promise<T> {
    if (this.status === "paused") throw new Error(PAUSED);
    return this.#exclusively(action);
  }

  async #drive(cell: Cell, signal: AbortSignal | undefined, start?: () => void): Promise<Result> {
    const interrupt = (): void => {
      cell.interrupt();
    };
    if (this.#isInterrupted || signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);
    let result: Result | undefined;
    try {
      return (result = await cell.drive(start));
    } finally {
      signal?.removeEventListener("abort", interrupt);
      if (result?.status !== "paused") this.#dropCell();
    }
  }

  #dropCell(): void {
    const [cell, sandbox] = [this.#cell, this.#sandbox];
    if (!cell || !sandbox) return;
    this.#cell = sandbox.listener = undefined;
    if (!sandbox.hasCrashed) sandbox.finish();
    cell.cancelCalls();
  }
}

/** Runs one script in a fresh sandbox. */
export async function run(
  code: string,
  options: SessionOptions & CellOptions = {},
): Promise<Result> {
  checkKeys("option", options, [...new Set([...SESSION_OPTIONS, ...CELL_OPTIONS])]);
  const { inputs, signal, ...sessionOptions } = options;
  const session = new Session(sessionOptions);
  try {
    return await session.run(code, { inputs, signal });
  } finally {
    session.close();
  }
}

/** The bytecode of `code`, for people to read. Throws a ScriptError if it does not compile. */
export async function disassemble(code: string): Promise<string> {
  checkType("code", code, "string");
  const sandbox = Sandbox.create(await Engine.get(), settle({}).sandbox);
  try {
    // Running what does not compile only says why.
    return sandbox.disassemble(code) || String((await run(code)).unwrap());
  } finally {
    sandbox.close();
  }
}
