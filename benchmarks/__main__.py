"""Every measurement that needs no language model, one after another."""

import subprocess
import sys

RUNS = (
    "routing",
    "claims",
    "articles",
    "search",
    "newsroom",
    "doors",
    "turns",
    "peer",
    "telegram",
    "desk",
    "search scale",
    "archive",
    "soak",
    "soak claude",
)

failed = False
for run in RUNS:
    print(f"\n## {run}", flush=True)
    failed |= bool(subprocess.call([sys.executable, "-m", *f"benchmarks.{run}".split()]))
sys.exit(failed)
