"""Flames and Steel, by KurtGodel7, reconstructed. Variants reach it through its data and events, not by import."""
