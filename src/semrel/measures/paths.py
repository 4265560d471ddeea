"""Measures of the shortest path through a common ancestor: path and lch."""

from typing import Any

import numpy as np

from semrel.core.arrays import Array, Floats
from semrel.measures.base import settled
from semrel.measures.options import choice
from semrel.measures.taxonomic import TaxonomicMeasure


class Path(TaxonomicMeasure):
    """1 / (edges + 1) or, with form="linear", the longest possible path minus this one."""

    name = "path"
    summary = "Shortness of the is-a path"
    citation = "Rada, Mili, Bicknell and Blettner 1989"
    accepts = {"form": choice("inverse", "linear")}

    @property
    def range(self) -> tuple[float, float]:
        return 0.0, 1.0 if self.options["form"] == "inverse" else float(2 * (self._taxonomy.heights.max() - 1))

    def _formula(self, edges: Any, left: Any, right: Any) -> Any:
        return 1 / (edges + 1) if self.options["form"] == "inverse" else self.range[1] - edges


class LeacockChodorow(TaxonomicMeasure):
    """-ln((edges + 1) / (2 x the depth of the hierarchy))."""

    name = "lch"
    summary = "The is-a path, scaled by the taxonomy's depth"
    citation = "Leacock and Chodorow 1998"

    @property
    def range(self) -> tuple[float, float]:
        return 0.0, float(settled(np.log(2 * self._taxonomy.heights.max())))

    def _share(self, node: Array, ancestor: Array, edges: Floats) -> Floats:
        shares: Floats = (edges + 0.5) / (2 * self._taxonomy.heights[self._taxonomy.roots[node]])
        return shares

    def _formula(self, scaled_path: Any, left: Any, right: Any) -> Any:
        return settled(-np.log(scaled_path))

    def _figures(self, one: int, other: int, subsumer: int) -> dict[str, float]:
        return {"taxonomy depth": float(self._taxonomy.heights[self._taxonomy.roots[one]])}
