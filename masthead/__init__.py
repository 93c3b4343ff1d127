"""Front doors, settings and wiring."""
