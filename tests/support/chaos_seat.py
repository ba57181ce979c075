"""A seat that repeats a recording: `chaos_seat.py FOLDER`. It is not a model.

It answers only the very prompts that were recorded, so a resumed run that asks anything else fails.
"""

import os
import re
import sys
import zlib


def key(seat, prompt):
    # A test may run past midnight.
    return f"{seat}-{zlib.crc32(re.sub(rb'[0-9]{4}-[0-9]{2}-[0-9]{2}', b'', prompt)):08x}"


def main(folder):
    asked = key(os.environ["TRIBUNAL_SEAT"], sys.stdin.buffer.read())
    with open(f"{folder}/log", "a") as log:
        log.write(f"{os.environ['CHAOS_COMMAND']} {os.getpid()} {asked}\n")
    if os.environ.get("CHAOS_FLOOD") == asked:
        while True:
            os.write(1, b"y\n" * 32768)
    with open(f"{folder}/{asked}", "rb") as answer:
        sys.stdout.buffer.write(answer.read())


if __name__ == "__main__":
    main(sys.argv[1])
