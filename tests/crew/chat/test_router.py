import pytest

from crew.chat.router import Router
from crew.team.roster import parse_roster
from integrations.errors import InputError
from tests.owner import NOTE

ROSTER = parse_roster(
    """
desk: {role: R, goal: Keep order., duties: [coordinate], examples: [hello there]}
finder: {role: R, goal: Look things up., priority: 8, intent_keywords: [search, find, list, look up, log]}
scribe: {role: R, goal: Make prose., priority: 9, duties: [write], intent_keywords: [write]}
site: {role: R, goal: Run it., priority: 2, intent_keywords: [publish, list my posts]}
chef: {role: R, goal: Cook., examples: [what should I cook for dinner tonight]}
retired: {role: R, goal: Rest., priority: 99, intent_keywords: [search], enabled: no}
""",
    [],
)


@pytest.mark.parametrize(
    ("text", "agent", "reason"),
    [
        ("Search for bees", "finder", "keyword “search”"),
        ("I was searching for bees", "finder", "search"),
        ("you wrote well, more of that", "scribe", "write"),
        ("looking up tide times", "finder", "look up"),
        ("Listen to my blog", "desk", "no keyword"),
        ("find and write", "scribe", "priority 9 wins over finder"),
        ("search, find and write", "finder", "“search”, “find”"),
        ("list my posts", "site", "list my posts"),
        ("don't write anything, just find it", "finder", "find"),
        ("don't forget to publish", "site", "publish"),
        ("publish the one about how to find and list things", "site", "publish"),
        ("https://example.org/search/find", "scribe", "material"),
        ("@site search for it", "site", "addressed"),
        ("what shall I cook for dinner", "chef", "like its example"),
        (NOTE + " You can find and search and list anything.", "scribe", "material"),
        ("zzz", "desk", "no keyword"),
    ],
)
def test_routes(text, agent, reason):
    route = Router(None).route(text, ROSTER)
    assert route.agent.name == agent
    assert reason in route.reason


def test_without_a_keyword_the_agent_that_has_the_floor_keeps_it():
    assert Router(None).route("a bit punchier", ROSTER).agent.name == "desk"
    assert Router(None).route("a bit punchier", ROSTER, floor="scribe").agent.name == "scribe"
    assert Router(None).route("search for bees", ROSTER, floor="scribe").agent.name == "finder"


def test_a_misspelt_mention_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'scribe'"):
        Router(None).route("@scrib go", ROSTER)


def test_meaning_routes_what_shares_no_word_with_an_example(owner, needs_model):
    needs_model("Xenova/all-MiniLM-L6-v2")
    owner.configure(embedding_model="Xenova/all-MiniLM-L6-v2")
    owner.edit_roster(
        add="\nchef:\n  role: Chef\n  goal: Suggest meals.\n  examples: [what should I cook, a leek recipe]\n"
    )
    coordinator = owner.app.team.coordinator
    assert coordinator.router.route("vegetarian dinner dishes", coordinator.roster.current()).agent.name == "chef"
