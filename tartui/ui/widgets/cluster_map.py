"""A small map: clusters that share words lie near each other."""

import numpy as np
from rich.text import Text

from tartui.compare.clusters import Clustering
from tartui.model.arrays import Floats

_MOST_SHOWN = 40
_PULL = 7  # a point lies among the clusters, weighted by this power of its closeness to each


def draw_map(
    clustering: Clustering, direction: Floats | None, chosen: set[int], size: tuple[int, int]
) -> list[Text]:
    """Numbers are clusters, in brackets if chosen; dots are some documents; ★ is the query."""
    width, height = size
    if width < 8 or height < 2:
        return []
    by_priority = sorted(range(len(clustering.sizes)), key=lambda number: number not in chosen)
    shown = sorted(by_priority[:_MOST_SHOWN])
    centres = clustering.centres[shown]
    # The two main axes of the centres, then ranks along each, so that labels spread evenly.
    axes = np.pad(
        np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)[0], ((0, 0), (0, 1))
    )
    places = (axes[:, :2].argsort(axis=0).argsort(axis=0) + 0.5) / len(shown) * [width - 3, height]

    def locate(directions: Floats) -> list[list[int]]:
        pull = np.maximum(directions @ centres.T, 0.01) ** _PULL
        points = pull @ places / pull.sum(axis=1, keepdims=True)
        cells: list[list[int]] = points.astype(int).tolist()
        return cells

    grid = [[(" ", "")] * width for _ in range(height)]
    rows = np.linspace(0, len(clustering.owners) - 1, width * height // 3).astype(int)
    for row, (x, y) in zip(rows, locate(clustering.index.directions(rows)), strict=True):
        grid[y][x + 1] = "·", "green" if clustering.owners[row] in chosen else "dim"

    def write(label: str, style: str, x: int, y: int) -> None:
        """At the nearest spot that holds no other label."""
        spots = ((i, j) for j in range(height) for i in range(width - len(label) + 1))
        for i, j in sorted(spots, key=lambda spot: abs(spot[0] - x) + 3 * abs(spot[1] - y)):
            if all(cell[0] in " ·" for cell in grid[j][max(i - 1, 0) : i + len(label) + 1]):
                grid[j][i : i + len(label)] = [(character, style) for character in label]
                return

    for number, (x, y) in zip(shown, places.astype(int).tolist(), strict=True):
        picked = number in chosen
        write(
            f"[{number + 1}]" if picked else f"{number + 1}",
            "bold green" if picked else "bold",
            x,
            y,
        )
    if direction is not None:
        write("★", "bold yellow", *locate(direction[None])[0])
    return [Text.assemble(*cells) for cells in grid]
