"""Everything Masthead stores."""

from pathlib import Path

from memory.caches import Caches
from memory.change_log import ChangeLog
from memory.conversation import Conversation
from memory.ledger import Ledger
from memory.pieces import Pieces
from memory.releases import Releases
from memory.runs import Runs
from memory.store import Store
from memory.stories import Stories
from memory.trace import Trace


class Memory:
    """The tables of one home. They share a store, so that one transaction can span them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.store = Store(folder / "masthead.db")
        self.conversation = Conversation(self.store)
        self.pieces = Pieces(self.store)
        self.ledger = Ledger(self.store, folder / "sent")
        self.releases = Releases(self.store, self.ledger)
        self.trace = Trace(self.store)
        self.changes = ChangeLog(self.store)
        self.runs = Runs(self.store)
        self.stories = Stories(self.store)
        self.caches = Caches(self.store)
        if not self.ledger.folder.exists():
            with self.store.transaction():
                self.ledger.record_everything()
