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
            self._workspace.buffers = (
                np.empty(size, np.float32),
                np.zeros(size),
                np.empty(size + 1, np.uint32),
            )
            self._workspace.reached = np.empty(size, np.uint32)
        slack, rank, queue = self._workspace.buffers
        reached = self._workspace.reached
        count = _push(
            *self._edges.parts,
            self.degrees,
            seeds,
            weights / weights.sum(),
            tolerance,
            slack,
            rank,
            queue,
            reached,
        )
        concepts = np.sort(reached[:count])
        probabilities = rank[concepts]
        rank[concepts] = 0
        return concepts, probabilities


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
) -> int:
    """`slack` is how much more mass a concept can take before it must pass it on: below zero, it is queued."""
    for concept in range(len(slack)):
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
    return count
