"""What an engine can be called. Importing this needs no extra."""

from collections.abc import Mapping

BUILT_IN = "fast"
"""The name that leaves a signal to the fast scorer."""

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
BART, DEBERTA = NLI_MODELS = ("facebook/bart-large-mnli", "cross-encoder/nli-deberta-v3-small")
EMOTION_MODELS: Mapping[str, str] = {
    "distilroberta": "j-hartmann/emotion-english-distilroberta-base",
    "distilbert": "bhadresh-savani/distilbert-base-uncased-emotion",
    "deberta": "ihabiko/deberta-v3-base-emotion-model",
}
REVISIONS: Mapping[str, str] = {
    MINILM: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    SST2: "714eb0fa89d2f80546fda750413ed43d93601a13",
    BART: "d7645e127eaf1aefc7862fd59a17a5aa8558b8ce",
    DEBERTA: "fa2804872c3b4bd748f38c0185cc85775361e735",
}
SHORT_NAMES: Mapping[str, tuple[str, ...]] = {
    "vad": ("ridge",),
    "emotion": tuple(EMOTION_MODELS),
    "sentiment": ("sst2",),
    "anger": ("nli",),
}
"""The signals that an engine can replace, each with its engines' short names."""

# These rise in strength, so that their mean entailment is a level.
ANGER_HYPOTHESES = (
    "This text expresses anger.",
    "The writer is lashing out in anger.",
    "This text contains angry insults.",
)
PLACEHOLDER = "{emotion}"
TEMPLATES = ("I feel {emotion}.", "This text expresses {emotion}.", "The writer feels {emotion}.")
