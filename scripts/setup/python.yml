# The interpreter for the Python scripts and their packages (requirements.txt); the oracles lag behind the newest one.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
