"""Makes the outlines of the report's map from Natural Earth, which is in the public domain.

Unpack ne_50m_admin_0_countries_lakes and ne_10m_admin_1_states_provinces_lakes from
https://www.naturalearthdata.com/downloads into one folder, and run:

    pip install pyshp shapely
    python -m scripts.map_outlines FOLDER
"""

import argparse
import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
import shapely
from shapely.geometry import shape

from escr_jax.formats.outputs.base_map import OUTLINES, STEPS_IN_DEGREE

_COAST_TOLERANCE, _BORDER_TOLERANCE = 0.02, 0.04  # A line may move by so many degrees.


def _areas(file: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    with shapefile.Reader(file) as reader:
        for area in reader.iterShapeRecords():
            yield area.record.as_dict(), shapely.make_valid(shape(area.shape))


def _packed(lines: Iterable[Any], tolerance: float) -> list[list[int]]:
    """Returns each line as its first longitude and latitude, and then the steps between points."""
    packed = []
    for line in lines:
        points = np.rint(shapely.get_coordinates(line.simplify(tolerance)) * STEPS_IN_DEGREE)
        steps = np.diff(points, axis=0)
        if len(steps := steps[steps.any(axis=1)]):
            packed.append(np.vstack([points[:1], steps]).astype(int).ravel().tolist())
    return packed


def _countries(folder: Path) -> Iterator[dict[str, Any]]:
    for record, area in _areas(folder / "ne_50m_admin_0_countries_lakes.shp"):
        if record["CONTINENT"] != "Antarctica":  # Mercator's projection cannot show it.
            yield {
                "name": record["NAME"],
                "middle": [round(record["LABEL_Y"], 1), round(record["LABEL_X"], 1)],
                "people": int(record["POP_EST"]),
                "rings": _packed(shapely.get_rings(shapely.get_parts(area)), _COAST_TOLERANCE),
            }


def _inner_borders(folder: Path) -> dict[str, list[list[int]]]:
    """Returns the lines between the states or provinces of each country, by its ISO code."""
    regions = defaultdict(list)
    for record, area in _areas(folder / "ne_10m_admin_1_states_provinces_lakes.shp"):
        regions[record["iso_a2"]].append(area.buffer(0))
    borders = {}
    for code, areas in sorted(regions.items()):
        every_line = shapely.union_all([area.boundary for area in areas])
        inner = shapely.line_merge(every_line.difference(shapely.union_all(areas).boundary))
        borders[code] = _packed(shapely.get_parts(inner), _BORDER_TOLERANCE)
    return borders


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    outlines = {"countries": list(_countries(folder)), "borders": _inner_borders(folder)}
    text = json.dumps(outlines, separators=(",", ":"))
    OUTLINES.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
