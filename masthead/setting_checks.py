"""Settings that are well formed, but name something that is not there."""

from collections.abc import Iterator

from crew.research.patterns import misspelt
from masthead.home import Home
from masthead.settings import Settings


def wrong_paths(home: Home, settings: Settings) -> Iterator[tuple[str, str]]:
    """Each a setting's name and its problem."""
    notes = home.resolve(settings.notes_folder)
    if not notes.is_dir() and settings.notes_folder != Settings.model_fields["notes_folder"].default:
        yield "notes_folder", f"there is no folder {notes}; correct the path."
    if (blog := home.resolve(settings.blog_folder)).is_file():
        yield "blog_folder", f"{blog} is a file; name a folder."
    if settings.card_font and not (font := home.resolve(settings.card_font)).is_file():
        yield "card_font", f"there is no file {font}; correct the path."
    for pattern in settings.never_publish:
        if meant := misspelt(pattern, notes):
            yield "never_publish", f"'{pattern}' holds back none of your notes; did you mean '{meant}'?"
