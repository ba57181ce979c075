"""Sizes past which input is refused rather than cut."""

MIB = 1 << 20

TEXT_BYTES = 2 * MIB
OUTPUT_BYTES = 64 * MIB
DIFF_BYTES = 64 * MIB
FILES = 100_000
FROZEN_BYTES = 2048 * MIB
PART_BYTES = 120_000
"""A diff that is larger is reviewed in parts."""
SEATS = 9
CALL_SECONDS = 1800.0
TOOL_TURNS = 40
"""How often, in one call, a model behind an API may ask to read."""

CHECK_SECONDS = 60.0
CHECK_MEMORY_BYTES = 1024 * MIB
CHECK_OUTPUT_BYTES = MIB
CHECK_PROCESSES = 256
