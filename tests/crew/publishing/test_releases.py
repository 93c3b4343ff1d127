import itertools
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from crew.checking.sentences import plain
from crew.publishing.releaser import Releaser
from cron import restoring
from cron.backups import Backups
from tests.fakes.destinations import FakeMastodon
from tests.fakes.loopback import Drop, Response, Site
from tests.fakes.models import FakeModels, calls
from tests.outlets import OUTLETS, make_due, outlet
from tests.owner import Owner

MINE = "# Mine\n\nI only baked on Sundays."
REPEATABLE = ("ghost", "mastodon", "bluesky", "resend")


class Killed(BaseException):
    """Nothing handles it, so whatever was not stored by then is lost, as with kill -9."""


def once(action):
    count = itertools.count()
    return lambda: action() if next(count) == 0 else None


def drop():
    raise Drop


@pytest.fixture
def online(owner, site):
    site.pages["/mine/"] = Response("Here")
    owner.configure(blog_url=site.url)
    return owner


@pytest.mark.parametrize("fault", ["killed before", "dropped before", "dropped after", "killed after"])
@pytest.mark.parametrize("name", OUTLETS)
def test_the_crash_matrix(online, monkeypatch, name, fault):
    owner = online
    with outlet(owner, name) as service:
        owner.say("/submit", attached=MINE)
        known_as = {"ghost": "blog", "resend": "newsletter", "smtp": "newsletter"}.get(name, name)
        target = owner.app.team.outlets[known_as].destination
        send = type(target).send

        def dying(self, post, attempt):
            if fault == "killed after":
                send(self, post, attempt)
            raise Killed

        if fault.startswith("dropped"):
            setattr(service, fault.split()[1], once(drop))
            told = [reply.text for reply in owner.replies("approve all")]
        else:
            with monkeypatch.context() as patch, pytest.raises(Killed):
                patch.setattr(type(target), "send", dying)
                owner.say("approve all")
            told = []
        owner.restart()
        told += make_due(owner) + make_due(owner)
        assert not owner.app.memory.releases.in_state("approved", "reserved", "failed")
        if name not in REPEATABLE:
            assert "cannot tell whether" in told[-1] and len(service.posts) == fault.endswith("after")
            owner.say("it arrived" if service.posts else "send again")
        assert len(service.posts) == 1 and not owner.app.memory.releases.in_state("uncertain")


def test_a_crash_before_the_folders_confirmation_gives_one_post(owner, monkeypatch):
    owner.draft()
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Releaser, "_end", lambda *_: (_ for _ in ()).throw(Killed))
        owner.say("approve")
    owner.restart()
    assert "Published" in owner.notices()[0] and list(owner.posts) == ["cold-dough.md"]


def test_a_sure_failure_backs_off_then_fails_and_the_owner_is_told(online):
    with outlet(online, "mastodon") as service:
        service.before = lambda: Response({}, 429)
        online.say("/submit", attached=MINE)
        assert "keep trying" in online.say("approve all").text
        assert not online.notices() and len(service.received) == 1
        assert "was not published" in [text for _ in range(6) for text in make_due(online)][-1]


def test_a_replay_past_the_keys_hour_is_not_made(online):
    with outlet(online, "mastodon") as service:
        service.before = drop
        online.say("/submit", attached=MINE)
        online.say("approve all")
        online.app.memory.store.rows("UPDATE releases SET memo = json_set(memo, '$.reserved_at', 0)")
        assert "cannot tell" in make_due(online)[0]


def test_scheduling_echoes_the_time_moves_cancels_and_survives_a_restart(owner):
    owner.draft()
    assert "Tuesday" in (text := owner.say("Approve for Tuesday at 9").text) and "09:00 CE" in text
    assert "unschedule" in owner.say("/revise #1 shorter").text
    assert "Friday" in owner.say("move it to Friday at 8").text
    owner.say("unschedule")
    assert not make_due(owner) and owner.piece().state == "waiting"
    owner.say("publish it tomorrow")
    owner.restart()
    assert not owner.notices() and not owner.posts
    assert "Published" in make_due(owner)[0] and len(owner.posts) == 1


def test_a_channel_waits_for_the_articles_address_and_gives_up_aloud(owner, site):
    owner.configure(blog_url=site.url)
    with outlet(owner, "mastodon") as service:
        owner.say("/submit", attached=MINE)
        owner.say("approve mastodon")
        assert not service.posts and not owner.posts
        owner.say("approve")
        for seconds, told in ((2000, "overdue"), (90_000, "has not answered for a day")):
            owner.app.memory.store.rows(
                "UPDATE releases SET due_at = due_at - ?, sent_at = sent_at - ?", seconds, seconds
            )
            assert told in make_due(owner)[0]
        site.pages["/mine/"] = Response("Here")
        owner.say(f"/resend {owner.app.memory.releases.in_state('failed')[0].id}")
        assert service.posts == [f"Mine\n\nI only baked on Sundays.\n\n{site.url}/mine/"]


def test_unpublishing_and_updating_wait_for_a_yes(owner, models):
    draft = owner.draft()
    owner.say("approve")
    owner.say("drop the last section", reply_to=draft.id)
    assert "## Now" in owner.posts["cold-dough.md"]
    owner.say("approve")
    models.will(calls("unpublish", piece=1))
    owner.say("@blog hide the bread one")
    assert "draft: true" not in owner.posts["cold-dough.md"] and "## Now" not in owner.posts["cold-dough.md"]
    owner.say("yes")
    assert "draft: true" in owner.posts["cold-dough.md"] and "hidden on the blog" in owner.say("/drafts").text


class Desk(RuleBasedStateMachine):
    """Whatever happens, a destination gets only text that was shown to the owner and then approved for it."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.servers = [server.__enter__() for server in (FakeModels(), FakeMastodon(), Site())]
        self.models, self.mastodon, site = self.servers
        site.pages["/mine/"] = Response("Here")
        self.owner = Owner(Path(self.folder.name), self.models)
        self.owner.configure(blog_url=site.url)
        self.owner.add_secrets(MASTODON_URL=self.mastodon.url, MASTODON_TOKEN="token")
        self.shown = [self.owner.say("/submit", attached=MINE)]
        self.approved, self.edits = {"blog": set(), "mastodon": set()}, itertools.count()

    def teardown(self):
        self.owner.restart()
        for server in self.servers:
            server.__exit__()
        self.folder.cleanup()

    def say(self, text, **fields):
        self.shown += [reply for reply in self.owner.replies(text, **fields) if reply.kind == "draft"]

    @rule()
    def edit(self):
        self.say("/edit #1", attached=f"{MINE} Edit {next(self.edits)}.")

    @rule()
    def rewrite_the_channel(self):
        self.say(f"/channel #1 mastodon: Toot {next(self.edits)}.")

    @rule(what=st.sampled_from(["", "all", "mastodon"]), when=st.sampled_from(["", "tomorrow"]), age=st.integers(1, 3))
    def approve(self, what, when, age):
        version = self.shown[-min(age, len(self.shown))].version
        if version == self.owner.piece().version:
            self.approved["blog"] |= {plain(self.owner.version().body)} if what != "mastodon" else set()
            offers = self.owner.app.memory.releases.in_state("offered") if what else []
            self.approved["mastodon"] |= {offer.post["body"] for offer in offers}
        self.say(f"/approve #1.{version} {what} {when}")

    @rule(text=st.sampled_from(["/unschedule #1", "/back #1", "/reject #1", "/retry #1", "/move #1 tomorrow", "ok"]))
    def command(self, text):
        self.models.otherwise = "Fine."
        self.say(text)

    @rule(action=st.sampled_from(["unpublish", "save_as_blog_draft", "approve", "release", "resend"]))
    def a_model_tries(self, action):
        answers = iter([calls(action)])
        self.models.otherwise = lambda request: next(answers, "Fine.")
        self.say("@blog do it")

    @rule()
    def back_up(self):
        self.owner.app.team.schedule.run_now("backup")

    @precondition(lambda self: Backups(self.owner.home.path).all())
    @rule(damaged=st.booleans())
    def restore(self, damaged):
        self.owner.restart()
        if damaged:
            self.owner.write("data/masthead.db", b"noise" * 1000)
        restoring.restore(self.owner.home.path, Backups(self.owner.home.path).latest())
        self.shown = [self.owner.say("/show #1")]

    @rule(changed=st.booleans())
    def submit_again(self, changed):
        reply = self.owner.say("/submit", attached=f"{MINE} Edit {next(self.edits)}." if changed else MINE)
        reply = self.owner.press(reply.id, "Update #1") if reply.kind == "question" else reply
        self.shown += [reply] if reply.kind == "draft" else []

    @rule(word=st.sampled_from(["/arrived", "/skip"]))
    def settle_what_is_uncertain(self, word):
        for release in self.owner.app.memory.releases.in_state("uncertain"):
            self.say(f"{word} {release.id}")

    @rule()
    def restart_later(self):
        self.owner.restart()
        make_due(self.owner)

    @invariant()
    def only_what_was_approved_is_out(self):
        assert len(self.owner.posts) <= 1 and len(self.mastodon.posts) <= 1
        assert all(text.split("---\n")[2].strip() in self.approved["blog"] for text in self.owner.posts.values())
        assert all(text.rpartition("\n\n")[0] in self.approved["mastodon"] for text in self.mastodon.posts)
        assert not (self.owner.home.data / "masthead.log").exists()


TestDesk = Desk.TestCase
TestDesk.settings = settings(max_examples=25, stateful_step_count=16)


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Retry-After", lambda: 7200),
        ("RateLimit-Reset", lambda: int(time.time()) + 7200),
        ("X-RateLimit-Reset", lambda: datetime.fromtimestamp(time.time() + 7200, UTC).isoformat()),
    ],
)
def test_a_rate_limits_own_wait_is_obeyed(online, header, value):
    with outlet(online, "mastodon") as service:
        service.before = lambda: Response({}, 429, {header: value()})
        online.say("/submit", attached=MINE)
        online.say("approve all")
        [waiting] = online.app.memory.releases.in_state("approved")
        assert waiting.next_try_at - time.time() == pytest.approx(7200, abs=60)


def test_a_broadcast_takes_two_requests(online):
    with outlet(online, "resend") as service:
        online.say("/submit", attached=MINE)
        online.say("approve all")
        assert service.posts and len(service.received) == 2


@pytest.mark.parametrize("password", ["Hunter2secret/x", "Hunter2secret#x", "1/Hunter2secret"])
def test_a_password_that_breaks_the_mail_address_is_refused_and_not_shown(online, password):
    with outlet(online, "smtp") as service:
        online.add_secrets(SMTP_URL=service.url.replace("//", f"//me:{password}@"))
        online.say("/submit", attached=MINE)
        told = online.say("approve all").text
        assert "%2F" in told and "Hunter2" not in told and not (online.home.data / "masthead.log").exists()
