"""Battles in which every volley pools its strength."""
