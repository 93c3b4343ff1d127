"""The units that figures come in, and which of them measure the same thing."""

from decimal import Decimal

from crew.checking.amounts import MONTHS

CURRENCIES = "$£€¥"
SPELLINGS = """% percent pct prozent procent; $ dollar usd buck; £ pound gbp quid lb lbs; € euro eur; ¥ yen; cent;
    penny pence p; second sec; minute min; hour hr h; day; week; month; year yr; decade; century;
    millimetre millimeter mm; centimetre centimeter cm; metre meter m; kilometre kilometer km; mile mi;
    foot ft feet; inch; yard; milligram mg; gram g; kilogram kilo kg; ton tonne; ounce oz;
    millilitre milliliter ml; litre liter l; gallon; acre; hectare ha; degree °; celsius °c; fahrenheit °f;
    kilobyte kb; megabyte mb; gigabyte gb; terabyte tb; watt w; kilowatt kw; megawatt mw; gigawatt gw;
    kwh; mwh; mph; kph"""
UNITS = {name: names.split()[0] for names in SPELLINGS.split(";") for name in names.split()}
UNITS |= {name: month for month in MONTHS for name in (month, month[:3])} | {"sept": "september"}
# Each with its size in the smallest.
FAMILIES = [
    {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800},
    {"month": 1, "year": 12, "decade": 120, "century": 1200},
    {"week": 1, "year": 52},
    {"millimetre": 1, "centimetre": 10, "metre": 1000, "kilometre": 10**6, "mile": 1_609_344},
    {"milligram": 1, "gram": 1000, "kilogram": 10**6, "ton": 10**9},
    {"millilitre": 1, "litre": 1000},
    {"kilobyte": 1, "megabyte": 1000, "gigabyte": 10**6, "terabyte": 10**9},
    {"watt": 1, "kilowatt": 1000, "megawatt": 10**6, "gigawatt": 10**9},
    {"penny": 1, "£": 100},
    {"cent": 1, "$": 100},
    {"cent": 1, "€": 100},
    {"degree": 1, "celsius": 1},
    {"degree": 1, "fahrenheit": 1},
]
SIZES = {(a, b): (Decimal(sizes[a]), Decimal(sizes[b])) for sizes in FAMILIES for a in sizes for b in sizes if a != b}


def converted(value: Decimal, unit: str, wanted: str) -> Decimal | None:
    """None if the two measure different things."""
    sizes = SIZES.get((unit, wanted))
    return value * sizes[0] / sizes[1] if sizes else None
