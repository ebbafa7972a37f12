# Packs the Python package, so that scripts/build needs no package index once it is set up.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - hatchling=1.32
