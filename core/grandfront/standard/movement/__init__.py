"""The combat move and the noncombat move."""
