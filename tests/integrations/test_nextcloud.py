import pytest

from integrations.errors import InputError, ServiceError
from integrations.nextcloud import Nextcloud
from tests.fakes.loopback import Response
from tests.fakes.models import Answer, calls

NAMES = ["a b", "a#b", "a%22b", "a+b", "a&c", "Gr\u00fc\u00dfe", "Mu\u0308ll"]


def test_awkward_names_survive_every_operation(cloud):
    for name in NAMES:
        cloud.upload(f"{name}/{name}.md", f"In {name}", None)
        cloud.move(f"{name}/{name}.md", f"{name}/{name} 2.md")
        assert cloud.read(f"{name}/{name} 2.md").text == f"In {name}"
        assert (cloud.disk / name / f"{name} 2.md").exists()
    assert set(cloud.listing()) == {f"{name}/{name} 2.md" for name in NAMES}
    for name in NAMES:
        cloud.delete(name)
    assert not list(cloud.disk.iterdir())


def test_nothing_is_overwritten_unread_or_after_a_change(owner, models, cloud):
    for name in ("a.md", "b.md"):
        (cloud.disk / name).write_text("Theirs.")
    for attempt in (lambda: cloud.upload("a.md", "x", None), lambda: cloud.move("b.md", "a.md")):
        with pytest.raises(InputError, match="Nothing was overwritten"):
            attempt()

    def edited_meanwhile(request):
        (cloud.disk / "a.md").write_text("Theirs, edited.")
        return Answer(calls=[("upload_file", {"path": "a.md", "text": "Mine."})])

    models.will(calls("read_file", path="a.md"), edited_meanwhile, "Sorry.")
    assert "Nothing was overwritten" in owner.say("@research save my text").text
    models.will(calls("read_file", path="a.md"), calls("upload_file", path="a.md", text="Mine."))
    owner.say("@research save my text")
    assert (cloud.disk / "a.md").read_text() == "Mine."


def test_delete_waits_for_the_owners_yes(owner, models, cloud):
    (file := cloud.disk / "a.md").write_text("x")
    models.will(calls("delete_file", path="a.md"))
    owner.say("@research delete a.md")
    assert file.exists()
    owner.say("yes")
    assert not file.exists()


def test_an_idle_refresh_downloads_nothing_and_a_deleted_file_goes(owner, cloud):
    library = owner.app.team.library
    (cloud.disk / "a.md").write_text("Otters float.")
    library.refresh(library.sources)
    cloud.methods.clear()
    library.refresh(library.sources)
    assert "GET" not in cloud.methods and library.search("otters", 5)[0].source == "nextcloud"
    (cloud.disk / "a.md").unlink()
    library.refresh(library.sources)
    assert not library.search("otters", 5)


def test_an_answer_that_is_not_webdav_does_not_mean_that_files_are_gone(site):
    site.pages["/remote.php/dav/files/alice/a.md"] = Response("<html>Maintenance")
    assert not Nextcloud(site.url, "alice", "test").is_gone("a.md")


def test_a_wrong_password_is_named(cloud):
    with pytest.raises(ServiceError, match="NEXTCLOUD_PASSWORD"):
        Nextcloud(cloud.url, "alice", "wrong").listing()


def test_a_forbidden_folder_is_named_once_and_the_rest_is_read(owner, site):
    root = "/remote.php/dav/files/alice"
    kinds = {"Shared/": "<d:collection/>", "a.md": ""}
    entries = "".join(
        f"<d:response><d:href>{root}/{name}</d:href><d:propstat><d:prop><d:resourcetype>{kind}</d:resourcetype>"
        "<d:getetag>1</d:getetag></d:prop></d:propstat></d:response>"
        for name, kind in kinds.items()
    )
    site.pages[f"{root}/"] = Response(f'<d:multistatus xmlns:d="DAV:">{entries}</d:multistatus>', 207)
    site.pages[f"{root}/Shared/"] = Response("", 403)
    site.pages[f"{root}/a.md"] = Response("---\nanimal: otters\n---\n")
    owner.add_secrets(NEXTCLOUD_URL=site.url, NEXTCLOUD_USER="alice", NEXTCLOUD_PASSWORD="test")
    library = owner.app.team.library
    [failure] = library.refresh(["nextcloud"])
    assert "Shared/" in failure and not library.refresh(["nextcloud"])
    assert [hit.place for hit in library.search("otters", 5)] == ["a.md"]


def test_a_file_can_be_moved_into_a_folder_that_is_not_there_yet(cloud):
    (cloud.disk / "old.txt").write_text("Old.")
    cloud.move("old.txt", "Archive/2020/old.txt")
    assert (cloud.disk / "Archive/2020/old.txt").read_text() == "Old."
