"""All operator cases, by seed."""

import zlib
from pathlib import Path

from formats.mslite.case import Draw

from formats.mslite import cases_arithmetic, cases_arrangement, cases_layers, cases_quantized, cases_rare

FIXTURES = Path(__file__).parent / "fixtures"
SEEDS = (0, 1, 2)
FAMILIES = {
    family.__name__: family
    for module in (cases_arithmetic, cases_arrangement, cases_layers, cases_quantized, cases_rare)
    for family in module.FAMILIES
}


def cases_of(family, seed):
    """By name."""
    cases = FAMILIES[family](Draw(zlib.crc32(family.encode()) ^ seed))
    return {f"{family}-{number}-{case.primitive}": case for number, case in enumerate(cases)}


def recording_of(seed):
    return FIXTURES / f"operators-{seed}.npz"
