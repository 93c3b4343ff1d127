"""All that differs between a large model and a small one. Two writers and two kinds of chat turn do the rest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    # Offered many tools, a small model picks the wrong one, so it makes one constrained choice instead.
    calls_tools: bool
    writes_whole_articles: bool
    # As an editor of prose and a second opinion on claims.
    can_judge: bool
    # A small model bends facts, as "each way" to "round trip", more finely than the checker can see.
    writes_channel_posts: bool
    # Given facts about the owner, a small model works them into the article.
    is_told_facts: bool
    # A small model takes the heart of a story for an aside, and finds something to look up in any story.
    sorts_reliably: bool
    # How much each kind of source may add to a piece, and how much of the sources or of sample posts it is shown.
    source_characters: int
    digest_characters: int
    sample_characters: int
    # A large model can make a short piece of one fact that it read, and a small one only nonsense.
    least_words_read: int


LARGE = Profile(
    calls_tools=True,
    writes_whole_articles=True,
    can_judge=True,
    writes_channel_posts=True,
    is_told_facts=True,
    sorts_reliably=True,
    source_characters=20_000,
    digest_characters=6000,
    sample_characters=30_000,
    least_words_read=0,
)
SMALL = Profile(
    calls_tools=False,
    writes_whole_articles=False,
    can_judge=False,
    writes_channel_posts=False,
    is_told_facts=False,
    sorts_reliably=False,
    source_characters=1500,
    digest_characters=900,
    sample_characters=4000,
    least_words_read=30,
)
