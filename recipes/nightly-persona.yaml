# Learns standing preferences from what you said since the last run.
schedule: "0 3 * * *"
steps:
  - upkeep: update_persona
