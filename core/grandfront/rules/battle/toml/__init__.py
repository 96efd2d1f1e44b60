"""Battle steps as a variant file gives them."""
