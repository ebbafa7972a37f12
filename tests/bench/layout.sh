# shellcheck shell=bash
# Our layout beside dagre's, on the corpus. docs/viewer-performance.md has the method.

corpus=${TENSORLOUPE_CORPUS:-$ROOT/../shared/corpus}
if [ -d "$corpus" ]; then
  use_node_packages
  build_preset native tensorloupe
  node tests/bench/viewer/crossings.ts build/native/bin/tensorloupe "$corpus"
else
  say "Skipped: there is no corpus at $corpus"
fi
