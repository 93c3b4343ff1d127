"""What the owner covers, as it stands in the settings."""

from pydantic import BaseModel, ConfigDict

from crew.config.yaml_files import Names


class Beat(BaseModel):
    model_config = ConfigDict(extra="forbid")

    # The newsroom is off while this is empty.
    about: str = ""
    categories: Names = []
    feeds: Names = []
    calendars: Names = []
    github_topics: Names = []
    # For each category, the sites that cover it well.
    trusted_sites: dict[str, Names] = {}
    # Words and sites that rule a story out.
    deny: Names = []
    # The languages of the stories that are worth reading.
    languages: Names = ["en"]
