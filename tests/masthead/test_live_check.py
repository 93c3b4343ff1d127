from tests.fakes.loopback import Response
from tests.owner import KEY, json_lines


def lines_of(masthead):
    code, out, _ = masthead("check", "--live", "--json")
    return code, {line["service"]: line for line in json_lines(out) if "service" in line}


def test_each_service_gets_a_line_and_nothing_is_sent(owner, models, masthead, telegram, cloud, notion):
    notion.add_page("Ideas")
    code, lines = lines_of(masthead)
    assert code == 0 and all(line["works"] for line in lines.values())
    assert {"blog", "Telegram bot", "Notion", "Nextcloud"} < set(lines) and len(models.routine) == 4
    assert not owner.posts and not telegram.sent and set(cloud.methods) <= {"PROPFIND", "HEAD", "OPTIONS"}
    assert 0 < owner.app.memory.trace.cost_since(0) < 0.01


def test_what_does_not_work_says_what_to_change(owner, models, masthead, site):
    models.otherwise = "Ding."
    site.pages["/search"] = Response("", 403)
    owner.configure(web_search="searxng", searxng_url=site.url, model_url=f"{models.url}/v1", model="big:70b")
    code, lines = lines_of(masthead)
    assert code == 1 and lines["blog"]["works"]
    assert (
        "model_size: small" in lines["model big:70b"]["message"] and "search.formats" in lines["web search"]["message"]
    )


def test_init_ends_with_it(owner, models, masthead):
    models.otherwise = Response({"error": {"message": f"bad {KEY}"}}, 401)
    code, out, _ = masthead("init")
    assert code == 0 and "refused the key" in out and "check --live" in out and KEY not in out


def test_a_newsletter_that_is_half_set_up_is_a_problem(owner, models, masthead):
    models.otherwise = "Ding."
    owner.add_secrets(SMTP_URL="smtp://127.0.0.1:1")
    assert "NEWSLETTER_FROM" in lines_of(masthead)[1]["newsletter"]["message"]
