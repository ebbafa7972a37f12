# shellcheck shell=bash
# What ten times the input costs, and how soon a file past a limit is refused. docs/limits.md has the method.

need_program valgrind
need_program /usr/bin/time time
use_python
build_preset native tensorloupe
PYTHONPATH=tests "$PYTHON" tests/bench/scaling/measure.py build/native/bin/tensorloupe
