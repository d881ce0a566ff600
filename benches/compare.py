"""Times mazemill beside other libraries and itself, on the same arrays, and compares their answers.

pip install . dijkstra3d numba pyastar2d scipy tcod
python benches/compare.py mazes hop within
python benches/compare.py --maps FOLDER  # every race; FOLDER has Moving AI's brc202d.map and Berlin_0_256.map
"""

import argparse
from pathlib import Path

import numba
from races import costs, maps, mazes

OWN_MAPS = {
    "mazes": mazes.race_mazes,
    "hop": maps.race_hop,
    "within": maps.race_within,
    "cost-batches": costs.race_batches,
    "cost-field": costs.race_field,
    "hard-costs": costs.race_hard,
}
RACES = OWN_MAPS | {
    "calls": maps.race_calls,
    "fields": maps.race_fields,
    "nearest": maps.race_nearest,
    "components": maps.race_components,
    "paths": maps.race_paths,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("races", nargs="*", help=f"of {', '.join(RACES)}; by default all that can run")
    parser.add_argument("--maps", type=Path, help="a folder of Moving AI maps")
    parser.add_argument("--command", help="the mazemill to race for paths; by default this package's")
    parser.add_argument("--cells", type=int, default=10**8, help="in each batch of mazes")
    parser.add_argument("--pairs", type=int, default=10**6, help="for calls")
    parser.add_argument("--calls", type=int, default=500, help="of one maze or one hop each")
    parser.add_argument("--repeats", type=int, default=3, help="of which the best counts")
    parser.add_argument("--threads", type=int, default=numba.get_num_threads())
    options = parser.parse_args()
    possible = RACES if options.maps else OWN_MAPS
    for name in options.races:
        if name not in possible:
            parser.error(f"{name} needs --maps" if name in RACES else f"no race is named {name}")
    numba.set_num_threads(options.threads)
    for name in options.races or possible:
        print(RACES[name].__doc__)
        RACES[name](options)


if __name__ == "__main__":
    main()
