"""A comparison's result as plain data."""

from collections.abc import Iterator, Sequence
from typing import Any

from tartui.compare.clusters import Clustering
from tartui.compare.comparison import Comparison
from tartui.review.comparing.project_index import cells_in_order
from tartui.store.project import Project

MATCH_COLUMNS = (
    "query", "rank", "id", "score", "title", "cluster", "cluster_label", "duplicate_of",
)  # fmt: skip


def describe_matches(
    comparison: Comparison, chosen: set[int], project: Project, top: int | None = None
) -> dict[str, Any]:
    query, matches = comparison.query, comparison.matches(chosen, top)
    rows = matches.rows.tolist()
    cells = cells_in_order(project, "id, title", matches.rows)
    ids = {query.row: query.document.id} | {row: c[0] for row, c in zip(rows, cells, strict=True)}
    found = zip(
        rows,
        cells,
        matches.scores.tolist(),
        comparison.clustering.owners[matches.rows].tolist(),
        comparison.twins(rows),
        strict=True,
    )
    return {
        "id": query.document.id,
        "title": query.document.title,
        "clusters": [number + 1 for number in sorted(chosen)],
        "compared": comparison.count(chosen),
        "filtered": round(comparison.filtered_share(chosen), 4),
        "strong_match_left_out_in": [n + 1 for n in comparison.strong_left_out(chosen)],
        "matches": [
            {
                "id": name,
                "score": round(score, 5),
                "title": title,
                "heading": title or project.heading(row),
                "cluster": owner + 1,
                "duplicate_of": None if twin is None else ids[twin],
            }
            for row, (name, title), score, owner, twin in found
        ],
    }


def describe_clusters(clustering: Clustering) -> list[dict[str, Any]]:
    return [
        {
            "number": n + 1,
            "label": cluster.name,
            "size": int(clustering.sizes[n]),
            "typical": clustering.typical_titles(n)[:3],
        }
        for n, cluster in enumerate(clustering.clusters)
    ]


def match_rows(
    results: Sequence[dict[str, Any]], clustering: Clustering
) -> Iterator[dict[str, Any]]:
    for result in results:
        for rank, match in enumerate(result["matches"], 1):
            label = clustering.clusters[match["cluster"] - 1].name
            yield {"query": result["id"], "rank": rank, **match, "cluster_label": label}
