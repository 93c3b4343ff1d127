"""From the owner's approval to each destination, once."""
