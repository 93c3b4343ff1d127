# Reviews the week on your beat, and weights what it under-covered.
schedule: "0 18 * * 0"
steps:
  - upkeep: reflect
