"""The layout of the network's output row, shared by training and the runtime."""

from models.signals import EMOTIONS, SENTIMENTS, VAD

LEVELS = ("anger", "hostility", "threat", "directed", "playful", "hate", "plea")
COLUMNS = (
    *VAD,
    *LEVELS,
    *(f"sentiment.{name}" for name in SENTIMENTS),
    *(f"emotion.{name}" for name in EMOTIONS),
)
COLUMN = {name: index for index, name in enumerate(COLUMNS)}

VAD_COLUMNS = slice(0, len(VAD))
LEVEL_COLUMNS = slice(VAD_COLUMNS.stop, VAD_COLUMNS.stop + len(LEVELS))
SENTIMENT_COLUMNS = slice(LEVEL_COLUMNS.stop, LEVEL_COLUMNS.stop + len(SENTIMENTS))
EMOTION_COLUMNS = slice(SENTIMENT_COLUMNS.stop, len(COLUMNS))

# The VAD heads learn EmoBank's units, -2 to 2 around neutral. This stretches them over 1 to 10.
VAD_UNIT = 2.25
PIECE_TOKENS = 128
