# The compilers, build tools, header-only libraries, fonts and linters, all from conda-forge.
channels:
  - conda-forge
dependencies:
  - emscripten=4.0.9
  - clangxx=21
  - compiler-rt=21
  - lld=21
  - cmake=4
  - ninja
  - ccache
  - nodejs=26
  - flatbuffers=23.5.26
  - doctest=2.5
  - nlohmann_json=3.12
  - cli11=2
  - clang-tools=21
  - clang-format=21
  - shellcheck
  - font-ttf-ibm-plex-sans
  - font-ttf-source-code-pro
