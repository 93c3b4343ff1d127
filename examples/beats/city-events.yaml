# Copy into masthead.yaml, and put in your own city's sources.
beat:
  about: concerts, theatre and exhibitions in Lisbon
  categories: [music, theatre, exhibitions, film]
  calendars: ["https://cloud.example.org/remote.php/dav/public-calendars/TOKEN?export"]
  feeds: ["https://venue.example.org/feed"]
  trusted_sites:
    music: [gulbenkian.pt]
    exhibitions: [maat.pt]
  deny: [sold out, giveaway]
  languages: [en, pt]
