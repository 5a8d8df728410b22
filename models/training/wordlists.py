"""Builds the word lists of `models.text.lexicon` from wordfreq's data."""

import gzip
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import wordfreq

from models.text.lexicon import ENGLISH_FILE, FOREIGN_FILE

LANGUAGES = "ca cs da de es fi fil fr hu id it lt lv nb nl pl pt ro sh sk sl sv tr vi"
# Chat English that edited text lacks, or that is a common word of another language.
SLANG = """u ur r y k n ya yo im ez gg wp af rn ig ik idk idc imo tbh ngl fr pls plz thx ty np bro
bruh sus mid nah ye yea ok oke lol lmao lmfao xd kys stfu gtfo wtf omg ffs smh noob nub dum da
dat dis wat wut tho ppl dont cant wont youre hes shes ure aint gonna ima imma bc cuz ma ho ha
haha hahaha hehe meh uwu owo afk brb op dm irl jk ily nvm btw lil bot ult adc sup"""
SLANG_ZIPF = 5.5
RAREST_ENGLISH = 2.6
RAREST_FOREIGN = 4.2
RAREST_FALSE_FRIEND = 3.3


def _words(language: str, rarest: float) -> Iterator[tuple[str, float]]:
    for word, share in wordfreq.get_frequency_dict(language).items():
        zipf = round(math.log10(share) + 9, 1)
        if zipf >= rarest and word.replace("'", "").isalpha():
            yield word, zipf


def _write(path: Path, table: Mapping[str, object]) -> None:
    lines = "\n".join(f"{word}\t{value}" for word, value in sorted(table.items()))
    path.write_bytes(gzip.compress(lines.encode(), mtime=0))


def build() -> None:
    """Rewrite both lists in the package."""
    english = {word: zipf for word, zipf in _words("en", RAREST_ENGLISH) if word.isascii()}
    english |= {word: max(english.get(word, 0), SLANG_ZIPF) for word in SLANG.split()}
    foreign: defaultdict[str, str] = defaultdict(str)
    for language in LANGUAGES.split():
        for word, zipf in _words(language, RAREST_FALSE_FRIEND):
            is_loan = zipf < english.get(word, 0) - 1
            if not is_loan and (zipf >= RAREST_FOREIGN or word in english):
                foreign[word] += f" {language} {zipf}"
    _write(ENGLISH_FILE, english)
    _write(FOREIGN_FILE, foreign)


if __name__ == "__main__":
    build()
