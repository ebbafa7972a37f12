# shellcheck shell=bash
# What every script shares: where things are kept, and how to speak to the user.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# Outside the checkout, so that a second clone builds at once.
CACHE=${TENSORLOUPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tensorloupe}
export ROOT CACHE

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# is_current STAMP RECIPE: whether a step last finished with this very recipe.
is_current() { cmp -s "$1" "$2"; }

# install_system_packages PACKAGE...: installs from the distribution, or prints the command that would.
install_system_packages() {
  command -v apt-get >/dev/null || die "install these with your package manager, then try again: $*"
  local as_root=()
  if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || die "this needs root. Run it, then try again:
  sudo sh -c 'apt-get update && apt-get install -y $*'"
    as_root=(sudo -n)
  fi
  say "Installing $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# need_program PROGRAM [PACKAGE]
need_program() { command -v "$1" >/dev/null || install_system_packages "${2:-$1}"; }
