# shellcheck shell=bash
# Whole networks beside LiteRT.js and onnxruntime-web, in Chromium. docs/performance.md has the method.
# With NETWORKS="kws squeezenet" it races just those, and leaves out the first result, which needs the whole package.

read -ra networks <<<"${NETWORKS:-}"
need_program chromium
use_node_packages
[ "${#networks[@]}" -gt 0 ] || build_site
build_preset wasm bench_baseline bench_relaxed
use_python

PYTHONPATH=tests:scripts "$PYTHON" -m bench.networks build/bench/networks "${networks[@]}"
node tests/bench/executor/compare.ts "${networks[@]}"
[ "${#networks[@]}" -gt 0 ] || node tests/bench/executor/first_result.ts
