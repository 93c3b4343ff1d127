import pytest

from crew.config.yaml_files import ConfigError
from crew.team.roster import parse_roster
from tests.fakes.models import Answer, calls

TOOLS = ["search_notes", "read_page"]
AGENT = "chef:\n  role: Chef\n  goal: Cook.\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (AGENT + "  prority: 3\n", "line 4: 'prority' is not a known key; did you mean 'priority'?"),
        (AGENT + "  priority: high\n", "line 4: 'priority' cannot be 'high'"),
        (
            AGENT + "  tools:\n    - read_page\n    - serch_notes\n",
            "line 6: there is no tool 'serch_notes'; did you mean 'search_notes'?",
        ),
        (AGENT + "  duties: [cook]\n", "line 4: there is no duty 'cook'; use one of"),
        (AGENT + "  goal: Bake.\n", "line 4: 'goal' is already on line 3"),
        (AGENT + AGENT, "line 4: 'chef' is already on line 1"),
        ("chef:\n  goal: Cook.\n", "line 1: 'role' is missing"),
        ("chef:\n\trole: Chef\n", "line 2: .*indent with spaces"),
        (AGENT + "  tools: [read_page\n  priority: 1\n", "line 4: .*close the bracket"),
        ("chef: hello\n", "line 1: 'chef' needs indented"),
        ("- chef\n", "line 1: expected names"),
        ("", "line 1: there is no enabled agent"),
        ("a: &a [*a]\n", "simplify the file"),
    ],
)
def test_a_mistake_gets_file_line_cause_and_suggestion(text, expected):
    with pytest.raises(ConfigError, match=f"agents.yaml, .*{expected.replace('?', '[?]')}"):
        parse_roster(text, TOOLS)


def test_a_file_as_people_type_it():
    text = "Chef:\n  Role: Chef\n  goal: Cook.\n  intent_keywords: Soup, no, 22:30\n  tools:\n  examples: [no, on]\n"
    chef = parse_roster(text, TOOLS).find("chef")
    assert (chef.intent_keywords, chef.tools, chef.examples) == (["soup", "no", "22:30"], [], ["no", "on"])


def test_anchors_share_keys():
    roster = parse_roster("a: &base\n  role: R\n  goal: G\nb:\n  <<: *base\n  goal: H\n", TOOLS)
    assert (roster.find("b").role, roster.find("b").goal) == ("R", "H")


def test_what_crewai_has_and_we_do_not_use_is_a_note():
    roster = parse_roster("a:\n  role: R\n  goal: Cover {topic}\n  llm: openai/gpt-4o\n  verbose: true\n", TOOLS)
    notes = " ".join(roster.notes)
    assert "{topic}" in notes and "gpt-4o" in notes and "'write', so it falls to a" in notes


def test_crewai_files_load_and_write(owner, public_data):
    files = sorted(public_data.glob("crewai/*/agents.yaml"))
    assert len(files) == 5
    for number, file in enumerate(files):
        owner.write("agents.yaml", file.read_bytes())
        assert owner.draft("# T\n\nFor two years I only baked on Sundays.").piece == number + 1
        owner.say("reject")


def test_an_edit_applies_to_the_next_message(owner, models):
    owner.say("/agents")
    owner.edit_roster(
        add="\nchef:\n  role: Chef\n  goal: Cook.\n  backstory: You love {input}.\n  intent_keywords: [recipe]\n"
    )
    models.will("Leek soup.")
    assert owner.say("any recipes with {tools} in them?").agent == "chef"
    assert "You are Chef. You love (input)." in models.prompt()
    assert "any recipes with {tools} in them?" in models.prompt()


def test_a_broken_edit_keeps_the_last_good_roster_even_across_a_restart(owner):
    owner.say("/agents")
    owner.edit_roster("priority: 8", "prority: 8")
    owner.restart()
    warning, listing = owner.replies("/agents")
    assert "agents.yaml, line" in warning.text and "last good roster" in warning.text
    assert "@research" in listing.text
    assert len(owner.replies("/agents")) == 1


def test_an_agent_cannot_run_a_tool_it_does_not_hold(owner, models):
    models.will(calls("search_notes", query="sourdough"), "I cannot.")
    owner.say("@blog what do I know about sourdough?")
    assert "search_notes" not in models.tools()
    assert "12 to 16" not in models.prompt()


def test_a_grant_is_checked_when_the_tool_runs(owner, models):
    def withdraw_and_call(request):
        owner.edit_roster("[search_notes, ", "[")
        return Answer(calls=[("search_notes", {"query": "sourdough"})])

    models.will(withdraw_and_call, "Sorry.")
    assert "research does not have the tool search_notes" in owner.say("@research open the other one").text
    assert "12 to 16" not in models.prompt()


def test_the_pipeline_obeys_grants_too(owner, models):
    owner.edit_roster("[search_notes, ", "[")
    reply = owner.draft("# Cold dough\n\nFor two years I only baked on Sundays.")
    assert "does not have the tool search_notes" in reply.text
    assert "12 to 16" not in models.prompt()
