"""The steps of a battle, and their compiler."""
