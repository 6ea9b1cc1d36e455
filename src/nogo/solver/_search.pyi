from typing_extensions import disjoint_base

from nogo.solver._regions import Splitter

@disjoint_base
class Searcher(Splitter): ...
