"""GitHub's new repositories on a topic as entries."""

from dataclasses import dataclass
from datetime import date

from integrations.errors import ServiceError
from integrations.web.feeds import Entry
from integrations.web.service import call_service


@dataclass(frozen=True)
class GitHub:
    url: str
    token: str

    def new_repositories(self, topic: str, since: date) -> list[Entry]:
        limited = ServiceError("GitHub is limiting the rate; set GITHUB_TOKEN in .env.")
        query = {"q": f"topic:{topic} created:>={since}", "sort": "stars", "per_page": 20}
        answer = call_service(
            "GitHub", "GET", f"{self.url}/search/repositories", {403: limited, 429: limited}, self.token, params=query
        )
        return [
            Entry(
                f"{item['full_name']}: {item['description'] or ''}",
                item["html_url"],
                f"A new {topic} project with {item['stargazers_count']} stars.",
            )
            for item in answer["items"]
        ]
