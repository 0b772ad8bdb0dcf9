// Compiles off the page's thread, so that typing and the tavern never wait.

import type { Pack } from "cif-engine";

// A static import would await the WebAssembly before there is a listener, and lose a message.
const engine = import("cif-engine");

addEventListener("message", (message: MessageEvent<Pack[]>) => {
  engine.then(({ compile }) => postMessage(compile(message.data))).catch(reportError);
});
