"""Moving units. Start at `destinations`, which says where a unit may go."""
