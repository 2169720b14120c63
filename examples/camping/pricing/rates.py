"""What one night costs. All amounts are whole cents."""

from datetime import date

BASE_CENTS = {"tent": 1800, "camper": 3200, "cabin": 7500}
PEOPLE_INCLUDED = 2
EXTRA_PERSON_CENTS = 500


def percent_of(cents: int, percent: int) -> int:
    """Rounds half a cent up."""
    return (cents * percent + 50) // 100


def season_percent(night: date) -> int:
    if night.month in (7, 8):
        return 130
    if night.month in (11, 12, 1, 2):
        return 70
    return 100


def is_weekend(night: date) -> bool:
    """Friday and Saturday are the nights of a weekend."""
    return night.weekday() in (4, 5)


def nightly_rate(kind: str, night: date, people: int) -> int:
    """The site's price moves with the season and the weekend; an extra person's does not."""
    percent = season_percent(night) + (20 if is_weekend(night) else 0)
    extra_people = max(0, people - PEOPLE_INCLUDED)
    return percent_of(BASE_CENTS[kind], percent) + extra_people * EXTRA_PERSON_CENTS
