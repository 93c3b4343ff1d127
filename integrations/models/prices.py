"""List prices, from the table that genai-prices ships."""

from dataclasses import asdict
from typing import Any

import genai_prices

from integrations.models.interface import Usage


def list_price(usage: Usage, model: str, **provider: Any) -> float | None:
    try:
        price = genai_prices.calc_price(genai_prices.Usage(**asdict(usage)), model, **provider)
    except LookupError:
        return None
    return float(price.total_price)
