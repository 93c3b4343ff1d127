"""Past a stated limit, a refusal that names it, in a process whose memory and CPU time are capped."""

import os
import subprocess

import pytest

from crew.checking.checker import Checker
from crew.checking.meaning import Meaning
from crew.checking.specifics import addresses
from crew.editorial import assignments
from tests.owner import NOTE

ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))
STEP = 'steps: [{agent: coordinator, tool: notify_owner, with: {text: "{{ %s }}"}}]'
CASES = {
    "aliases": ("agents.yaml", ALIASES, ["check"], "20,000 values"),
    "nesting": ("agents.yaml", "a: " + "[" * 150_000, ["check"], "20 levels"),
    "a long roster": ("agents.yaml", "- a\n" * 60_000, ["check"], "200,000 characters"),
    "agents": ("agents.yaml", "".join(f"a{n}: {{role: r, goal: g}}\n" for n in range(101)), ["check"], "100 agents"),
    "examples": ("agents.yaml", f"a: {{role: r, goal: g, examples: [{'x, ' * 2001}]}}", ["check"], "2,000 examples"),
    "a template's sum": ("recipes/a.yaml", STEP % "'a' * 10000000000", ["run", "a"], "cannot use *"),
    "a template's nesting": ("recipes/a.yaml", STEP % ("(" * 3000), ["check"], "nested too deeply"),
    "front matter": ("a.md", f"---\n{ALIASES}title: *a30\n---\nHi", ["submit", "a.md"], "20 aliases"),
    "text": ("a.md", "word " * 1_000_001, ["read", "a.md"], "5 MB"),
    "html": ("a.html", "<p>word</p>" * 1_000_000, ["read", "a.html"], "10 MB"),
    "json": ("a.jsonl", "[" * 100_000, ["verify", "--pairs", "a.jsonl"], "line 1"),
}


@pytest.mark.skipif(os.name == "nt", reason="needs resource limits")
@pytest.mark.parametrize("case", CASES)
def test_past_a_limit(owner, case):
    name, text, arguments, limit = CASES[case]
    owner.write(name, text)
    capped = ["sh", "-c", 'ulimit -t 20; ulimit -d 1000000; exec "$@"', "-", *owner.command(*arguments)]
    done = subprocess.run(capped, capture_output=True, text=True, cwd=owner.home.path)
    assert done.returncode == 1 and limit in done.stdout + done.stderr


def test_only_so_many_pieces_are_written_at_once(owner, monkeypatch):
    monkeypatch.setattr(assignments, "MAX_BEING_WRITTEN", 0)
    assert "which is the limit" in owner.say(f"/write {NOTE}").text


def test_a_message_of_nothing_but_figures_or_brackets_is_checked_to_the_end():
    table = " ".join(map(str, range(100, 30_000)))
    finding = Checker(Meaning(None, None)).verify(f"{table} 77", [table])
    assert "“77”" in finding.reason and ";" not in finding.reason
    assert addresses("[a](" * 49_000 + " [b](c (d))") == ["c"]
