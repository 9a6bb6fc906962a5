"""The maps and queries that benchmarks run on. Those that are generated are seeded."""

import pathlib
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial import Delaunay

from harness import public_file

Trip = tuple[list[int], list[int]]


def complete_graph(count: int) -> np.ndarray:
    """Costs from 1 to 100 with three decimals, different each way."""
    costs = np.random.default_rng(count).integers(1000, 100_001, (count, count)) / 1000
    np.fill_diagonal(costs, 0)
    return costs


def road_graph(count: int) -> tuple[np.ndarray, csr_matrix]:
    """Positions and costs of a Delaunay graph of random points, at 1 to 1.2 times the distance."""
    random = np.random.default_rng(count)
    points = random.uniform(0, 1000, (count, 2)).round(2)
    sides = Delaunay(points).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    tails, heads = np.unique(np.sort(sides), axis=0).T
    costs = np.linalg.norm(points[tails] - points[heads], axis=1) * random.uniform(1, 1.2, len(tails))
    one_way = csr_matrix((costs, (tails, heads)), shape=(count, count))
    return points, one_way + one_way.T


def graph_document(points: np.ndarray, costs: csr_matrix) -> dict[str, Any]:
    edges = [{"from": int(a), "to": int(b), "cost": cost} for (a, b), cost in costs.todok().items() if a < b]
    return {"kind": "graph", "nodes": [{"id": i, "pos": pos} for i, pos in enumerate(points.tolist())], "edges": edges}


def write_dimacs(path: pathlib.Path, costs: np.ndarray | csr_matrix) -> pathlib.Path:
    arcs = csr_matrix(costs).tocoo()
    with path.open("w") as file:
        file.write(f"p sp {arcs.shape[0]} {arcs.nnz}\n")
        columns = (column.tolist() for column in (arcs.row + 1, arcs.col + 1, arcs.data))
        file.writelines(map("a {} {} {}\n".format, *columns))
    return path


def open_cells(map_file: pathlib.Path) -> np.ndarray:
    """Of a Moving AI map, by [y][x]."""
    return np.isin([list(row) for row in map_file.read_text().splitlines()[4:]], list(".GS"))


def scenarios(name: str, count: int) -> list[Trip]:
    """About this many of a public grid's published trips, spread evenly from the shortest to the longest."""
    rows = [line.split() for line in public_file(f"grids/{name}.map.scen").read_text().splitlines()[1:] if line.strip()]
    rows = sorted((row for row in rows if float(row[8]) > 0), key=lambda row: float(row[8]))
    return [([int(row[4]), int(row[5])], [int(row[6]), int(row[7])]) for row in rows[::max(len(rows) // count, 1)]]
