# shellcheck shell=bash
# The tuned kernels, in WebAssembly under Node, as shares of the SIMD peak.

build_preset wasm bench_kernels
node build/wasm/bin/bench_kernels.cjs
