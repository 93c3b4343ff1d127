# Checks the roster and the recipes.
schedule: "40 3 * * *"
steps:
  - upkeep: check_integrity
