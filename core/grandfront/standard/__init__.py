"""The rules that the printed games share, built on the same hooks as any plugin."""
