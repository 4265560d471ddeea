"""The is-a hierarchies of a source, each under a virtual root."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from semrel.core.arrays import Array, Arrays, Floats
from semrel.core.sparse import Rows
from semrel.knowledge.lexicon import PARTS_OF_SPEECH

NO_NODE = VIRTUAL = -1


class Taxonomy:
    """Nodes are numbered level by level, so every node comes after all its ancestors, and roots come first.

    A node's level is its longest route from the root.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.concepts = arrays["taxonomy.concepts"]  # by node; VIRTUAL for a root
        self.nodes = arrays["taxonomy.nodes"]  # by concept; NO_NODE outside the hierarchies
        self.parents = Rows.stored(arrays, "taxonomy.parents")
        # From the root down to the node itself, each with the fewest edges up to it.
        self.ancestors = Rows.stored(arrays, "taxonomy.ancestors")
        self._levels = arrays["taxonomy.levels"].tolist()
        self.pos = "".join(PARTS_OF_SPEECH[pos] for pos in arrays["taxonomy.pos"])  # by root

    def __len__(self) -> int:
        return len(self.concepts)

    @cached_property
    def roots(self) -> Array:
        roots: Array = self.ancestors.ids[self.ancestors.offsets[:-1]]
        return roots

    @cached_property
    def depths(self) -> Floats:
        """Nodes on the shortest route from the root, both ends included."""
        depths: Floats = self.ancestors.values[self.ancestors.offsets[:-1]] + 1.0
        return depths

    @cached_property
    def heights(self) -> Floats:
        """The greatest depth under each root."""
        return np.array([self.depths[self.roots == root].max() for root in range(len(self.pos))])

    def descendants(self) -> Array:
        """How many distinct concepts each node subsumes, itself included."""
        counts = np.bincount(self.ancestors.ids, minlength=len(self))
        counts[: len(self.pos)] -= 1
        return counts

    def accumulate(self, counts: Floats) -> Floats:
        """Add each node's total to all its parents', so a count arrives once per route."""
        totals = counts.copy()
        for start, stop in reversed(list(pairwise(self._levels))):
            level = self.parents.slice(start, stop)
            np.add.at(totals, level.ids, totals[start + level.owners()])
        return totals

    def edges_up(self, node: int) -> dict[int, float]:
        ancestors, edges = self.ancestors[node]
        return dict(zip(ancestors.tolist(), edges.tolist(), strict=True))

    def route(self, node: int, ancestor: int) -> list[int]:
        """A shortest route up, both ends included."""
        route = [node]
        while route[-1] != ancestor:
            parents = self.parents[route[-1]][0].tolist()
            route.append(min(parents, key=lambda parent: self.edges_up(parent).get(ancestor, np.inf)))
        return route
