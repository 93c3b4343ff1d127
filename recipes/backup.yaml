# Copies the store and your files to data/backups, and keeps the last seven.
schedule: "30 3 * * *"
steps:
  - upkeep: back_up
