"""A new draft's tags, chosen from those that the site has already."""

from typing import Any, Literal

from pydantic import Field, create_model

from crew.checking.sentences import plain
from crew.research.posts import Posts
from crew.team.staff import Job, Staff
from crew.text.language import coverage, shorten
from integrations.models.interface import ModelError
from memory.records import Version

MOST_TAGS = 4
NEAREST_POSTS = 8
# Of the room that a model has for a digest.
CHARACTERS_A_TAG = 40


def tags_for(version: Version, posts: Posts, staff: Staff, job: Job) -> list[str]:
    if not (everything := posts.tags()):
        return []
    room, text = staff.profile(job).digest_characters, f"{version.title}. {plain(version.body)}"
    of_the_nearest = [tag for post, _ in posts.about(shorten(text, 300), NEAREST_POSTS) for tag in post.tags]
    in_the_text = [tag for tag in everything if coverage(tag, text) == 1]
    offered = posts.as_the_site_has_them([*of_the_nearest, *in_the_text, *everything])[: room // CHARACTERS_A_TAG]
    one_of: Any = Literal[tuple(offered)]
    schema = create_model("Tags", site_tags=(list[one_of], Field(json_schema_extra={"maxItems": MOST_TAGS})))
    try:
        chosen: Any = staff.ask_for(schema, job, staff.prompts("tags", text=shorten(text, room), tags=offered), 100)
    except ModelError:
        # The draft is shown without tags, which is better than not at all.
        return []
    return list(dict.fromkeys(chosen.site_tags))[:MOST_TAGS]
