"""Follow every player through a season's sheets: team, value, usual minutes and chance of playing.

A value is the points that a whole game on the floor adds to the margin, against a newcomer:

    (production + depth · margins · (usual − 0.4) + seen · games) ÷ (games + prior_games)
    + minutes · (usual − 0.2)

`games` is the time on the floor, `production` the weighted counts less the league's for that time,
and `margins` the team's for that time. All three fade. `usual` is the usual share of the game.
"""

import math
from typing import NamedTuple

import numpy as np

from courtrank.transforms.arrays import Bools, Floats, Ints
from courtrank.transforms.compiling import compiled
from courtrank.transforms.players.minutes import expected_shares, strengths

NO_TEAM, ON_THE_EVE = -1, -2
NEWCOMER_SHARE, NEWCOMER_GAMES = 0.2, 0.5  # a first guess at the usual share, and its weight
MIDDLE_SHARE = 0.4
USUAL_DECAY = 0.95  # by game played
NEW_ROLE = 0.4  # the weight that past minutes keep after a summer or a move
RECENT_DECAY = 0.9  # by game of the team


class Valuing(NamedTuple):
    """The parameters under `values` that have these names."""

    decay: float
    prior_games: float
    seen: float
    minutes: float
    depth: float


class Playing(NamedTuple):
    """The parameters under `playing` that have these names."""

    base: float
    usual: float
    recent: float
    opener: float
    cut_short: float
    missed: float
    missed_more: float
    listed: float
    listed_usual: float
    unseen: float


class Sheets(NamedTuple):
    """Each side of the season's results, in order of day."""

    eve: int
    row: Ints  # days since the eve
    team: Ints
    margin: Floats
    start: Ints  # its first line, and the next side's
    end: Ints
    player: Ints  # this and the rest are by line
    share: Floats
    production: Floats


class Careers(NamedTuple):
    """By player; changed in place."""

    team: Ints
    value: Floats
    usual: Floats
    chance: Floats  # of playing in the team's next game
    games: Floats
    production: Floats
    margins: Floats
    shares: Floats  # a fading sum over the games played, and their count
    appearances: Floats
    recent: Floats  # a fading share of the team's games played
    missed: Floats  # games in a row, this season
    cut_short: Floats  # how far the last game fell short of the usual minutes, squared
    last_played: Floats  # a day
    is_listed: Bools  # on the team's last sheet
    is_seen: Bools  # on any sheet this season

    @classmethod
    def new(cls, players: int) -> "Careers":
        flags = np.zeros((2, players), np.bool_)
        return cls._make([np.full(players, NO_TEAM), *np.zeros((12, players)), *flags])

    def rest(self, carry_over: float, next_team: Ints) -> None:
        """The summer. Whoever was on no sheet all season is taken to have left."""
        self.team[:] = np.where(self.is_seen, next_team[self.team], NO_TEAM)
        for fading in (self.games, self.production, self.margins):
            fading *= carry_over
        for fading in (self.shares, self.appearances):
            fading *= NEW_ROLE
        self.missed[:] = self.is_seen[:] = False


class Days(NamedTuple):
    """By snapshot day and player: these parts of `Careers`."""

    team: Ints
    value: Floats
    usual: Floats
    chance: Floats
    missed: Floats
    last_played: Floats
    is_seen: Bools

    @classmethod
    def new(cls, days: int, players: int) -> "Days":
        shape = days, players
        return cls._make([np.empty(shape, np.int64), *np.empty((5, *shape)), np.empty(shape, bool)])


class Lineups(NamedTuple):
    """Sums of values, weighted by shares of the game."""

    expected: Floats  # by snapshot day and team, for its next game
    revalued: Floats  # by snapshot day and team: what that day's lines added to its players
    played: Floats  # by side: those who played, at their earlier values and usual minutes


@compiled()
def follow(
    sheets: Sheets, valuing: Valuing, playing: Playing, now: Careers, days: Days, lineups: Lineups
) -> None:
    """Fill in `days` and `lineups`, and leave `now` at the last day. `lineups` starts as zeros."""
    teams, side = lineups.expected.shape[1], 0
    _assess(int(ON_THE_EVE), valuing, playing, now)  # a constant would be compiled apart
    for row in range(len(days.team)):
        while side < len(sheets.row) and sheets.row[side] == row:
            first, team = sheets.start[side], sheets.team[side]
            shares = _usual_shares(sheets, side, now)
            for line in range(len(shares)):
                lineups.played[side] += shares[line] * now.value[sheets.player[first + line]]
            _read_sheet(sheets, side, valuing.decay, now)
            _assess(team, valuing, playing, now)
            for line in range(len(shares)):
                lineups.revalued[row, team] += shares[line] * now.value[sheets.player[first + line]]
            lineups.revalued[row, team] -= lineups.played[side]
            side += 1
        for i in range(len(now.team)):  # much faster, compiled, than assigning whole rows
            days.team[row, i], days.value[row, i] = now.team[i], now.value[i]
            days.usual[row, i], days.chance[row, i] = now.usual[i], now.chance[i]
            days.missed[row, i], days.is_seen[row, i] = now.missed[i], now.is_seen[i]
            days.last_played[row, i] = now.last_played[i]
        shares = expected_shares(now.team, now.chance, now.usual, teams)
        for team, total in enumerate(strengths(now.team, shares, now.value, teams)):
            lineups.expected[row, team] = total


@compiled()
def _usual_shares(sheets: Sheets, side: int, now: Careers) -> Floats:
    """By line of a sheet. Real minutes would mislead, since a blowout empties the bench."""
    first, count = sheets.start[side], sheets.end[side] - sheets.start[side]
    played, usual = np.zeros(count), np.zeros(count)
    for line in range(count):
        played[line] = sheets.share[first + line] > 0
        usual[line] = now.usual[sheets.player[first + line]]
    return expected_shares(np.zeros(count, np.int64), played, usual, count)


@compiled()
def _read_sheet(sheets: Sheets, side: int, decay: float, now: Careers) -> None:
    team, lines = sheets.team[side], range(sheets.start[side], sheets.end[side])
    for line in lines:
        i = sheets.player[line]
        if now.team[i] != team:
            now.team[i], now.missed[i] = team, 0
            now.shares[i] *= NEW_ROLE
            now.appearances[i] *= NEW_ROLE
    for i in range(len(now.team)):
        if now.team[i] == team:
            now.missed[i] += 1
            now.recent[i] *= RECENT_DECAY
            now.is_listed[i] = False
    for line in lines:
        i, share = sheets.player[line], sheets.share[line]
        now.is_listed[i] = now.is_seen[i] = True
        if share > 0:
            now.missed[i], now.last_played[i] = 0, sheets.eve + sheets.row[side]
            now.recent[i] += 1 - RECENT_DECAY
            now.cut_short[i] = max(1 - share / now.usual[i], 0.0) ** 2
            now.shares[i] = USUAL_DECAY * now.shares[i] + share
            now.appearances[i] = USUAL_DECAY * now.appearances[i] + 1
            now.games[i] = decay * now.games[i] + share
            now.production[i] = decay * now.production[i] + sheets.production[line]
            now.margins[i] = decay * now.margins[i] + share * sheets.margin[side]


@compiled()
def _assess(team: int, valuing: Valuing, playing: Playing, now: Careers) -> None:
    """Work out the value, usual share and chance of one team's players, or of all on the eve."""
    is_eve = team == ON_THE_EVE
    for i in range(len(now.team)):
        if now.team[i] != team and not is_eve:
            continue
        usual = now.shares[i] + NEWCOMER_SHARE * NEWCOMER_GAMES
        usual = min(usual / (now.appearances[i] + NEWCOMER_GAMES), 1.0)
        value = now.production[i] + valuing.seen * now.games[i]
        value += valuing.depth * now.margins[i] * (usual - MIDDLE_SHARE)
        value /= now.games[i] + valuing.prior_games
        log_odds = playing.base + playing.usual * usual + playing.recent * now.recent[i]
        if is_eve:
            log_odds += playing.opener
        elif now.missed[i]:
            log_odds += playing.missed + playing.missed_more * math.log(now.missed[i])
            log_odds += (playing.listed + playing.listed_usual * usual) * now.is_listed[i]
            log_odds += playing.unseen * (not now.is_seen[i])
        else:
            log_odds += playing.cut_short * now.cut_short[i] * usual
        now.usual[i] = usual
        now.value[i] = value + valuing.minutes * (usual - NEWCOMER_SHARE)
        now.chance[i] = 1 / (1 + math.exp(-log_odds))
