// The WebAssembly instance, which all of a thread's sessions share.

import { checkKeys } from "./checks.js";
import { Unicode } from "./unicode.js";
import { compile, nextTurn, reader, type Source } from "./platform.js";
import { decodeText } from "./text.js";
import { Zones } from "./zones.js";

/** The functions of bindings/c/include/cloche.h. A pointer that one gives may look negative. */
export interface Api {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(block: number): void;
  cloche_imported_host(): number;
  cloche_new(abi: number, options: number): number;
  cloche_free(session: number): void;
  cloche_add_error(session: number, name: number, base: number): number;
  cloche_start(session: number, source: number, size: number, limits: number, file: number): void;
  cloche_start_completion(session: number, text: number, size: number, limits: number): void;
  cloche_preflight(session: number, level: number): void;
  cloche_advance(session: number): number;
  cloche_get_progress(session: number): number;
  cloche_interrupt(session: number): void;
  cloche_value(session: number): number;
  cloche_get_report(session: number, report: number): void;
  cloche_next_call(session: number, call: number): number;
  cloche_next_cancelled(session: number): bigint;
  cloche_timeout(session: number): number;
  cloche_reply(session: number, call: bigint, value: number, count: number): number;
  cloche_fail(session: number, call: bigint, type: number, message: number, size: number): number;
  cloche_finish(session: number): void;
  cloche_pause(session: number): void;
  cloche_resume(session: number): void;
  cloche_set(session: number, dict: number, count: number): number;
  cloche_get(session: number, name: number): number;
  cloche_variables(session: number): number;
  cloche_check(session: number, source: number, size: number): number;
  cloche_disassemble(session: number, source: number, size: number): number;
  cloche_dump(session: number, key: number, annex: number): number;
  cloche_load(...args: [number, number, number, number, number, number, number]): number;
  cloche_annex(session: number): number;
  cloche_fork(session: number, host: number): number;
}

export type Stream = "stdout" | "stderr";

/** Who hears from the engine during a call. */
export interface Listener {
  print(stream: Stream, text: string): void;
  /** Whether it is time to let the event loop run. */
  isDue(): boolean;
  readonly isStopping: boolean;
}

/** Where the package's files are, if not beside its script. */
export interface Configuration {
  /** cloche.wasm: its URL, its bytes or the compiled module. */
  wasm?: Source | WebAssembly.Module;
  /** zones.bin: its URL or its bytes. */
  zones?: Source;
  /** unicode.wasm: its URL or its bytes. */
  unicode?: Source;
}

/** The instance has trapped, which leaves its memory in no known state. */
export class Crash extends Error {}

const [CONTINUE, YIELD, INTERRUPT] = [0, 1, 2];
const LARGEST_ENTROPY = 65536;
const WASI_NOT_SUPPORTED = 58;

interface Files {
  module: WebAssembly.Module;
  zones: Zones;
  unicode: Unicode;
}

let configuration: Configuration = {};
let files: Promise<Files> | undefined;
let current: Promise<Engine> | undefined;

/** Says where the package's files are. Call it before the first run. */
export function configure(given: Configuration): void {
  if (files) throw new Error("configure() must come before the engine is first used");
  checkKeys("file", given, ["wasm", "zones", "unicode"]);
  configuration = { ...given };
}

async function loadFiles(): Promise<Files> {
  const { wasm, zones, unicode } = configuration;
  const read = await reader();
  return {
    module: await compile(wasm ?? new URL("./cloche.wasm", import.meta.url)),
    zones: new Zones(() => read(zones ?? new URL("./zones.bin", import.meta.url))),
    unicode: new Unicode(() => read(unicode ?? new URL("./unicode.wasm", import.meta.url))),
  };
}

export class Engine {
  #api!: Api;
  #view = new DataView(new ArrayBuffer(0));
  #listener: Listener | undefined;
  #thrown: { error: unknown } | undefined;
  #crash: Crash | undefined;

  /** The sound instance. It is made on first use, and again after a crash. */
  static get(): Promise<Engine> {
    current ??= (files ??= loadFiles())
      .then((loaded) => new Engine().#instantiate(loaded))
      .catch((error: unknown) => {
        current = files = undefined;
        throw error;
      });
    return current;
  }

  get hasCrashed(): boolean {
    return this.#crash !== undefined;
  }

  /** Good until the next call(), which may move the memory. */
  get view(): DataView {
    const { buffer } = this.#api.memory;
    return this.#view.buffer === buffer ? this.#view : (this.#view = new DataView(buffer));
  }

  bytes(start: number, size: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#api.memory.buffer, start >>> 0, size >>> 0);
  }

  /** What a callback throws meanwhile stops the script, and is thrown when `action` is over. */
  call<T>(action: (api: Api) => T, listener?: Listener): T {
    if (this.#crash) throw this.#crash;
    const [outerListener, outerThrown] = [this.#listener, this.#thrown];
    this.#listener = listener;
    this.#takeThrown();
    let outcome: T;
    try {
      outcome = action(this.#api);
    } catch (cause) {
      current = undefined;
      const message = `the engine crashed (${String(cause)}), and its sessions are lost`;
      throw (this.#crash = new Crash(message, { cause }));
    }
    const thrown = this.#takeThrown();
    [this.#listener, this.#thrown] = [outerListener, outerThrown];
    if (thrown) throw thrown.error;
    return outcome;
  }

  #takeThrown(): { error: unknown } | undefined {
    const thrown = this.#thrown;
    this.#thrown = undefined;
    return thrown;
  }

  // An exception that unwound the engine's frames would leave it unsound.
  #guard(callback: () => number): number {
    try {
      return this.#thrown ? 0 : callback();
    } catch (error) {
      this.#thrown = { error };
      return 0;
    }
  }

  async #instantiate({ module, zones, unicode }: Files): Promise<this> {
    const cloche = {
      print: (stream: number, text: number, size: number) =>
        this.#guard(() => {
          const name = stream === 1 ? "stdout" : "stderr";
          this.#listener?.print(name, decodeText(this.bytes(text, size)));
          return 0;
        }),
      poll: () =>
        this.#thrown || this.#listener?.isStopping
          ? INTERRUPT
          : this.#listener?.isDue()
            ? YIELD
            : CONTINUE,
      monotonic: () => performance.now(),
      now: () => Date.now(),
      entropy: (start: number, size: number) => {
        for (let done = 0; done < size; done += LARGEST_ENTROPY) {
          crypto.getRandomValues(this.bytes(start + done, Math.min(size - done, LARGEST_ENTROPY)));
        }
      },
      time_zone: (name: number, size: number, start: number, room: number) =>
        this.#guard(() => {
          const data = zones.find(decodeText(this.bytes(name, size)));
          if (data.length <= room) this.bytes(start, room).set(data);
          return data.length;
        }),
      ask_unicode: (exchange: number, size: number) =>
        this.#guard(() => {
          unicode.ask(this.bytes(exchange, size));
          return 1;
        }),
    };
    // The C++ library has code for streams and an environment, of which the module has none.
    const refuse = (): number => WASI_NOT_SUPPORTED;
    const noEnvironment = (count: number, size: number): number => {
      for (const at of [count, size]) this.view.setUint32(at >>> 0, 0, true);
      return 0;
    };
    const { exports } = await WebAssembly.instantiate(module, {
      cloche,
      env: { emscripten_notify_memory_growth: () => undefined },
      wasi_snapshot_preview1: {
        environ_sizes_get: noEnvironment,
        environ_get: () => 0,
        fd_close: refuse,
        fd_read: refuse,
        fd_seek: refuse,
        fd_write: refuse,
      },
    });
    // An idle Node goes on from here inside a wait for all of V8's background jobs. If the engine ran
    // now, its first yield would last until its hot functions had been optimised.
    await nextTurn();
    this.#api = exports as unknown as Api;
    this.#api._initialize();
    return this;
  }
}
