import { readFileSync } from "node:fs";
import { initSync } from "./cif.js";

initSync({ module: readFileSync(new URL("cif_bg.wasm", import.meta.url)) });

export * from "./cif.js";
