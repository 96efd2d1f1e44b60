"""Any ruleset as a PettingZoo environment. See docs/learning.md."""

try:
    from grandfront_rl.environment import GameEnv
except ModuleNotFoundError as failure:
    failure.add_note('The learning environment needs the extra rl: pip install "grandfront[rl]"')
    raise

env = GameEnv

__all__ = ["GameEnv", "env"]
