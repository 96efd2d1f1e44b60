"""`python -m grandfront_c.include` prints the folder that holds grandfront_bot.h."""

from pathlib import Path

if __name__ == "__main__":
    print(Path(__file__).parent)
