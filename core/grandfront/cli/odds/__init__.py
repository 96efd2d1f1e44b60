"""`odds` and `cheapest`."""
