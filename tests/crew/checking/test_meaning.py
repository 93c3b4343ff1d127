import json

import pytest

from masthead.settings import Settings
from tests.fakes.models import corrections, reading
from tests.owner import ARTICLE, NOTE, json_lines

WORSE = "Dough proved in the fridge for 12 to 16 hours tastes worse."


@pytest.fixture
def judged(owner, monkeypatch):
    """A stand-in for the entailment model, which finds "worse" contradicted. Returns the claims that it was shown."""
    claims = []

    def judge(self, evidence, claim):
        claims.append(claim)
        return (0.0, 1.0) if "worse" in claim else (1.0, 0.0)

    monkeypatch.setattr("integrations.models.entailment.Entailment.judge", judge)
    owner.configure(claim_model="stand-in")
    return claims


def test_a_contradiction_is_shown_beside_its_excerpt_and_judged_once(owner, models, judged):
    models.will(reading(), f"{ARTICLE} {WORSE}", corrections(WORSE), corrections(WORSE))
    text = owner.say(NOTE).text
    assert f"Problem: its source says otherwise. “{WORSE}” Source: *Sourdough proved" in text
    assert len(judged) == len(set(judged))


def test_one_more_word_does_not_clear_a_contradiction(owner, models, judged):
    models.will(reading(), f"{ARTICLE} {WORSE}", corrections(WORSE), corrections(WORSE))
    owner.say(NOTE)
    assert "says otherwise" in owner.say('replace "tastes worse" with "really tastes worse"').text
    assert "Problem" not in owner.say('replace "really tastes worse" with "really tastes better"').text


def test_after_a_revision_only_changed_sentences_are_judged(owner, models, judged):
    owner.draft()
    judged.clear()
    owner.ask("warmer", "revise", ARTICLE.replace("It takes 15 minutes", "It needs 15 minutes"))
    assert [claim[:8] for claim in judged] == ["It needs"]


def test_where_meaning_was_not_checked_the_report_says_so(owner):
    assert "Meaning was not checked: claim_model is off" in owner.draft().text


def test_verify_checks_an_article_against_its_links(owner, masthead, site, judged):
    owner.configure(allowed_hosts=["127.0.0.1"])
    url = site.add_article(
        "/a", "Bees", "The survey counted 412 hives across the county in a single summer of fieldwork."
    )
    labels = "## 2. Field Methods\n\n**3. Key Findings**\n\n"
    article = f"{labels}Bees are lovely. [A survey]({url}) counted 412 hives. It found 99 hives.[^1]\n\n[^1]: {url}\n"
    code, out, _ = masthead("verify", owner.write("a.md", article), "--json")
    assert (code, [row["supported"] for row in json_lines(out)]) == (1, [True, False])


def test_verify_pairs_with_the_real_model(owner, masthead, needs_model):
    needs_model(name := Settings().claim_model)
    owner.configure(claim_model=name)
    claims = {
        "same": "The council planted oak trees.",
        "negated": "The council did not plant oaks.",
        "other": "The mayor resigned.",
    }
    rows = [
        {"id": key, "claim": claim, "evidence": ["Last spring the council planted oaks."]}
        for key, claim in claims.items()
    ]
    _, out, _ = masthead("verify", "--pairs", owner.write("p.jsonl", "\n".join(map(json.dumps, rows))), "--json")
    assert {row["id"]: row["supported"] for row in json_lines(out)} == {"same": True, "negated": False, "other": False}
    assert "line 1" in masthead("verify", "--pairs", owner.write("p.jsonl", "nonsense"))[2]
