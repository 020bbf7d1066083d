"""An application's own threads: reading them, and appending to them."""
