"""The team and its work. docs/architecture.md says which part may import which."""
