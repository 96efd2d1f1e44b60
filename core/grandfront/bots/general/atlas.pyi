from typing import final

from grandfront.kernels.graph import Graph
from grandfront.kernels.sets import SpaceSet

@final
class Atlas:
    def __init__(self, graph: Graph, passable: SpaceSet, airspace: SpaceSet | None = None) -> None: ...
    def fits(self, graph: Graph, passable: SpaceSet, airspace: SpaceSet) -> bool: ...
