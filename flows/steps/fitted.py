"""A fitted season may wait on disk for its publish, so that memory does not grow with history."""

import pickle
from typing import IO

from courtrank.transforms.tables.season_frames import SeasonFrames


class Fitted:
    """Prefect holds on to a task's result, so the frames have to leave from inside it."""

    def __init__(self, frames: SeasonFrames) -> None:
        self._held: SeasonFrames | tuple[IO[bytes], int] = frames

    def move_to(self, file: IO[bytes]) -> None:
        """The file must be this process's alone, and is read only once all are in it."""
        start = file.tell()
        pickle.dump(self._held, file)
        self._held = file, start

    def frames(self) -> SeasonFrames:
        if isinstance(self._held, SeasonFrames):
            return self._held
        file, start = self._held
        file.seek(start)
        frames: SeasonFrames = pickle.load(file)
        return frames
