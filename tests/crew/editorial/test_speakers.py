"""Only the owner's lines of a transcript are the owner's words."""

from tests.fakes.models import calls, reading
from tests.owner import ARTICLE, NOTE

THEIRS = "I keep a zebra."
ZEBRA = f"# Zebra\n\n{THEIRS}"


def meeting(owner, mine="Head Baker", theirs="Guest", words=NOTE):
    cues = f"00:01.000 --> 00:02.000\n<v {mine}>{words}</v>\n\n00:02.000 --> 00:03.000\n<v {theirs}>{THEIRS}</v>"
    return [str(owner.write("meeting.vtt", f"WEBVTT\n\n{cues}\n"))]


def material(owner, number=1):
    return owner.piece(number).said, owner.piece(number).forwarded


def test_the_owner_is_asked_once_and_can_correct_what_was_remembered(owner, models):
    question = owner.say("/write", attachments=meeting(owner))
    assert [button.label for button in question.buttons] == ["Head Baker", "Guest", "None of them"]
    assert not models.received
    owner.restart()
    models.will(reading(), ARTICLE)
    assert owner.say("baker").kind == "draft"
    assert material(owner) == (NOTE, f"Guest: {THEIRS}")
    excerpts = owner.app.memory.pieces.excerpts(owner.piece())
    assert [excerpt.is_owners for excerpt in excerpts if "zebra" in excerpt.text] == [False]

    models.will(reading(), ARTICLE)
    replies = owner.replies("/write", attachments=meeting(owner, words=f"Again. {NOTE}"))
    assert "lines of Head Baker as yours" in replies[0].text
    assert material(owner, 2) == (f"Again. {NOTE}", f"Guest: {THEIRS}")

    models.will(reading(), ZEBRA)
    owner.press(replies[0].id, "Guest")
    assert owner.piece(2).state == "cancelled"
    assert material(owner, 3) == (THEIRS, f"Head Baker: Again. {NOTE}")


def test_none_of_them_also_for_a_transcript_that_came_earlier(owner, models):
    models.will("What shall I do with it?")
    owner.say("@coordinator look at this", attachments=meeting(owner))
    models.will(calls("start_piece", earlier_messages=1))
    assert owner.say("@coordinator write that up").kind == "question"
    models.will(reading(), ZEBRA)
    owner.say("none of them")
    said, forwarded = material(owner)
    assert "write that up" in said and "Sundays" not in said
    assert forwarded == f"Head Baker: {NOTE}\n\nGuest: {THEIRS}"


def test_a_numbered_speaker_is_not_remembered(owner, models):
    files = meeting(owner, "Speaker 1", "Speaker 2")
    question = owner.say("/write", attachments=files)
    models.will(reading(), ARTICLE)
    owner.press(question.id, "Speaker 1")
    assert owner.say("/write", attachments=files).kind == "question"


def test_a_note_with_colons_is_no_transcript(owner, models):
    note = f"Ingredients: flour.\n\nMethod: {NOTE}"
    models.will(reading(), ARTICLE)
    owner.say("/write", attached=note)
    assert material(owner) == (note, "")


def test_a_transcript_that_is_added_to_a_piece_is_not_all_the_owners(owner, models):
    columns = {"chat": "terminal", "writer": "writer", "title": "Dough", "said": NOTE, "forwarded": ""}
    piece = owner.app.memory.pieces.create(state="asking", **columns)
    models.will(calls("add_material", piece=piece.id), reading(), ARTICLE)
    owner.say("@coordinator this too", attachments=meeting(owner, words="Rye is slower."))
    said, forwarded = material(owner)
    assert "zebra" not in said and f"Guest: {THEIRS}" in forwarded


def test_an_owner_who_says_which_speaker_they_are_is_not_asked(owner, models):
    models.will(calls("start_piece", speaker="Baker"), reading(), ARTICLE)
    assert owner.say("@writer write it up, I am Baker", attachments=meeting(owner)).kind == "draft"
    assert material(owner)[1] == f"Guest: {THEIRS}"
