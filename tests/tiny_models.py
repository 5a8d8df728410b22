"""Hugging Face models small enough to build on the spot. Using one skips without the extra."""

import string
from itertools import product

import pytest

FEELINGS = {
    "anger": ("furious", "angry", "livid"),
    "joy": ("happy", "glad", "delighted"),
    "sadness": ("sad", "miserable", "gloomy"),
}
LABELLED = [
    (f"{start} {word} {end}", label)
    for label, words in FEELINGS.items()
    for start, word, end in product(("I am", "I feel", "we are"), words, ("today", "now", "again"))
]
_WORDS = sorted({word for text, _ in LABELLED for word in text.split()})
_CHARACTERS = string.ascii_letters + string.digits + string.punctuation


def _save(folder, kind, prepare=None, **settings):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    pieces = [*_WORDS, *_CHARACTERS, *(f"##{character}" for character in _CHARACTERS)]
    tokens = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces])
    vocabulary = {token: number for number, token in enumerate(tokens)}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=96,
        **settings,
    )
    torch.manual_seed(0)
    model = getattr(transformers, kind)(config)
    if prepare:
        with torch.no_grad():
            prepare(model, torch)
    model.save_pretrained(folder)
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    return str(folder)


def encoder(folder):
    """An untrained encoder."""
    return _save(folder, "BertModel")


def classifier(folder, labels, **settings):
    """A classifier whose answers are arbitrary, but depend on every character."""
    return _save(
        folder,
        "BertForSequenceClassification",
        id2label=dict(enumerate(labels)),
        initializer_range=0.3,
        **settings,
    )


def constant(folder, shares, **settings):
    """A classifier that gives every text the same probabilities."""

    def prepare(model, torch):
        model.classifier.weight.zero_()
        model.classifier.bias.copy_(torch.tensor(list(shares.values())).log())

    labels = dict(enumerate(shares))
    return _save(folder, "BertForSequenceClassification", prepare, id2label=labels, **settings)
