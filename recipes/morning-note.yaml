# Tells you what the night changed, if anything.
schedule: "30 7 * * *"
steps:
  - upkeep: report_changes
