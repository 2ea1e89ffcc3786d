#!/bin/sh
# Needs emcc, and Rust with the target below. HUSHSET_SOURCE is a clone of Hushset, if this folder is not in one.
set -eu
target=wasm32-unknown-emscripten
source=$(cd "${HUSHSET_SOURCE:-../..}" && pwd)
artefacts="$source/target/emscripten"

# Run from the clone, cargo finds the setting that turns SIMD on.
(cd "$source" && cargo build --quiet --locked --release --package hushset-capi --target $target --target-dir "$artefacts")

# Some builds of Emscripten have a Binaryen too old to read Rust's output at -O2. The Rust is optimised already.
mkdir -p build
emcc -O1 -Wall -Werror -msimd128 -fwasm-exceptions -I "$source/rust/capi/include" \
  main.c "$artefacts/$target/release/libhushset.a" -lwebsocket.js \
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sMODULARIZE -sEXPORT_ES6 -sEXIT_RUNTIME -o build/main.js
