"""Times mazemill beside its rivals, compares their answers, and prints the results as Markdown tables.

  python3 benches/compare.py                     # the README's table
  python3 benches/compare.py all --maps FOLDER   # every table of docs/performance.md too

It builds mazemill and the rivals with cargo. The sections `scale` and `large-maps` need GNU time. The sections
that start with `python` time the installed package, and need:

  pip install . dijkstra3d numba pyastar2d scipy tcod

A wrong answer ends its section, and the exit status is then 1.
"""

import argparse
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

from races.harness import Harness

ROOT = Path(__file__).resolve().parents[1]

# Each yields the rows of a table, as dicts whose keys are the headings. Its module is imported only if it is chosen.
SECTIONS = {
    "readme": "races.readme:speed",
    "mazes": "races.mazes:distances",
    "paths": "races.mazes:paths",
    "costs": "races.mazes:costs",
    "shapes": "races.shapes:hard_shapes",
    "formats": "races.formats:inputs",
    "queries": "races.one_map:queries",
    "walks": "races.one_map:walks",
    "matrices": "races.one_map:matrices",
    "large-maps": "races.scale:large_maps",
    "datasets": "races.datasets:datasets",
    "scale": "races.scale:growth",
    "python-mazes": "races.package.mazes:batches",
    "python-map": "races.package.maps:one_map",
    "python-costs": "races.package.costs:with_costs",
    "python-learning": "races.package.learning:scoring",
}


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("sections", nargs="*", default=["readme"], metavar="SECTION", help=f"all, or any of {', '.join(SECTIONS)}")
    add(
        "--maps",
        type=Path,
        metavar="FOLDER",
        help="Moving AI maps; one that is not there is replaced by a generated map",
    )
    add("--product", type=Path, metavar="FILE", help="time this mazemill, and build none")
    add("--rivals", type=Path, metavar="FILE", help="the same for the rivals")
    add("--scale", type=float, default=1, metavar="X", help="make the inputs this many times as large (default: 1)")
    add("--repeats", type=int, default=5, metavar="N", help="the most runs, of which the best counts (default: 5)")
    add("--seed", type=int, default=1, metavar="S", help="for the mazes and queries (default: 1)")
    options = parser.parse_args()
    if options.sections == ["all"]:
        options.sections = list(SECTIONS)
    for name in options.sections:
        if name not in SECTIONS:
            parser.error(f"no section is named {name}")
    for path in (options.maps, options.product, options.rivals):
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    if not (options.scale > 0 and options.repeats > 0 and options.seed >= 0):
        parser.error("--scale and --repeats must be above 0, and --seed at least 0")
    return options


def build(package, target, program):
    words = ["cargo", "build", "--release", "--locked", "--target-dir", target]
    if subprocess.run(words, cwd=package).returncode:
        sys.exit(f"{program} does not build")
    return target / "release" / program


def print_table(rows):
    for index, row in enumerate(rows):
        if index == 0:
            print(f"| {' | '.join(row)} |\n{'|---' * len(row)}|")
        print(f"| {' | '.join(row.values())} |", flush=True)


def main():
    options, failed = parse_options(), []
    try:
        sections = {name: pkgutil.resolve_name(SECTIONS[name]) for name in options.sections}
    except ModuleNotFoundError as error:
        sys.exit(f"{error}; --help says what to install")
    with tempfile.TemporaryDirectory() as folder:
        harness = Harness(
            product=(options.product or build(ROOT, ROOT / "target", "mazemill")).resolve(),
            rivals=(options.rivals or build(ROOT / "benches/rivals", ROOT / "target/rivals", "rivals")).resolve(),
            maps=options.maps and options.maps.resolve(),
            folder=Path(folder),
            scale=options.scale,
            repeats=options.repeats,
            seed=options.seed,
        )
        for name, section in sections.items():
            if len(sections) > 1:
                print(f"\n## {name}\n", flush=True)
            try:
                print_table(section(harness))
            except Exception as error:  # The other sections are still worth their time.
                print(f"{name}: {error}", file=sys.stderr)
                failed.append(name)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
