import type { Compiled, Pack } from "cif-engine";

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });

/** The caller waits for one result before it asks for the next. */
export function compileAside(packs: Pack[]): Promise<Compiled> {
  return new Promise((resolve, reject) => {
    worker.onmessage = (message: MessageEvent<Compiled>) => resolve(message.data);
    worker.onerror = (error) => {
      error.preventDefault();
      reject(new Error(`the compiler stopped: ${error.message}`));
    };
    worker.postMessage(packs);
  });
}
