"""A league's seeding and playoff rules, as config states them."""

from msgspec import Struct


class Format(Struct, frozen=True, forbid_unknown_fields=True):
    first_season: int
