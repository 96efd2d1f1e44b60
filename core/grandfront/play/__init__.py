"""A game in progress: its state, decisions, events, views and saves. It knows no particular rule."""
