import io
import itertools
import re
import signal
import threading
import time

import httpx
import pytest
from PIL import Image

from integrations.telegram.updates import File, Incoming
from masthead import app
from masthead.telegram import intake, pairing
from masthead.telegram.pairing import Pairing
from memory import store
from memory.conversation import Conversation
from memory.messages import Message
from memory.telegram_log import TelegramLog
from tests.fakes.loopback import Drop
from tests.fakes.models import calls, reading, schema_of
from tests.fakes.telegram import BOT, OWNER, TOKEN, refusal, spec
from tests.owner import ARTICLE, NOTE, ROOT, eventually
from tests.serving import add_bot, serving

FORWARD = {"type": "hidden_user", "date": 1, "sender_user_name": "Someone"}


def draft(bot, models, note=NOTE, article=ARTICLE):
    count = len(bot.said("Reply approve"))
    models.will(reading(), article)
    bot.write(note)
    return eventually(lambda: bot.said("Reply approve")[count:])[0]


def settle(bot):
    """Returns once everything sent so far has been dealt with."""
    count = len(bot.said("In all:"))
    bot.write("/cost")
    eventually(lambda: len(bot.said("In all:")) > count)


def fails(times, method, failure):
    count = itertools.count()
    return lambda called: failure() if called == method and next(count) < times else None


def drop():
    raise Drop


def picture(colour):
    Image.new("RGB", (40, 30), colour).save(data := io.BytesIO(), "JPEG")
    return data.getvalue()


def three_pictures():
    return [picture(colour) for colour in ("red", "green", "blue")]


def selection(text):
    return {"text": text, "position": 0, "is_manual": True}


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def last_heard(owner, bot, text=None, **fields):
    """What the team makes of a message, once its files have been read."""
    bot.write(text, **fields)
    settle(bot)
    eventually(lambda: not owner.app.memory.conversation.unanswered("telegram"))
    return owner.app.memory.conversation.in_words(1)[0]


@pytest.fixture
def no_gap(monkeypatch):
    monkeypatch.setattr(intake, "GAP_SECONDS", 0)
    monkeypatch.setattr("masthead.telegram.poller.SHORT_POLL_SECONDS", 0)


def test_the_fake_is_held_to_the_published_spec(public_data):
    assert "sendMessage" in spec()["methods"]


def test_an_opus_note_then_feedback_then_approve(owner, models, bot, needs_model):
    needs_model("openai/whisper-small")
    models.will(
        reading(), "# Cold dough\n\nFor two years I only baked on Sundays.", "# Cold dough\n\nI baked on Sundays."
    )
    bot.write(voice=bot.file((ROOT / "examples/voice-note.ogg").read_bytes(), duration=45))
    # The recording is really transcribed, which takes long on a busy machine.
    [first] = eventually(lambda: bot.said("version 1"), 120)
    assert "dough in the fridge" in bot.said("Transcript")[0]["text"] and "milk" not in models.prompt()
    bot.write("shorter", reply_to_message=first)
    [second] = eventually(lambda: bot.said("version 2"))
    bot.write("approve", reply_to_message=second)
    eventually(lambda: bot.said("Published"))
    assert owner.posts["cold-dough.md"].endswith("I baked on Sundays.\n")


def test_a_draft_comes_with_its_file_cost_and_buttons(owner, models, bot):
    message = draft(bot, models)
    assert "$0.00" in message["text"] and "**" not in message["text"]
    [document] = [sent["document"] for sent in bot.sent if "document" in sent]
    assert bot.files[document["file_id"]].startswith(b"# Cold dough\n\n## Sundays")
    bot.press(message, "Revise")
    eventually(lambda: bot.said("What should change"))
    bot.write("drop the last section")
    [revised] = eventually(lambda: bot.said("version 2"))
    for _ in range(2):
        bot.press(revised, "Approve")
    eventually(lambda: bot.said("Published") and bot.said("already approved"))
    assert len(owner.posts) == 1 and {"help", "cancel", "drafts"} <= set(bot.commands)


def test_a_reply_to_any_part_finds_its_draft_after_a_restart(owner, models, telegram):
    with serving(owner):
        draft(telegram, models, article=ARTICLE + "\n\nIt is worth a try, in the end." * 300)
        draft(telegram, models, f"{NOTE} Again.", ARTICLE.replace("Cold dough", "Other"))
    owner.restart()
    with serving(owner):
        telegram.write("yes", reply_to_message=telegram.said("Draft #1, version 1")[0])
        eventually(lambda: telegram.said("Published"))
    assert list(owner.posts) == ["cold-dough.md"]


def test_strangers_and_groups_cause_nothing(owner, models, bot):
    message = draft(bot, models)
    before = len(models.received)
    bot.write("zebra", sender=7)
    bot.write(sender=7, voice=bot.file(b"x", duration=1))
    bot.write("approve zebra", chat_type="group")
    bot.press(message, "Approve", sender=7)
    settle(bot)
    assert len(models.received) == before and not owner.posts
    assert not {"getFile", "answerCallbackQuery"} & {method for method, _ in bot.calls}
    assert all(sent["chat"]["id"] == OWNER for sent in bot.sent)
    assert not any(b"zebra" in file.read_bytes() for file in owner.home.data.glob("masthead.*"))


def test_edits_forwards_and_quotations_do_not_approve(owner, models, bot):
    draft(bot, models)
    models.otherwise = lambda request: reading() if schema_of(request) else "Noted."
    bot.push(edited_message=bot.message("approve", edit_date=1))
    bot.write("approve", entities=[{"type": "blockquote", "offset": 0, "length": 7}])
    settle(bot)
    bot.write("/approve 1", forward_origin=FORWARD)
    settle(bot)
    assert not owner.posts and bot.said("edited message")


def test_a_forward_is_material_for_the_comment_before_it(owner, models, telegram):
    telegram.write("write a post about this")
    telegram.write("The council will plant oaks along the river.", forward_origin=FORWARD)
    models.will(reading(), "# Oaks\n\nThe council will plant oaks along the river.")
    with serving(owner):
        telegram.write("/cost")
        eventually(lambda: telegram.said("Someone else's words (not public"))


def test_a_split_paste_is_one_message(owner, models, bot):
    models.will(reading(), ARTICLE)
    bot.write((NOTE + " ") * 13)
    time.sleep(0.3)
    bot.write("The very end of the paste.")
    eventually(lambda: bot.said("version 1"))
    assert owner.piece().said.endswith("The very end of the paste.") and owner.piece().said.startswith("Um")


def test_a_document_with_a_caption_and_a_hidden_link(owner, models, bot, site):
    owner.configure(allowed_hosts=["127.0.0.1"])
    url = site.add_article("/a", "Flour", "Strong flour holds more water than plain flour does, in almost every dough.")
    models.will(reading(), ARTICLE)
    link = {"type": "text_link", "offset": 9, "length": 4, "url": url}
    document = bot.file(NOTE.encode(), file_name="../../note.txt")
    bot.write(document=document, caption="🍞 write this up", caption_entities=[link])
    eventually(lambda: bot.said("version 1"))
    assert "Strong flour" in models.prompt()
    assert not list(owner.home.path.glob("**/note.txt"))


def test_a_rich_message_is_read_as_markdown_with_its_photos(owner, models, bot, no_gap):
    models.otherwise = lambda request: "Noted."
    link = {"type": "url", "text": {"type": "bold", "text": "cold "}, "url": "https://example.com/a"}
    cells = [[{"text": text, "align": "left", "valign": "top"} for text in row] for row in (["Day"], ["a|b", "2"])]
    photo = {"type": "photo", "photo": bot.photo(picture("red")), "caption": {"text": "The loaf", "credit": "Me"}}
    blocks = [
        {"type": "heading", "size": 2, "text": "Dough"},
        paragraph("Keep it ", link, {"type": "custom_emoji", "custom_emoji_id": "1", "alternative_text": "🍞"}),
        {"type": "list", "items": [{"label": "3.", "value": 3, "blocks": [paragraph("Mix"), paragraph("Wait")]}]},
        {"type": "blockquote", "blocks": [paragraph("approve"), paragraph("it")]},
        {"type": "pre", "text": "bake()", "language": "python"},
        {"type": "table", "cells": cells},
        {"type": "details", "summary": "More", "blocks": [photo]},
    ]
    markdown = (
        "## Dough\n\nKeep it [**cold** ](https://example.com/a)🍞\n\n3. Mix\n   \n   Wait\n\n> approve\n>\n> it\n\n"
        "```python\nbake()\n```\n\n| Day |  |\n| --- | --- |\n| a\\|b | 2 |\n\nMore\n\nThe loaf\n\n— Me"
    )
    own = last_heard(owner, bot, rich_message={"blocks": blocks})
    assert (own.text, len(own.photos)) == (markdown, 1)
    forward = last_heard(owner, bot, rich_message={"blocks": blocks}, forward_origin=FORWARD)
    assert (forward.said, forward.forwarded) == ("", markdown)


def test_a_selected_sentence_reaches_the_writer(owner, models, bot):
    message = draft(bot, models)
    sentence = ARTICLE.split("\n\n")[-1].split(". ")[-1].strip()
    models.otherwise = lambda request: ARTICLE.replace(sentence, "That is all.")
    bot.write("shorter", reply_to_message=message, quote=selection(sentence))
    eventually(lambda: bot.said("version 2"))
    assert f"about this passage: “{sentence}”" in models.prompt()


def test_a_reply_to_an_old_note_writes_it_up_also_from_a_backlog(owner, models, telegram):
    models.will("Noted.", calls("start_piece"), reading(), ARTICLE)
    note = telegram.write(document=telegram.file(NOTE.encode(), file_name="note.txt"), caption="for later")
    telegram.write("write this up", reply_to_message=note)
    with serving(owner):
        eventually(lambda: telegram.said("version 1"))
    assert (owner.piece().said, owner.piece().forwarded) == (f"write this up\n\n{NOTE}\n\nfor later", "")
    assert sum(method == "getFile" for method, _ in telegram.calls) == 1


def test_what_a_reply_brings_along_keeps_its_author(owner, models, bot, no_gap):
    models.otherwise = lambda request: "Noted."

    def brought(**fields):
        message = last_heard(owner, bot, "look", **fields)
        assert message.text == "look"
        return message.attached, message.forwarded, message.quote

    def elsewhere(origin):
        return {"external_reply": {"origin": origin}, "quote": {"text": "Far off", "position": 0}}

    forward = bot.write("Oaks grow. Slowly.", forward_origin=FORWARD)
    assert brought(reply_to_message=forward) == ("", "Oaks grow. Slowly.", "")
    assert brought(reply_to_message=forward, quote=selection("Slowly.")) == ("", "Slowly.", "")
    # The bot has no copy of these.
    own, file = bot.message("I bake. Often."), bot.file(b"A report.", file_name="a.txt")
    assert brought(reply_to_message=own) == ("I bake. Often.", "", "")
    assert brought(reply_to_message=own, quote=selection("Often.")) == ("Often.", "", "Often.")
    assert brought(reply_to_message=bot.message(document=file, forward_origin=FORWARD)) == ("", "A report.", "")
    assert brought(**elsewhere(FORWARD)) == ("", "Far off", "")
    assert brought(**elsewhere({"type": "user", "date": 1, "sender_user": own["from"]})) == ("Far off", "", "")
    bot.write("approve", **elsewhere({"type": "user", "date": 1, "sender_user": BOT}))
    eventually(lambda: bot.said("in its own topic"))


@pytest.mark.parametrize(("in_the_text", "in_the_body"), [(True, 3), (False, 2)])
def test_an_album_makes_one_version_with_every_photo(owner, models, bot, no_gap, in_the_text, in_the_body):
    draft(bot, models)
    models.will(calls("use_photo", in_the_text=in_the_text))
    bot.push_together(bot.album(three_pictures(), "use these"))
    eventually(lambda: bot.said("version 2"))
    settle(bot)
    version = owner.version()
    assert (version.number, version.body.count("](image:photo")) == (2, in_the_body)
    assert len(set(re.findall(r"photo-\w+", f"{version.image} {version.body}"))) == 3


def test_an_album_cut_in_two_by_kill_9_starts_one_piece_with_every_photo(owner, models, telegram, no_gap):
    first, *others = telegram.album(three_pictures(), NOTE)
    telegram.push(message=first)
    polls = itertools.count()
    telegram.before = lambda method: drop() if method == "getUpdates" and next(polls) else None
    with owner.running("serve", "--port", 0):
        eventually(TelegramLog(owner.app.memory.store).waiting)
    models.will(calls("start_piece"), reading(), ARTICLE)
    telegram.push_together(others)
    telegram.before = fails(1, "getUpdates", drop)
    with serving(owner):
        eventually(lambda: telegram.said("version 1"))
    [message] = owner.app.memory.conversation.in_words(9)
    assert [owner.version().image, *re.findall(r"image:(\S+)\)", owner.version().body)] == list(message.photos)
    assert len(message.photos) == 3


def test_each_topic_gets_its_own_answers_and_its_own_yes(owner, models, telegram):
    bread, other = telegram.open_topic(), telegram.open_topic()
    with serving(owner):
        for number, (topic, title) in enumerate([(bread, "Cold dough"), (other, "Other")], 1):
            models.will(reading(), ARTICLE.replace("Cold dough", title))
            telegram.write(f"{NOTE} {title}.", topic=topic)
            eventually(lambda count=number: len(telegram.said("Reply approve")) == count)
        telegram.write("approve", topic=bread)
        [published] = eventually(lambda: telegram.said("Published"))
        telegram.write(dice={"emoji": "🎲", "value": 3}, topic=other)
        [refused] = eventually(lambda: telegram.said("none of them"))
        files = [sent for sent in telegram.sent if "document" in sent]
        assert [sent["message_thread_id"] for sent in (*files, published, refused)] == [bread, other] * 2
        assert list(owner.posts) == ["cold-dough.md"] and all("message_thread_id" in sent for sent in telegram.sent)
        del telegram.topics[other]
        telegram.write("/cost", topic=other)
        assert "message_thread_id" not in eventually(lambda: telegram.said("In all:"))[0]


def test_a_photo_and_a_file_that_wait_during_an_upgrade_are_kept(tmp_path, monkeypatch):
    (older := tmp_path / "migrations").mkdir()
    for script in sorted(store.MIGRATIONS.glob("[0-9]*"))[:10]:
        (older / script.name).write_bytes(script.read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr(store, "MIGRATIONS", older)
        before = store.Store(tmp_path / "db")
    empty = {"text": "", "attachments": [], "attached": "", "forwarded": "", "files_forwarded": False, "spoken": False}
    before.insert("inbox", chat="telegram", photo="photo-a.jpg", sent_at=1, **empty)
    TelegramLog(before).receive("k", {"key": "k", "sender": 1, "file_id": "f", "file_name": "a.txt", "file_size": 2})
    before.close()
    after = store.Store(tmp_path / "db")
    [waiting] = TelegramLog(after).waiting()
    assert list(store.typed(Incoming, waiting["content"]).files) == [File("f", "a.txt", 2)]
    assert list(Conversation(after).message(1).photos) == ["photo-a.jpg"]
    after.close()


def test_what_cannot_be_used_is_explained(bot):
    bot.write(audio=bot.file(b"x", duration=9, file_size=30_000_000))
    bot.write(dice={"emoji": "🎲", "value": 3})
    eventually(lambda: bot.said("only 20 MB") and bot.said("none of them"))


def test_commands_are_answered_and_cancel_works_while_a_draft_is_written(owner, models, bot):
    release = threading.Event()
    models.will(reading(), lambda request: release.wait(30) and ARTICLE)
    bot.write(NOTE)
    eventually(lambda: bot.said("Writing…") and not models.script)
    bot.write("/drafts")
    bot.write("/cancel")
    eventually(lambda: bot.said("Cancelled"))
    release.set()
    eventually(lambda: not bot.said("Writing…"))
    assert bot.said(": drafting") and not bot.said("version 1")
    assert sum(method == "sendMessage" and sent["text"].endswith("…") for method, sent in bot.calls) == 1


def test_commands_are_answered_and_cancel_works_while_a_model_hangs(owner, models, bot):
    release = threading.Event()
    models.will(lambda request: release.wait(30) and calls("remind", when="tomorrow", text="feed the starter"))
    bot.write("nudge me tomorrow about the starter")
    try:
        eventually(lambda: models.received)
        settle(bot)
        bot.write("/cancel")
        eventually(lambda: bot.said("I will do nothing more for “nudge me"), 5)
        models.will("Hello there.")
        bot.write("hello")
        eventually(lambda: bot.said("Hello there."), 5)
    finally:
        release.set()
    settle(bot)
    assert "starter" not in owner.say("/jobs").text and not bot.said("I will remind")


def test_a_question_from_a_models_reading_comes_with_buttons(owner, models, bot):
    draft(bot, models)
    models.will(calls("approve", piece=1))
    bot.write("lovely, stick it up")
    [question] = eventually(lambda: bot.said("Publish #1"))
    assert not owner.posts
    bot.press(question, "Publish")
    eventually(lambda: owner.posts)


def test_a_yes_sent_while_offline_does_not_approve_a_draft_delivered_after_it(owner, models, telegram):
    models.will(reading(), ARTICLE)
    owner.app.accept(Message("telegram", NOTE))
    owner.app.team.coordinator.answer_next("telegram")
    owner.app.team.pipeline.run(1)
    telegram.write("approve")
    with serving(owner):
        eventually(lambda: telegram.said("had not seen"))
    assert not owner.posts


def test_a_redelivered_update_is_handled_once_and_ids_may_start_afresh(bot):
    message = bot.write("/drafts")
    bot.push(message=message)
    settle(bot)
    polls = len(bot.calls)
    eventually(lambda: any(method == "getUpdates" and "offset" not in sent for method, sent in bot.calls[polls:]))
    bot.update_ids = itertools.count(3)
    settle(bot)
    assert len(bot.said("no open drafts")) == 1


def test_retry_after_is_obeyed_and_order_kept(bot):
    tried = []
    bot.before = fails(1, "sendMessage", lambda: tried.append(time.monotonic()) or refusal(429, "Slow", retry_after=1))
    bot.write("/drafts")
    settle(bot)
    assert time.monotonic() - tried[0] >= 1
    assert [sent["text"][:5] for sent in bot.sent] == ["There", "Today"]


def test_refused_formatting_is_sent_plain_and_a_lost_send_again(bot):
    bot.before = fails(1, "sendMessage", lambda: refusal(400, "Bad Request: can't parse entities"))
    settle(bot)
    bot.before = fails(2, "sendMessage", drop)
    settle(bot)
    assert len(bot.sent) == 2


def test_unconfirmed_sends_are_not_repeated_without_end(bot):
    settle(bot)
    bot.after = fails(4, "sendMessage", drop)
    bot.write("/drafts")
    eventually(lambda: bot.said("did not confirm"))
    assert len(bot.said("no open drafts")) == 4


@pytest.mark.parametrize("failure", [drop, lambda: refusal(409, "Conflict: terminated by other getUpdates request")])
def test_health_follows_polling_and_it_recovers(owner, telegram, failure, capsys):
    with serving(owner) as server:

        def status():
            return httpx.get(f"{server.url}/healthz").status_code

        eventually(lambda: status() == 200)
        telegram.before = fails(1000, "getUpdates", failure)
        eventually(lambda: status() == 503)
        telegram.before = lambda method: None
        settle(telegram)
        assert status() == 200
    assert re.search("(cannot be reached|Another program).*answers again", capsys.readouterr().err, re.S)


def test_pairing_by_code(owner, telegram, capsys):
    add_bot(owner, telegram, owner_id="")
    with serving(owner):
        code = eventually(lambda: re.search(r"minutes: (\w+)", capsys.readouterr().err))[1]
        telegram.write("WRONG", sender=7)
        telegram.write(f"/start {code.lower()}")
        telegram.write(code, sender=7)
        settle(telegram)
    assert {sent["chat"]["id"] for sent in telegram.sent} == {OWNER}
    assert Pairing(owner.app.memory.store, None, print).owner == OWNER


def test_a_code_expires_and_guesses_are_limited(owner, monkeypatch):
    shown = []
    door = Pairing(owner.app.memory.store, None, shown.append)
    door.renew()
    for _ in range(pairing.GUESSES_EACH):
        door.tries(7, "guess")
    assert not door.tries(7, shown[0][-8:])
    later = time.monotonic() + pairing.CODE_SECONDS
    monkeypatch.setattr("time.monotonic", lambda: later)
    assert not door.tries(8, shown[0][-8:])


def test_a_bad_token_is_one_sentence_without_the_token(owner, telegram):
    add_bot(owner, telegram, token="99:wrong-token-abcdefghijk")
    result = owner.run("serve", "--port", 0)
    assert result.returncode == 1 and "correct TELEGRAM_BOT_TOKEN" in result.stderr
    assert "wrong-token" not in result.stderr


def test_a_second_serve_refuses_and_sigterm_drains(owner, models, telegram):
    release = threading.Event()
    models.will(reading(), lambda request: release.wait(30) and ARTICLE)
    with owner.running("serve", "--port", 0) as process:
        telegram.write(NOTE)
        eventually(lambda: len(models.received) == 2)
        assert "already running" in owner.run("serve", "--port", 0).stderr
        process.send_signal(signal.SIGTERM)
        release.set()
        output = process.communicate(timeout=30)[0]
    assert process.returncode == 0 and telegram.said("version 1")
    assert TOKEN not in output


def test_a_message_that_comes_while_new_settings_are_being_applied_is_answered(owner, bot, monkeypatch):
    applying, load = threading.Event(), app.load_environment

    def load_slowly(home):
        applying.set()
        eventually(lambda: TelegramLog(owner.app.memory.store).waiting())
        time.sleep(0.2)
        return load(home)

    monkeypatch.setattr(app, "load_environment", load_slowly)
    owner.configure(never_publish=["Journal"])
    threading.Thread(target=owner.app.current_team, daemon=True).start()
    assert applying.wait(20)
    bot.write("/idea trains at night")
    eventually(lambda: bot.said("#1"))
    assert owner.app.memory.pieces[1].said == "trains at night"
