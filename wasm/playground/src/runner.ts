// The page's end of the worker.

import type { Report, Request } from "./messages.js";

// A long builtin call hears no message. After this many milliseconds, Stop replaces the worker.
const PATIENCE = 1000;

export class Runner {
  readonly #onReport: (report: Report) => void;
  readonly #onKilled: () => void;
  #worker = this.#spawn();
  #killTimer: number | undefined;

  constructor(onReport: (report: Report) => void, onKilled: () => void) {
    this.#onReport = onReport;
    this.#onKilled = onKilled;
  }

  send(request: Request): void {
    this.#worker.postMessage(request);
  }

  stop(): void {
    this.send({ type: "stop" });
    this.#killTimer ??= setTimeout(() => {
      this.#killTimer = undefined;
      this.#worker.terminate();
      this.#worker = this.#spawn();
      this.#onKilled();
    }, PATIENCE);
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (worker !== this.#worker) return;
      if (data.type === "outcome" || data.type === "failure") {
        clearTimeout(this.#killTimer);
        this.#killTimer = undefined;
      }
      this.#onReport(data);
    };
    worker.onerror = () => {
      this.#onReport({ type: "failure", message: "the worker could not start: reload the page" });
    };
    return worker;
  }
}
