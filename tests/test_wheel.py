import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.fakes.models import reading
from tests.owner import ARTICLE, NOTE, ROOT


def test_the_wheel_holds_all_that_the_main_job_needs(owner, models, tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(installed := tmp_path / "installed")

    def run(command, text=""):
        return subprocess.run(command, input=text, cwd=installed, capture_output=True, text=True, check=True).stdout

    assert str(installed) in run([sys.executable, "-c", "from masthead.home import shipped; print(shipped('recipes'))"])
    models.will(reading(), ARTICLE)
    assert "nightly-persona" in run(owner.command("say", "-"), f"{NOTE}\napprove\n/jobs\n") and owner.posts
    assert (installed / "masthead/web/templates/desk.css").exists()
