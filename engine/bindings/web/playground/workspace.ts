// The files on offer, and the user's edits to them, which the browser keeps.

import { type PackFolder, shippedFiles } from "cif-engine";
import starter from "./my_mod.cif";

const BASE = "bannerlord";
const MOD = "my_mod";
const KEY = "cif-playground:";

export const FIRST_FILE = `${MOD}/${MOD}.cif`;

/** Texts by `PACK/PATH`, which is how diagnostics name a file. */
export type Files = ReadonlyMap<string, string>;

export const ORIGINALS: Files = new Map([
  [FIRST_FILE, starter],
  [`${MOD}/pack.toml`, `[pack]\nname = "${MOD}"\n\n[dependencies]\n${BASE} = "*"\n`],
  ...Object.entries(shippedFiles(BASE))
    .map(([path, text]): [string, string] => [`${BASE}/${path}`, text])
    .sort(),
]);

export function packsOf(files: Files): PackFolder[] {
  return [BASE, MOD].map((location) => {
    const own = [...files].filter(([path]) => path.startsWith(`${location}/`));
    const within = own.map(([path, text]) => [path.slice(location.length + 1), text]);
    return { location, files: Object.fromEntries(within) };
  });
}

export class Workspace {
  readonly #files = new Map(ORIGINALS);
  readonly #onUnkept: () => void;

  /** `onUnkept` is called when the browser's storage is full or switched off. */
  constructor(onUnkept: () => void) {
    this.#onUnkept = onUnkept;
    this.#store(() => {
      for (const [path, text] of ORIGINALS)
        this.#files.set(path, localStorage.getItem(KEY + path) ?? text);
    });
  }

  get files(): Files {
    return this.#files;
  }

  isEdited(path: string): boolean {
    return this.#files.get(path) !== ORIGINALS.get(path);
  }

  write(path: string, text: string): void {
    this.#files.set(path, text);
    this.#store(() =>
      this.isEdited(path)
        ? localStorage.setItem(KEY + path, text)
        : localStorage.removeItem(KEY + path),
    );
  }

  #store(use: () => void): void {
    try {
      use();
    } catch {
      this.#onUnkept();
    }
  }
}
