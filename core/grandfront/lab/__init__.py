"""The rule lab: what rules do to games between bots, and what they cost in time. See docs/lab.md."""

from grandfront.bots.discovery import Maker
from grandfront.lab.balancing import balance
from grandfront.lab.comparison import compare
from grandfront.lab.duels import duel
from grandfront.lab.matches import match
from grandfront.lab.ranking import rank
from grandfront.lab.replays import rerun
from grandfront.lab.reports import report
from grandfront.lab.rule_costs import bench
from grandfront.lab.simulation import simulate
from grandfront.lab.sweeps import sweep

__all__ = ["Maker", "balance", "bench", "compare", "duel", "match", "rank", "report", "rerun", "simulate", "sweep"]
