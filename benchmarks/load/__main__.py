"""python -m benchmarks.load [SCENARIO ...]"""

import argparse

from benchmarks.load import changing, memory, opening
from chalkstep.network import allow_a_crowd

SCENARIOS = {
    "link": opening.returning,
    "first-visit": opening.first_visit,
    "changes": changing.changes,
    "heaviest": changing.beside_the_heaviest,
    "memory": memory.level,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks.load")
parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
chosen = parser.parse_args().scenarios or list(SCENARIOS)
if unknown := set(chosen) - set(SCENARIOS):
    parser.error(f"There is no scenario called {', '.join(sorted(unknown))}.")
allow_a_crowd()
for name in chosen:
    SCENARIOS[name]()
