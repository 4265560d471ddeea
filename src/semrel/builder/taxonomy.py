"""From hypernym edges to a taxonomy: cycles broken, roots joined, ancestors listed."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csgraph, csr_array

from semrel.core.arrays import Array, offsets_of
from semrel.core.merging import merge
from semrel.core.sparse import Rows
from semrel.knowledge.taxonomy import NO_NODE, VIRTUAL


def taxonomy_arrays(pos: Array, children: Array, parents: Array) -> tuple[dict[str, Array], int]:
    """The arrays of a `Taxonomy`, and how many edges were removed to break cycles.

    Each part of speech that has hypernyms becomes one hierarchy.
    """
    within = pos[children] == pos[parents]
    children, parents = np.unique(np.stack([children[within], parents[within]]), axis=1)
    hierarchies = np.unique(pos[children])
    keep = _acyclic(len(pos), children, parents)
    children, parents = children[keep], parents[keep]

    # Until the nodes are numbered, virtual roots follow the concepts.
    members = np.flatnonzero(np.isin(pos, hierarchies))
    tops = np.setdiff1d(members, children)
    children = np.concatenate([children, tops])
    parents = np.concatenate([parents, len(pos) + np.searchsorted(hierarchies, pos[tops])])
    members = np.concatenate([members, len(pos) + np.arange(len(hierarchies))])
    levels = _longest_routes(len(pos) + len(hierarchies), children, parents)[members]
    concepts = members[np.argsort(levels, kind="stable")]
    nodes = np.full(len(pos) + len(hierarchies), NO_NODE)
    nodes[concepts] = np.arange(len(concepts))

    level_offsets = offsets_of(np.bincount(levels))
    parent_rows = Rows.from_entries(nodes[children], nodes[parents], np.ones(len(children)), len(concepts))
    arrays = {
        "taxonomy.concepts": np.where(concepts < len(pos), concepts, VIRTUAL),
        "taxonomy.nodes": nodes[: len(pos)],
        "taxonomy.levels": level_offsets,
        "taxonomy.pos": hierarchies,
        **parent_rows.arrays("taxonomy.parents"),
        **_ancestors(parent_rows, level_offsets).arrays("taxonomy.ancestors"),
    }
    return arrays, int((~keep).sum())


def _acyclic(size: int, children: Array, parents: Array) -> Array:
    """Which edges to keep. Of those on a cycle, any whose parent is no nearer to a root than its child goes."""
    downwards = csr_array((np.ones(len(children)), (parents, children)), shape=(size, size))
    _, component = csgraph.connected_components(downwards, connection="strong")
    on_cycle = component[children] == component[parents]
    if not on_cycle.any():
        return np.ones(len(children), bool)
    # A component with no parent outside it is a root or a rootless cycle, which is cut at its broadest member.
    topmost = np.flatnonzero(~np.isin(component, component[children[~on_cycle]]))
    topmost = topmost[np.argsort(-np.bincount(parents, minlength=size)[topmost], kind="stable")]
    roots = topmost[np.unique(component[topmost], return_index=True)[1]]
    level = csgraph.dijkstra(downwards, indices=roots, unweighted=True, min_only=True)
    keep: Array = ~on_cycle | (level[parents] < level[children])
    return keep


def _longest_routes(size: int, children: Array, parents: Array) -> Array:
    levels = np.zeros(size, np.int64)
    while (behind := levels[children] <= levels[parents]).any():
        np.maximum.at(levels, children[behind], levels[parents[behind]] + 1)
    return levels


def _ancestors(parents: Rows, level_offsets: Array) -> Rows:
    """A node's ancestors are its parents', one edge further, and itself. No route is ever listed."""
    done = Rows.from_dicts([])
    for start, stop in pairwise(level_offsets.tolist()):
        above = merge(parents.slice(start, stop), done, len(parents), minimum=True)
        ends = above.offsets[1:]
        level = Rows.of(
            above.offsets + np.arange(len(above) + 1),
            np.insert(above.ids, ends, np.arange(start, stop)),
            np.insert(above.values + 1, ends, 0),
        )
        done = Rows.stack([done, level])
    return done.with_values(done.values.astype(np.int32))
