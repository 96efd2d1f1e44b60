from typing import final

from grandfront.kernels.graph.search import Graph
from grandfront.kernels.graph.space_set import SpaceSet

@final
class Atlas:
    def __init__(self, graph: Graph, passable: SpaceSet, airspace: SpaceSet | None = None) -> None: ...
    def fits(self, graph: Graph, passable: SpaceSet, airspace: SpaceSet) -> bool: ...
