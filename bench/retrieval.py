"""CPU time and peak memory of a search over generated pages: python bench/retrieval.py [PAGES...]"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import islice

import numpy as np

from tribunal.protocols.draft.search import ranked

VOCABULARY = 50_000


def measure(count: int) -> str:
    random = np.random.default_rng(0)
    letters = list("abcdefghijklmnopqrstuvwxyz")
    words = np.array(["".join(random.choice(letters, random.integers(3, 9))) for _ in range(VOCABULARY)], object)
    zipf = np.cumsum(1 / np.arange(1, VOCABULARY + 1))

    def page() -> str:
        drawn = words[np.searchsorted(zipf, random.random((6, 5, 15)) * zipf[-1])].tolist()
        return "\n\n".join(" ".join(f"{' '.join(line).capitalize()}." for line in paragraph) for paragraph in drawn)

    pages = [(f"{number}.md", page()) for number in range(count)]
    queries = [" ".join(random.choice(words[:5000], 5)) for _ in range(8)]
    began = time.process_time()
    found = list(islice(ranked(pages, queries, 500), 20))
    seconds = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    characters = sum(len(content) for _, content in pages)
    return f"{count:,} pages, {characters:,} characters: {len(found)} passages, {seconds:.1f} CPU-s, {peak:.0f} MiB"


if __name__ == "__main__":
    # A process for each size, so that each has a peak of its own.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for line in pool.map(measure, [int(pages) for pages in sys.argv[1:]] or [5_000, 50_000]):
            print(line, flush=True)
