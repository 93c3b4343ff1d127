"""What `masthead serve` offers over HTTP."""
