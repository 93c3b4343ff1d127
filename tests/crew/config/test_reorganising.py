import pytest

from tests.fakes.models import calls

ROSTER = """# The team
desk:
  role: Desk   # the boss
  goal: Keep order.
  duties: [coordinate]
  tools: [propose_change]

# Reads pages
browser:
  Role: Browser
  goal: Browse.
  tools: read_page
  intent_keywords:
    - browse   # the usual
    - open

# Looks things up
finder:
  role: Finder
  goal: >
    Find things,
    quickly.
  tools: [search_notes]
"""


@pytest.mark.parametrize(
    ("request_", "holds"),
    [
        ("add an agent called chef that answers cooking questions", lambda r: "chef" in r.find("chef").intent_keywords),
        ("please remove the browser agent", lambda r: not r.find("browser")),
        ("merge browser into finder", lambda r: r.find("finder").tools == ["search_notes", "read_page"]),
        ("rename finder to scout", lambda r: list(r.everyone) == ["desk", "browser", "scout"]),
        ("disable browser", lambda r: not r.everyone["browser"].enabled),
        ("move read_page to finder", lambda r: not r.find("browser").tools and len(r.find("finder").tools) == 2),
        ("add the keywords surf and no to browser", lambda r: {"surf", "no"} < set(r.find("browser").intent_keywords)),
        ("remove keyword open from browser", lambda r: r.find("browser").intent_keywords == ["browse"]),
        ("set finder's priority to 12", lambda r: r.find("finder").priority == 12),
    ],
)
def test_a_change_is_shown_applied_on_yes_and_undone(owner, request_, holds):
    owner.write("agents.yaml", ROSTER)
    assert "diff" in owner.say(request_).text
    assert owner.read("agents.yaml") == ROSTER
    owner.say("yes")
    text = owner.read("agents.yaml")
    assert holds(owner.app.team.roster.current())
    assert all(
        kept in text for kept in ("# The team", "Desk   # the boss", "# Looks things up", "things,\n    quickly")
    )
    owner.say("/undo")
    assert owner.read("agents.yaml") == ROSTER


def test_only_the_changed_line_of_the_shipped_roster_changes(owner):
    before = owner.read("agents.yaml")
    owner.say("set the priority of blog to 3")
    owner.say("yes")
    assert owner.read("agents.yaml") == before.replace("priority: 7", "priority: 3")


def test_a_hand_edit_made_meanwhile_is_never_overwritten(owner):
    owner.say("disable blog")
    owner.edit_roster("priority: 8", "priority: 6")
    assert "edited since" in owner.say("yes").text
    assert "priority: 6" in owner.read("agents.yaml") and "enabled: false" not in owner.read("agents.yaml")


def test_no_leaves_it_and_a_change_that_would_not_load_is_refused(owner):
    before = owner.read("agents.yaml")
    owner.say("disable blog")
    owner.say("no")
    assert "no tool 'launch_rockets'" in owner.say("give blog the tool launch_rockets").text
    assert owner.read("agents.yaml") == before


def test_a_model_can_only_propose(owner, models):
    models.will(calls("propose_change", request="set daily_budget to 900"))
    assert "Apply it?" in owner.say("@coordinator spend more").text
    assert "900" not in owner.read("masthead.yaml")


def test_a_setting_is_changed_on_yes_and_a_secret_is_not(owner):
    owner.say("set the daily budget to $5")
    owner.say("yes")
    assert "of $5.00" in owner.say("/cost").text
    assert "secrets go in .env" in owner.say("/set ANTHROPIC_API_KEY to abc").text
    assert "no time zone" in owner.say("change my time zone to Mars/Base").text


def test_a_list_shared_through_an_anchor_changes_for_one_agent_only(owner):
    owner.write(
        "agents.yaml",
        "a:\n  role: R\n  goal: G\n  tools: &t [recall, read_page]\nb:\n  role: R\n  goal: G\n  tools: *t\n",
    )
    owner.say("take read_page from b")
    owner.say("yes")
    assert [agent.tools for agent in owner.app.team.roster.current().agents] == [
        ["recall", "read_page"],
        ["recall"],
    ]


def test_a_new_agent_gets_no_keyword_that_fits_any_subject(owner):
    assert "[gardener, gardening]" in owner.say("add an agent called gardener that answers gardening questions").text
