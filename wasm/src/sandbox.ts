// One session of the C API. wasm/native/host.cpp asserts the layouts of its structs.

import type { Api, Engine, Listener } from "./engine.js";
import type { AllLimits } from "./limits.js";
import { Kind, Nodes, type NodeWriter } from "./nodes.js";
import { SnapshotError } from "./result.js";
import { decodeText, encodeText } from "./text.js";
import { CopyStopped, toHost } from "./to-host.js";

/** cloche_progress */
export enum Progress {
  Finished,
  Failed,
  Stopped,
  Waiting,
  Yielded,
}

export interface SandboxOptions {
  limits: AllLimits;
  tools: readonly { name: string; help: string; isAsync: boolean }[];
  errors: readonly { name: string; base: string }[];
  modules?: readonly string[];
  now?: bigint;
  seed?: bigint;
}

export interface Report {
  stoppedBy: string;
  type: string;
  message: string;
  sourceLine: string;
  traceback: string;
  hint: string;
  line: number;
  usage: { time: number; steps: number; peakMemory: number };
}

export interface RawCall {
  counter: number;
  tool: number;
  line: number;
  /** A tuple of the arguments, and then a dict of the keywords. */
  nodes: Nodes;
}

const ABI = 1;
const NULL = 0;
const LONGEST_REASON = 1024;

/** Memory in the engine that lasts for one call. */
class Scratch {
  readonly #blocks: number[] = [];

  constructor(readonly engine: Engine) {}

  static lend<T>(engine: Engine, use: (scratch: Scratch) => T): T {
    const scratch = new Scratch(engine);
    try {
      return use(scratch);
    } finally {
      for (const block of engine.hasCrashed ? [] : scratch.#blocks) {
        engine.call((api) => {
          api.free(block);
        });
      }
    }
  }

  allocate(size: number): number {
    const block = size < 2 ** 31 ? this.engine.call((api) => api.malloc(size + 1)) >>> 0 : NULL;
    if (block === NULL) throw new RangeError(`the engine has no room for ${size} more bytes`);
    this.#blocks.push(block);
    return block;
  }

  /** Its start and size. A NUL follows. */
  text(text: string | Uint8Array): [number, number] {
    const bytes = typeof text === "string" ? encodeText(text) : text;
    const start = this.allocate(bytes.length);
    this.engine.bytes(start, bytes.length).set(bytes);
    this.engine.view.setUint8(start + bytes.length, 0);
    return [start, bytes.length];
  }

  name(text: string): number {
    return this.text(text)[0];
  }

  /** A cloche_text. */
  boxed(text: string | Uint8Array | undefined): number {
    return text === undefined ? NULL : this.words(this.text(text));
  }

  words(words: readonly number[]): number {
    return this.text(new Uint8Array(Uint32Array.from(words).buffer))[0];
  }

  long(number: bigint | undefined): number {
    return number === undefined
      ? NULL
      : this.text(new Uint8Array(BigUint64Array.of(number).buffer))[0];
  }

  nodes(writer: NodeWriter): [number, number] {
    const start = this.allocate(writer.byteLength);
    writer.copyTo(this.engine.view, start);
    return [start, writer.count];
  }

  limits({ time, wall, memory, output, toolCalls, recursion, steps }: AllLimits): number {
    const start = this.allocate(7 * 8);
    const { view } = this.engine;
    view.setFloat64(start, time, true);
    view.setFloat64(start + 8, wall, true);
    [memory, output, toolCalls, recursion, steps].forEach((limit, index) => {
      const count = limit < 2 ** 63 ? BigInt(Math.floor(limit)) : 2n ** 64n - 1n;
      view.setBigUint64(start + 16 + 8 * index, count, true);
    });
    return start;
  }

  options({ limits, tools, modules, now, seed }: SandboxOptions): number {
    const rows = tools.flatMap((tool) => [
      this.name(tool.name),
      this.name(tool.help),
      Number(tool.isAsync),
    ]);
    return this.words([
      this.engine.call((api) => api.cloche_imported_host()),
      this.limits(limits),
      this.words(rows),
      tools.length,
      modules ? this.words([...modules.map((name) => this.name(name)), NULL]) : NULL,
      this.long(now),
      this.long(seed),
    ]);
  }
}

function release([engine, session]: [Engine, number]): void {
  if (engine.hasCrashed) return;
  engine.call((api) => {
    api.cloche_free(session);
  });
}

const forgotten = new FinalizationRegistry(release);

/** The Nodes that it gives are good until the next use of the engine. */
export class Sandbox {
  listener: Listener | undefined;
  readonly #engine: Engine;
  readonly #session: number;

  private constructor(engine: Engine, session: number) {
    this.#engine = engine;
    this.#session = session;
    forgotten.register(this, [engine, session], this);
  }

  static create(engine: Engine, options: SandboxOptions): Sandbox {
    const session = Scratch.lend(engine, (scratch) => {
      const given = scratch.options(options);
      return engine.call((api) => api.cloche_new(ABI, given));
    });
    if (session === NULL) throw new RangeError("the memory limit has no room for the tools");
    return new Sandbox(engine, session).#withErrors(options);
  }

  static load(
    engine: Engine,
    options: SandboxOptions,
    snapshot: Uint8Array,
    key: string | Uint8Array | undefined,
  ): Sandbox {
    return Scratch.lend(engine, (scratch) => {
      const reason = scratch.allocate(LONGEST_REASON);
      const args = [
        scratch.options(options),
        ...scratch.text(snapshot),
        scratch.boxed(key),
      ] as const;
      const session = engine.call((api) => api.cloche_load(ABI, ...args, reason, LONGEST_REASON));
      if (session !== NULL) return new Sandbox(engine, session).#withErrors(options);
      const text = engine.bytes(reason, LONGEST_REASON);
      throw new SnapshotError(decodeText(text.subarray(0, text.indexOf(0))));
    });
  }

  #withErrors({ errors }: SandboxOptions): this {
    for (const { name, base } of errors) {
      if (this.#use("cloche_add_error", (scratch) => [scratch.name(name), scratch.name(base)]))
        continue;
      this.close();
      throw new RangeError("the memory limit has no room for the errors");
    }
    return this;
  }

  get hasCrashed(): boolean {
    return this.#engine.hasCrashed;
  }

  close(): void {
    if (forgotten.unregister(this)) release([this.#engine, this.#session]);
  }

  start(source: string, limits: AllLimits): void {
    this.#use("cloche_start", (scratch) => [...scratch.text(source), scratch.limits(limits), NULL]);
  }

  startCompletion(text: string, limits: AllLimits): void {
    this.#use("cloche_start_completion", (scratch) => [
      ...scratch.text(text),
      scratch.limits(limits),
    ]);
  }

  preflight(level: "imports" | "names"): void {
    this.#call("cloche_preflight", level === "imports" ? 0 : 1);
  }

  advance(): Progress {
    return this.#call("cloche_advance");
  }

  progress(): Progress {
    return this.#call("cloche_get_progress");
  }

  interrupt(): void {
    this.#call("cloche_interrupt");
  }

  finish(): void {
    this.#call("cloche_finish");
  }

  pause(): void {
    this.#call("cloche_pause");
  }

  resume(): void {
    this.#call("cloche_resume");
  }

  /** In seconds. */
  timeout(): number {
    return this.#call("cloche_timeout");
  }

  value(): Nodes {
    return this.#nodes(this.#call("cloche_value"));
  }

  report(): Report {
    return this.#fill("cloche_get_report", 80, (view, start) => {
      const text = (index: number): string => {
        const at = start + 8 * index;
        return decodeText(
          this.#engine.bytes(view.getUint32(at, true), view.getUint32(at + 4, true)),
        );
      };
      const count = (offset: number): number => Number(view.getBigUint64(start + offset, true));
      return {
        stoppedBy: text(0),
        type: text(1),
        message: text(2),
        sourceLine: text(3),
        traceback: text(4),
        hint: text(5),
        line: view.getUint32(start + 48, true),
        usage: { time: view.getFloat64(start + 56, true), steps: count(64), peakMemory: count(72) },
      };
    });
  }

  nextCall(): RawCall | undefined {
    return this.#fill("cloche_next_call", 24, (view, start, found) => {
      if (!found) return undefined;
      const word = (offset: number): number => view.getUint32(start + offset, true);
      const counter = Number(view.getBigUint64(start, true));
      return { counter, tool: word(8), line: word(12), nodes: this.#nodes(word(16)) };
    });
  }

  /** 0 when there is none. */
  nextCancelled(): number {
    return Number(this.#call("cloche_next_cancelled"));
  }

  reply(counter: number, value: NodeWriter): boolean {
    return this.#use("cloche_reply", (scratch) => [BigInt(counter), ...scratch.nodes(value)]) !== 0;
  }

  fail(counter: number, type: string, message: string): boolean {
    const args = (scratch: Scratch): Rest<"cloche_fail"> => [
      BigInt(counter),
      scratch.name(type),
      ...scratch.text(message),
    ];
    return this.#use("cloche_fail", args) !== 0;
  }

  set(variables: NodeWriter): boolean {
    return this.#use("cloche_set", (scratch) => scratch.nodes(variables)) !== 0;
  }

  has(name: string): boolean {
    return this.#use("cloche_get", (scratch) => [scratch.name(name)]) !== NULL;
  }

  get(name: string): Nodes {
    return this.#nodes(this.#use("cloche_get", (scratch) => [scratch.name(name)]));
  }

  variables(): Record<string, string> {
    return toHost(this.#nodes(this.#call("cloche_variables")))[0] as Record<string, string>;
  }

  check(source: string): [type: string, message: string, line: number, hint: string][] {
    const nodes = this.#nodes(this.#use("cloche_check", (scratch) => scratch.text(source)));
    return toHost(nodes)[0] as [string, string, number, string][];
  }

  disassemble(source: string): string {
    return this.#nodes(this.#use("cloche_disassemble", (scratch) => scratch.text(source))).text(0);
  }

  dump(key: string | Uint8Array | undefined, annex: string): Uint8Array<ArrayBuffer> {
    const nodes = this.#nodes(
      this.#use("cloche_dump", (scratch) => [scratch.boxed(key), scratch.boxed(annex)]),
    );
    if (nodes.kind(0) !== Kind.Bytes) throw new SnapshotError(nodes.text(0));
    const bytes = nodes.bytes(0).slice();
    this.annex(); // frees the engine's copy
    return bytes;
  }

  annex(): string {
    return this.#nodes(this.#call("cloche_annex")).text(0);
  }

  fork(): Sandbox {
    const session = this.#call("cloche_fork", NULL);
    if (session === NULL) throw new RangeError("there is no memory for a fork");
    return new Sandbox(this.#engine, session);
  }

  #nodes(start: number): Nodes {
    if (start === NULL) throw new CopyStopped("memory");
    return new Nodes(this.#engine.view, start);
  }

  #call<Name extends Method>(name: Name, ...args: Rest<Name>): ReturnType<Api[Name]> {
    const action = (api: Api): unknown =>
      (api[name] as (...all: unknown[]) => unknown)(this.#session, ...args);
    return this.#engine.call(action, this.listener) as ReturnType<Api[Name]>;
  }

  #use<Name extends Method>(
    name: Name,
    args: (scratch: Scratch) => NoInfer<[...Rest<Name>]>,
  ): ReturnType<Api[Name]> {
    return Scratch.lend(this.#engine, (scratch) => this.#call(name, ...args(scratch)));
  }

  /** For a function that fills a struct of `size` bytes. */
  #fill<T>(
    name: "cloche_get_report" | "cloche_next_call",
    size: number,
    read: (view: DataView, start: number, returned: unknown) => T,
  ): T {
    return Scratch.lend(this.#engine, (scratch) => {
      const start = scratch.allocate(size);
      const returned: unknown = this.#call(name, start);
      return read(this.#engine.view, start, returned);
    });
  }
}

type Method = Extract<keyof Api, `cloche_${string}`>;
/** A function's parameters after the session. */
type Rest<Name extends Method> =
  Parameters<Api[Name]> extends [number, ...infer Others] ? Others : never;
