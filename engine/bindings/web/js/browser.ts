import start from "./cif.js";

await start();

export * from "./cif.js";
