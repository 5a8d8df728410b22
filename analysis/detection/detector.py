"""The detector. It is pure: readings in, incident snapshots out, time taken from the readings."""

from collections import OrderedDict
from collections.abc import Callable, Iterable

from analysis.detection import tuning
from analysis.detection.blows import Blow, gravity, is_blow
from analysis.detection.incidents import Incident
from analysis.detection.quarrels import Quarrels
from analysis.detection.rooms import Room
from analysis.detection.tracks import ORDINARY, Baseline, Track, TrackKey
from analysis.detection.tuning import LIMITS, Limits, Sensitivity
from analysis.drift import WindowSize, difference, tension
from analysis.messages import Mood, Reading

Policy = Callable[[Reading], Sensitivity | None]
"""Gives the sensitivity where and when a message was sent. None lets only threats open."""

MOST_TRACKS = 20_000
MOST_ROOMS = 5000
MOST_BLOWS = 10_000
BLOWS_BETWEEN_COUNTS = 1000
LATEST = 4
"""How many of a window's messages stand for how its author sounds now."""

_ONLY_THREATS = Limits(float("inf"), float("inf"), LIMITS[Sensitivity.NORMAL].threat)


def track_keys(reading: Reading) -> tuple[TrackKey, TrackKey, TrackKey]:
    """Name the tracks that a reading moves: its author's, its channel's and its server's."""
    server = reading.server
    return (
        TrackKey(server, "member", reading.author),
        TrackKey(server, "channel", reading.channel),
        TrackKey(server, "server", server),
    )


class Detector:
    """Follows any number of servers, which never affect each other's incidents.

    Memory is bounded by forgetting the tracks and channels that have been idle longest. A caller
    with a store hands a forgotten baseline back through `load_baseline`.
    """

    def __init__(
        self, policy: Policy | Sensitivity = Sensitivity.NORMAL, window: WindowSize | None = None
    ) -> None:
        self._policy: Policy = (lambda _: policy) if isinstance(policy, Sensitivity) else policy
        self._window = window or WindowSize()
        self._tracks: OrderedDict[TrackKey, Track] = OrderedDict()
        self._rooms: OrderedDict[TrackKey, Room] = OrderedDict()
        self._quarrels: dict[str, Quarrels] = {}
        self._blows_taken = 0

    def observe(self, reading: Reading) -> list[Incident]:
        """Take one reading, and return the incidents that it changed."""
        quarrels = self._quarrels.get(reading.server)
        changed = quarrels.advance(reading.time) if quarrels else []
        if blow := self._follow(reading):
            sensitivity = self._policy(reading)
            limits = LIMITS[sensitivity] if sensitivity else _ONLY_THREATS
            since = self._track(track_keys(reading)[0]).start(reading.time, self._window)
            if incident := self._quarrels[reading.server].judge(blow, limits, since):
                changed.append(incident)
                self._freeze(incident)
        return changed

    def advance(self, now: float) -> list[Incident]:
        """Let time pass without messages, and return the incidents that cooled or closed."""
        changed = [i for quarrels in self._quarrels.values() for i in quarrels.advance(now)]
        self._quarrels = {server: q for server, q in self._quarrels.items() if not q.is_empty}
        return changed

    def restore(self, incidents: Iterable[Incident], readings: Iterable[Reading]) -> None:
        """Carry on after a restart, from the saved incidents and the recent readings.

        Load baselines first. Give, in order of time, every reading of the last window and those
        with a target back to `tuning.HORIZON`. They raise nothing and teach no baseline again.
        """
        touched: set[TrackKey] = set()
        for reading in readings:
            for key in track_keys(reading):
                self._track(key).frozen_until = float("inf")
                touched.add(key)
            self._follow(reading)
        for key in touched & self._tracks.keys():
            self._tracks[key].frozen_until = float("-inf")
        for incident in incidents:
            self._quarrels.setdefault(incident.server, Quarrels()).adopt(incident)
            self._freeze(incident)

    def baseline(self, key: TrackKey) -> Baseline | None:
        """Return a baseline to be saved, or None if it is not in memory."""
        track = self._tracks.get(key)
        return track.baseline if track else None

    def load_baseline(self, key: TrackKey, baseline: Baseline) -> None:
        """Start a track from a saved baseline, or from a blank one to erase what it has learnt."""
        self._track(key).start_from(baseline)

    def forget_server(self, server: str) -> None:
        """Drop all that is known of a server."""
        self._quarrels.pop(server, None)
        for table in (self._tracks, self._rooms):
            for key in [key for key in table if key.server == server]:
                del table[key]

    def _track(self, key: TrackKey) -> Track:
        if track := self._tracks.get(key):
            self._tracks.move_to_end(key)
            return track
        track = self._tracks[key] = Track()
        if len(self._tracks) > MOST_TRACKS:
            self._tracks.popitem(last=False)
        return track

    def _room(self, key: TrackKey) -> Room:
        room = self._rooms[key] = self._rooms.get(key) or Room()
        self._rooms.move_to_end(key)
        if len(self._rooms) > MOST_ROOMS:
            self._rooms.popitem(last=False)
        return room

    def _bound_blows(self) -> None:
        """Now and then, make the servers with the most blows give up their oldest."""
        self._blows_taken += 1
        if self._blows_taken % BLOWS_BETWEEN_COUNTS == 0:
            ledgers = [quarrels.blows for quarrels in self._quarrels.values()]
            while sum(map(len, ledgers)) > MOST_BLOWS:
                max(ledgers, key=len).halve()

    def _freeze(self, incident: Incident) -> None:
        server = incident.server
        keys = [TrackKey(server, "member", member) for member in incident.participants]
        keys += [TrackKey(server, "channel", channel) for channel in incident.channels]
        for key in keys:
            if track := self._tracks.get(key):
                track.frozen_until = max(track.frozen_until, incident.last_at + tuning.COOLS_AFTER)

    def _follow(self, reading: Reading) -> Blow | None:
        """Move the windows, and return a blow if the reading is one, or makes one worse."""
        keys = track_keys(reading)
        room, quarrels = self._room(keys[1]), self._quarrels.get(reading.server)
        hostile = is_blow(reading)
        if quarrels and (known := quarrels.blows.get(reading.id)):
            if gravity(reading) <= gravity(known.reading):
                return None
            known.reading = reading
            quarrels.blows.add(known)
            return known
        is_new = room.is_new(reading)
        if not is_new and (not hostile or (quarrels and quarrels.blows.is_too_old(reading))):
            return None

        member, channel, server = map(self._track, keys)
        if is_new or member.is_empty or channel.is_empty:
            member.add(reading.time, reading.mood, self._window)
            channel.add(reading.time, reading.mood, self._window)
        if not hostile:
            server.add(reading.time, reading.mood, self._window)
            member.said += 1
            channel.said += 1
        answers = reading.target or room.last_speaker(reading)
        if is_new:
            room.add(reading)
        blow = None
        if hostile:
            usual = server.baseline.pulled_toward(ORDINARY)
            shift, rise = _drift(member, channel, usual)
            blow = Blow(reading, answers, member.said, channel.said, shift, rise)
            blow.one_to_one = room.is_one_to_one(reading, answers)
            blow.laughed_off = room.both_laughing(reading, answers)
            blow.unwelcome = room.asked_to_stop(reading, answers)
            quarrels = self._quarrels.setdefault(reading.server, quarrels or Quarrels())
            quarrels.blows.add(blow)
            self._bound_blows()
        reacted = quarrels.react(reading) if quarrels else None
        return blow or reacted


def _drift(member: Track, channel: Track, usual: Mood) -> tuple[Mood, float]:
    """Return a member's shift from their baseline, and their and the channel's rise in tension."""
    own_usual, own_now = member.baseline.pulled_toward(usual), member.recent(LATEST)
    around = tension(channel.recent(2 * LATEST), channel.baseline.pulled_toward(usual))
    return difference(own_now, own_usual), 0.75 * tension(own_now, own_usual) + 0.25 * around
