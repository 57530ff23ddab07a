/** The functions of wasm/native/unicode.cpp. */
interface Api {
  memory: WebAssembly.Memory;
  question(): number;
  answer(): void;
}

/** The names and compositions of characters, from a module that is read on first use. */
export class Unicode {
  readonly #read: () => Uint8Array<ArrayBuffer>;
  #api: Api | undefined;

  constructor(read: () => Uint8Array<ArrayBuffer>) {
    this.#read = read;
  }

  /** Puts the answer in place of the question. */
  ask(exchange: Uint8Array): void {
    this.#api ??= new WebAssembly.Instance(new WebAssembly.Module(this.#read()))
      .exports as unknown as Api;
    const theirs = new Uint8Array(this.#api.memory.buffer, this.#api.question(), exchange.length);
    theirs.set(exchange);
    this.#api.answer();
    exchange.set(theirs);
  }
}
