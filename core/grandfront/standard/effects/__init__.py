"""The effects of variant files: what happens, to which things, on what condition. See docs/effects.md.

`things` and `conditions` are what the words mean, `vocabulary` and `reading` read them, and `install` turns each
effect into the stat changes, handlers and verbs that a plugin would have written.
"""
