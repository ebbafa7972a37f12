# shellcheck shell=bash
# Installs the compilers and build tools from conda-forge, and puts them on PATH.

MICROMAMBA_RELEASE=2.3.3-0

# Prints the path of micromamba, mamba or conda; a machine with none gets micromamba from its makers.
find_conda() {
  local program platform
  for program in micromamba "$CACHE/bin/micromamba" mamba conda; do
    command -v "$program" && return
  done
  case "$(uname -sm)" in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    "Darwin x86_64") platform=osx-64 ;;
    "Darwin arm64") platform=osx-arm64 ;;
    *) die "install micromamba, mamba or conda, then try again" ;;
  esac
  need_program curl
  say "Downloading micromamba"
  mkdir -p "$CACHE/bin"
  curl -fsSL -o "$CACHE/bin/micromamba.part" \
    "https://github.com/mamba-org/micromamba-releases/releases/download/$MICROMAMBA_RELEASE/micromamba-$platform" ||
    die "micromamba could not be downloaded. Install micromamba, mamba or conda, then try again"
  chmod +x "$CACHE/bin/micromamba.part"
  mv "$CACHE/bin/micromamba.part" "$CACHE/bin/micromamba"
  echo "$CACHE/bin/micromamba"
}

# create_environment NAME: makes $CACHE/NAME from scripts/setup/NAME.yml.
create_environment() {
  local recipe=$ROOT/scripts/setup/$1.yml prefix=$CACHE/$1 conda
  is_current "$prefix/recipe.yml" "$recipe" && return
  conda=$(find_conda) || exit
  say "Installing the $1 environment in $prefix (once)"
  rm -rf "$prefix"
  CONDA_PKGS_DIRS=$CACHE/packages CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$conda" env create --quiet --prefix "$prefix" --file "$recipe" >&2
  keep_licences "$prefix"
  cp "$recipe" "$prefix/recipe.yml"
}

# Conda leaves licence texts in its package cache, which users may clean; the site's notices need them.
keep_licences() {
  local record package licences
  for record in "$1"/conda-meta/{font-,nlohmann_json,cli11}*.json; do
    [ -e "$record" ] || continue
    package=$(basename "$record" .json)
    licences=$(find "$CACHE/packages" -type d -path "*/$package/info/licenses" -print -quit)
    mkdir -p "$1/licences"
    cat "$licences"/* >"$1/licences/${package%-*-*}.txt"
  done
}

use_toolchain() {
  create_environment toolchain
  create_environment binaryen
  export TENSORLOUPE_TOOLCHAIN=$CACHE/toolchain
  export PATH=$TENSORLOUPE_TOOLCHAIN/bin:$PATH
  EMSCRIPTEN_ROOT=$(echo "$TENSORLOUPE_TOOLCHAIN"/lib/emscripten-*)
  export EMSCRIPTEN_ROOT
  export EM_BINARYEN_ROOT=$CACHE/binaryen EM_CACHE=$CACHE/emscripten EM_COMPILER_WRAPPER=ccache
  # Paths relative to the checkout let clones share compiled objects.
  export CCACHE_DIR=$CACHE/ccache CCACHE_BASEDIR=$ROOT CCACHE_NOHASHDIR=1
  export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime CCACHE_PCH_EXTSUM=1 CCACHE_DEPEND=1
}

# Sets PYTHON to an interpreter that has the packages of requirements.txt.
use_python() {
  create_environment python
  export PYTHON=$CACHE/python/bin/python
  # ONNX Runtime would report usage to its makers.
  export ORT_DISABLE_TELEMETRY=1
  local whole=$ROOT/requirements.txt bare=$ROOT/scripts/setup/requirements-bare.txt
  is_current "$CACHE/python/requirements.txt" <(cat "$whole" "$bare") && return
  say "Installing Python packages (once)"
  "$PYTHON" -m pip install --quiet --root-user-action=ignore --no-warn-conflicts -r "$whole" >&2
  "$PYTHON" -m pip install --quiet --root-user-action=ignore --no-deps -r "$bare" >&2
  cat "$whole" "$bare" >"$CACHE/python/requirements.txt"
}

use_node_packages() {
  export PATH=$ROOT/node_modules/.bin:$PATH
  is_current "$ROOT/node_modules/installed-lock.json" "$ROOT/package-lock.json" && return
  say "Installing npm packages"
  (cd "$ROOT" && npm ci --silent --no-audit --no-fund --ignore-scripts >&2)
  cp "$ROOT/package-lock.json" "$ROOT/node_modules/installed-lock.json"
}
