# Finds stories on your beat and pitches the best. It does nothing until you describe a beat.
# To have the top one written instead, change the last step to: write_top_story
schedule: "0 7 * * *"
time_limit: 1800
steps:
  - upkeep: scout
  - upkeep: curate
  - upkeep: pitch
