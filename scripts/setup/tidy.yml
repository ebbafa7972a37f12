# From release 22, clang-tidy passes over system headers, which is most of the time that the toolchain's takes.
channels:
  - conda-forge
dependencies:
  - clang-tools=22
  - clangxx=22
