// What differs between Node, browsers and workers.

export type Source = URL | string | ArrayBuffer | Uint8Array<ArrayBuffer>;

interface NodeModules {
  "node:fs": { readFileSync(file: URL): Uint8Array<ArrayBuffer> };
}
type Require = <Name extends keyof NodeModules>(name: Name) => NodeModules[Name];
interface NodeGlobals {
  process?: { getBuiltinModule?: Require; versions?: { node?: string } };
  setImmediate?: (callback: () => void) => unknown;
}

const globals = globalThis as NodeGlobals;

async function nodeRequire(): Promise<Require> {
  if (globals.process?.getBuiltinModule) return globals.process.getBuiltinModule;
  // In a variable, the name is hidden from bundlers that build for browsers.
  const name = "node:module";
  const module = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
    createRequire(from: string): Require;
  };
  return module.createRequire(import.meta.url);
}

function asFile(source: Source): URL | undefined {
  const url = typeof source === "string" && source.startsWith("file:") ? new URL(source) : source;
  return url instanceof URL && url.protocol === "file:" && globals.process ? url : undefined;
}

function isAddress(source: Source): source is URL | string {
  return typeof source === "string" || source instanceof URL;
}

function unfetched(address: URL | string, why: unknown): Error {
  return new Error(`cloche could not fetch ${String(address)} (${String(why)}): see configure()`);
}

export async function compile(source: Source | WebAssembly.Module): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (!isAddress(source) || asFile(source)) return WebAssembly.compile((await reader())(source));
  const response = await fetch(source).catch((why: unknown) =>
    Promise.reject(unfetched(source, why)),
  );
  if (!response.ok) throw unfetched(source, `status ${response.status}`);
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

function requestNow(address: URL | string): Uint8Array<ArrayBuffer> {
  let request;
  try {
    request = new XMLHttpRequest();
    request.open("GET", address, false);
    // A page may not ask for bytes this way. This encoding has each byte in a character's low half.
    request.overrideMimeType("text/plain; charset=x-user-defined");
    request.send();
  } catch (why) {
    throw unfetched(address, why);
  }
  if (request.status !== 200) throw unfetched(address, `status ${request.status}`);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

/** Gives a function that reads a file at once, since the engine cannot wait in mid-instruction. */
export async function reader(): Promise<(source: Source) => Uint8Array<ArrayBuffer>> {
  const require = globals.process?.versions?.node ? await nodeRequire() : undefined;
  return (source) => {
    if (!isAddress(source)) return new Uint8Array(source);
    const file = asFile(source);
    return file && require ? require("node:fs").readFileSync(file) : requestNow(source);
  };
}

/** Lets the event loop run timers, messages and input, without a timer's least delay. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (globals.setImmediate) {
      globals.setImmediate(resolve);
      return;
    }
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
