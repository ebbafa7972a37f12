# Emscripten 4.0.9 pins binaryen 117, which cannot link its output at -O2, so a newer one lives apart.
channels:
  - conda-forge
dependencies:
  - binaryen=121
