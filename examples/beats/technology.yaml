# Copy into masthead.yaml.
beat:
  about: open-source software, programming languages and computer security
  categories: [languages, databases, security, tools]
  feeds: ["https://lwn.net/headlines/rss", "https://blog.rust-lang.org/feed.xml"]
  github_topics: [database, cli]
  trusted_sites:
    databases: [postgresql.org, sqlite.org]
  deny: [sponsored, webinar]
