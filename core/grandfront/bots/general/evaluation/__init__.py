"""What units, territories and battles are worth."""
