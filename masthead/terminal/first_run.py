"""Before the embedded model's large download, offers the alternative."""

import getpass

from masthead.environment import load_environment, save_secret
from masthead.home import Home

OFFER = """No model is set up yet. Masthead can download one that runs on this machine: {name}{size}.
Claude writes far better and faster, at a few cents a piece."""
DEFAULT_SIZE = " (5.1 GB to download, 1.5 GB once converted)"


def offer_a_key(home: Home) -> None:
    environment = load_environment(home)
    # Asked once a home. Checked first, since what follows is too slow for every start.
    asked = home.data / "model-chosen"
    if "ANTHROPIC_API_KEY" in environment or asked.exists():
        return
    from integrations.models.embedded import is_downloaded
    from masthead.models import Models
    from masthead.settings import Settings, load_settings

    models = Models(home, load_settings(home, environment), environment, print)
    if models.uses_embedded and not is_downloaded(name := models.embedded_name):
        print(OFFER.format(name=name, size=DEFAULT_SIZE if name == Settings().embedded_model else ""))
        if key := getpass.getpass("Paste an Anthropic API key, or press Enter to download: ").strip():
            save_secret(home, "ANTHROPIC_API_KEY", key)
            return
    asked.parent.mkdir(parents=True, exist_ok=True)
    asked.touch()
