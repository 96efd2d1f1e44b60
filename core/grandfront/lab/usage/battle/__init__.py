"""Which rules made a difference to a moment of a battle."""
