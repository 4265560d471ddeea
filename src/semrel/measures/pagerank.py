"""Personalised PageRank by local pushes (Andersen, Chung and Lang 2006), which visit only the seeds' surroundings."""

import threading

import numpy as np

from semrel.core.arrays import Array, Arrays, Floats
from semrel.core.kernels import kernel
from semrel.core.sparse import Rows

_RESTART = 0.15


class PageRank:
    def __init__(self, graph: Arrays) -> None:
        self.degrees = graph["degrees"]
        self._edges = Rows.stored(graph, "edges")
        self._workspace = threading.local()

    def around(self, seeds: Array, weights: Floats, tolerance: float) -> tuple[Array, Floats]:
        """The concepts that the walk reaches, sorted, and how often it is there.

        Each probability is short by at most `tolerance` times the concept's degree.
        """
        size = len(self.degrees)
        if not hasattr(self._workspace, "buffers"):
            types = (np.float32, np.float64, np.uint32, np.uint32, np.float64)
            self._workspace.buffers = [np.zeros(size + 1, dtype) for dtype in types]
        slack, rank, queue, reached, visits = self._workspace.buffers
        masses = weights / weights.sum()
        count = _push(*self._edges.parts, self.degrees, seeds, masses, tolerance, slack, rank, queue, reached, visits)
        order = np.argsort(reached[:count])
        return reached[order], visits[order]


@kernel
def _push(
    offsets: Array,
    targets: Array,
    shares: Array,
    degrees: Array,
    seeds: Array,
    masses: Array,
    tolerance: float,
    slack: Array,
    rank: Array,
    queue: Array,
    reached: Array,
    visits: Array,
) -> int:
    """`slack` is how much more mass a concept can take before it must pass it on: below zero, it is queued."""
    for concept in range(len(degrees)):
        slack[concept] = tolerance * degrees[concept]
    head = tail = count = 0
    for place, seed in enumerate(seeds):
        before = slack[seed]
        slack[seed] -= masses[place]
        if before >= 0 > slack[seed]:
            queue[tail] = seed
            tail += 1
    while head != tail:
        concept = queue[head]
        head = head + 1 if head + 1 < len(queue) else 0
        mass = tolerance * degrees[concept] - slack[concept]
        slack[concept] = tolerance * degrees[concept]
        if rank[concept] == 0:
            reached[count] = concept
            count += 1
        rank[concept] += _RESTART * mass
        passed = np.float32((1 - _RESTART) * mass)
        for edge in range(np.uint64(offsets[concept]), np.uint64(offsets[concept + 1])):
            before = slack[targets[edge]]
            after = before - passed * shares[edge]
            slack[targets[edge]] = after
            if (before >= 0) & (after < 0):
                queue[tail] = targets[edge]
                tail = tail + 1 if tail + 1 < len(queue) else 0
    # Clearing up here, not in Python, means that an interrupt cannot leave ranks behind for the next walk.
    for place in range(count):
        visits[place], rank[reached[place]] = rank[reached[place]], 0
    return count
