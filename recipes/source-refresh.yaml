# Brings the search index up to date with your notes, Notion and Nextcloud.
schedule: "15 * * * *"
time_limit: 3000
steps:
  - upkeep: refresh_sources
