"""What a whole stay costs."""

from dataclasses import dataclass
from datetime import date, timedelta

from .rates import BASE_CENTS, nightly_rate, percent_of

MAX_NIGHTS = 28
LONG_STAY_NIGHTS = 7
LONG_STAY_PERCENT = 10
TAX_PERCENT = 7


@dataclass(frozen=True)
class Stay:
    kind: str
    arrive: date
    nights: int
    people: int

    def __post_init__(self) -> None:
        if self.kind not in BASE_CENTS:
            raise ValueError(f"kind must be one of {', '.join(BASE_CENTS)}")
        if not 1 <= self.nights <= MAX_NIGHTS:
            raise ValueError(f"a stay is 1 to {MAX_NIGHTS} nights")
        if self.people < 1:
            raise ValueError("a stay is for one person or more")

    def each_night(self) -> list[date]:
        return [self.arrive + timedelta(days=offset) for offset in range(self.nights)]


@dataclass(frozen=True)
class Quote:
    nights_cents: int
    discount_cents: int
    tax_cents: int

    def total_cents(self) -> int:
        return self.nights_cents - self.discount_cents + self.tax_cents


def discount(stay: Stay, cents: int) -> int:
    return percent_of(cents, LONG_STAY_PERCENT) if stay.nights >= LONG_STAY_NIGHTS else 0


def quote_stay(stay: Stay) -> Quote:
    """Tax is due on what is left after the discount."""
    cents = sum(nightly_rate(stay.kind, night, stay.people) for night in stay.each_night())
    saved = discount(stay, cents)
    return Quote(cents, saved, percent_of(cents - saved, TAX_PERCENT))
