"""The caps on spending, checked before each model call."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from integrations.errors import MastheadError
from memory.trace import Trace


class OverBudget(MastheadError):
    pass


@dataclass(frozen=True)
class Budget:
    trace: Trace
    per_piece: float
    per_day: float
    zone: tzinfo

    def spent_today(self) -> float:
        midnight = datetime.now(self.zone).replace(hour=0, minute=0, second=0, microsecond=0)
        return self.trace.cost_since(midnight.timestamp())

    def check(self, piece: int | None, most_it_can_cost: float) -> None:
        if not most_it_can_cost:
            return
        caps = [("today", "daily_budget", self.per_day, self.spent_today())]
        if piece is not None:
            caps.append(("this piece", "piece_budget", self.per_piece, self.trace.cost_of_piece(piece)))
        for what, setting, cap, spent in caps:
            if spent + most_it_can_cost > cap:
                raise OverBudget(
                    f"The next model call could take {what} past its cap of ${cap:.2f} (${spent:.2f} spent); "
                    f"raise {setting} in masthead.yaml to go on."
                )
