# Learns facts about you from what you said since the last run.
schedule: "10 3 * * *"
steps:
  - upkeep: update_memory
