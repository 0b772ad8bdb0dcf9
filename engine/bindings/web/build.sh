#!/usr/bin/env bash
# Builds the package into dist/ and the playground into site/. It needs the Rust target
# wasm32-unknown-unknown, and wasm-bindgen-cli at the version in Cargo.lock.
set -euo pipefail
cd "$(dirname "$0")"

root=$(cd ../../.. && pwd)
target=${CARGO_TARGET_DIR:-$root/target}/web
CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128" \
    cargo build --locked --release --package cif-web --target wasm32-unknown-unknown --target-dir "$target"

rm -rf dist
# --debug makes an argument of the wrong type an error, where it would corrupt memory.
wasm-bindgen --target web --debug --remove-name-section --out-dir dist --out-name cif \
    "$target/wasm32-unknown-unknown/release/cif_web.wasm"
# The types use Symbol.dispose, which a project's own `lib` setting may lack.
printf '/// <reference lib="esnext.disposable" />\n%s\n' "$(cat dist/cif.d.ts)" >dist/cif.d.ts
esbuild js/browser.ts js/node.ts --outdir=dist --log-level=warning
cp "$root"/LICENSE-* dist

rm -rf site
esbuild playground/{main.ts,worker.ts,style.css} --bundle --minify --format=esm --loader:.cif=text \
    --outdir=site --log-level=warning
cp playground/index.html dist/cif_bg.wasm site
