# shellcheck shell=bash
# Source this to get the toolchain on PATH; it installs whatever is missing.

# shellcheck source=scripts/setup/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
# shellcheck source=scripts/setup/toolchain.sh
. "$ROOT/scripts/setup/toolchain.sh"
# shellcheck source=scripts/setup/sources.sh
. "$ROOT/scripts/setup/sources.sh"

use_toolchain
use_sources

# build_preset PRESET [TARGET...]
build_preset() {
  local preset=$1
  shift
  [ -e "$ROOT/build/$preset/build.ninja" ] || cmake -S "$ROOT" --preset "$preset" --log-level=WARNING >&2
  cmake --build "$ROOT/build/$preset" ${1:+--target "$@"} >&2
}

# Leaves build/site and build/npm.
build_site() {
  use_node_packages
  say "Building for WebAssembly (the first time takes several minutes)"
  build_preset wasm modules
  say "Bundling the page"
  (cd "$ROOT" && node scripts/bundle.ts)
  # After the bundle, since the command line embeds the viewer.
  build_preset wasm products
  (cd "$ROOT" && node scripts/package.ts)
}
