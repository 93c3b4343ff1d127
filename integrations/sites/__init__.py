"""A site that Hugo, Jekyll or Astro builds: its configuration, its posts and their habits."""
