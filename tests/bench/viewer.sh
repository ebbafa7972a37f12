# shellcheck shell=bash
# The page beside Netron: load times, memory and the cost of a frame. docs/viewer-performance.md has the method.
# TENSORLOUPE_BENCH_NODES=1000 leaves out the larger graphs.

need_program chromium
build_site
use_python

# Not pinned: a release of Netron refuses to start once it is 180 days old.
"$PYTHON" -m pip install --quiet --root-user-action=ignore --upgrade --target build/bench/peer netron >&2
node tests/bench/viewer/scale.ts "$(command -v chromium)" "$PYTHON" build/bench/peer/netron
