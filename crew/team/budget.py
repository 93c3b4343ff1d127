"""The caps on spending, checked before each model call."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from integrations.errors import MastheadError
from memory import Memory

LEAST_EXTRA = 0.25


class OverBudget(MastheadError):
    pass


@dataclass(frozen=True)
class Budget:
    memory: Memory
    per_piece: float
    per_day: float
    zone: tzinfo

    def midnight(self, days_ago: int = 0) -> datetime:
        return datetime.now(self.zone).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days_ago)

    def spent_today(self) -> float:
        return self.memory.trace.cost_since(self.midnight().timestamp())

    def check(self, piece: int | None, most_it_can_cost: float) -> None:
        if not most_it_can_cost:
            return
        caps = [("today", "daily_budget", self.per_day, self.spent_today())]
        if piece is not None:
            caps.append(("this piece", "piece_budget", self.per_piece, self.memory.trace.cost_of_piece(piece)))
        for what, setting, cap, spent in caps:
            if spent + most_it_can_cost > max(cap, self._allowed(piece).get(setting, 0)):
                raise OverBudget(
                    f"The next model call could take {what} past its cap of ${cap:.2f} (${spent:.2f} spent); "
                    f"raise {setting} to go on."
                )

    def allow_more(self, piece: int) -> None:
        """On the owner's yes, this piece alone may spend one more piece's budget, today."""
        more = max(self.per_piece, LEAST_EXTRA)
        caps = {
            "daily_budget": self.spent_today() + more,
            "piece_budget": self.memory.trace.cost_of_piece(piece) + more,
        }
        self.memory.store.keep(f"allowance of {piece} on {self.midnight().date()}", caps)

    def _allowed(self, piece: int | None) -> dict[str, float]:
        return dict(self.memory.store.kept(f"allowance of {piece} on {self.midnight().date()}", {}))
