# Removes files in data/tmp that are over a week old.
schedule: "20 3 * * *"
steps:
  - upkeep: clean_up
