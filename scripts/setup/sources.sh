# shellcheck shell=bash
# Unpacks the libraries that are compiled from source, from Debian's source packages. Needs no root.
# Where that is not possible, CMake downloads the upstream releases (src/cmake/libraries.cmake).

# Prints the machine's main Debian stanza, turned into one for the sources of the suites that we need.
debian_source_stanza() {
  local file=/etc/apt/sources.list.d/debian.sources
  [ -r "$file" ] || return 1
  sed -e '/^$/q' -e 's/^Types:.*/Types: deb-src/' -e 's/^Suites:.*/Suites: trixie forky/' "$file"
}

# unpack_debian_sources WORK_FOLDER RECIPE
unpack_debian_sources() {
  local work=$1 name package
  mkdir -p "$work"/{parts,lists/partial,cache/archives/partial}
  debian_source_stanza >"$work/parts/debian.sources" || return
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/parts"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache" -o "APT::Sandbox::User=$(id -un)")
  say "Fetching library sources from Debian (once)"
  "${apt[@]}" update || return
  while read -r name package; do
    mkdir -p "$work/$name" "$CACHE/sources/$name"
    # Tarballs only: some mirrors lack the .dsc files.
    (cd "$work/$name" && "${apt[@]}" source --download-only --tar-only "$package" >/dev/null) || return
    tar -xf "$work/$name"/*.orig.tar.* -C "$CACHE/sources/$name" --strip-components=1 || return
  done < <(grep -v '^#' "$2")
}

use_sources() {
  local recipe=$ROOT/scripts/setup/sources.txt work
  export TENSORLOUPE_SOURCES=$CACHE/sources
  is_current "$TENSORLOUPE_SOURCES/recipe.txt" "$recipe" && return
  rm -rf "$TENSORLOUPE_SOURCES"
  work=$(mktemp -d)
  if unpack_debian_sources "$work" "$recipe"; then
    cp "$recipe" "$TENSORLOUPE_SOURCES/recipe.txt"
  else
    say "No Debian sources here: CMake will download the upstream releases"
    rm -rf "$TENSORLOUPE_SOURCES"
  fi
  rm -rf "$work"
}
