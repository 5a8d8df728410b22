"""The operator's settings: an optional `config.toml`, checked once at start-up."""

import difflib
import os
import tomllib
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Self

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from analysis.drift import WindowSize
from analysis.files.opening import fault, open_file, text_lines
from analysis.files.tables import column_name, quoted
from models.engines.choices import (
    ANGER_HYPOTHESES,
    BUILT_IN,
    NLI_MODELS,
    PLACEHOLDER,
    SHORT_NAMES,
    TEMPLATES,
)
from models.errors import SimmerError

FILE_NAME = "config.toml"
MOST_LINES = 1000


def settings_folder() -> Path:
    """Return the folder of the database key, and of `config.toml` if the current one has none."""
    return Path(os.environ.get("SIMMER_CONFIG_DIR") or platformdirs.user_config_path("simmer"))


def _data_folder() -> Path:
    return Path(os.environ.get("SIMMER_DATA_DIR") or platformdirs.user_data_path("simmer"))


def _path(value: object, info: ValidationInfo) -> Path:
    """Take a relative path from the file's folder, so that it means the same from anywhere."""
    if not isinstance(value, str | Path) or not str(value).strip():
        raise ValueError("write a name or a path, in quotes")
    if not str(value).isprintable():
        raise ValueError("put a path that holds backslashes in single quotes")
    return Path(info.context or "", os.path.expanduser(str(value).strip()))  # noqa: PTH111 (never raises)


def _source(name: str, info: ValidationInfo) -> str:
    """Return the path of a folder beside the file, and any other name as it is."""
    short = name == BUILT_IN or any(name in names for names in SHORT_NAMES.values())
    path = _path(name, info)
    return str(path) if not short and os.path.exists(path) else name  # noqa: PTH110 (never raises)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Source = Annotated[Words, AfterValidator(_source)]
Sentences = Annotated[tuple[Words, ...], BeforeValidator(_listed), Field(min_length=1)]


class Section(BaseModel):
    """A table of the settings file, where an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _spelt_alike(cls, table: Any) -> Any:
        return _normalised(table)

    @field_validator("*", mode="before")
    @classmethod
    def _no_truth_as_number(cls, value: object, info: ValidationInfo) -> object:
        wanted = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and wanted is not bool:
            raise ValueError("it is not a switch; see config.example.toml")
        return value


def _normalised(table: Any) -> Any:
    """Let a key have any letter case, and hyphens or spaces for its underscores."""
    if not isinstance(table, dict):
        return table
    names = [column_name(key) for key in table]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"`{twice[0]}` is given twice; remove one")
    return dict(zip(names, table.values(), strict=True))


class ScorerSettings(Section):
    """The `[scorer]` table."""

    model: Source | None = None
    workers: int | None = Field(default=None, ge=1, le=64)


class EngineSettings(Section):
    """The `[engines]` table."""

    vad: Source = BUILT_IN
    emotion: Source = BUILT_IN
    sentiment: Source = BUILT_IN
    anger: Source = BUILT_IN


class NliSettings(Section):
    """The `[nli]` table."""

    models: Annotated[tuple[Source, ...], BeforeValidator(_listed)] = Field(
        default=NLI_MODELS, min_length=1
    )
    templates: Sentences = TEMPLATES
    hypotheses: Annotated[dict[str, Sentences], BeforeValidator(_normalised)] = {
        "anger": ANGER_HYPOTHESES
    }

    @field_validator("templates")
    @classmethod
    def _name_the_emotion(cls, templates: tuple[str, ...]) -> tuple[str, ...]:
        if not all(PLACEHOLDER in template for template in templates):
            raise ValueError(f"put {PLACEHOLDER} in each template")
        return templates

    def about(self, emotion: str) -> tuple[str, ...]:
        """Return an emotion's own hypotheses, or else the templates filled in with it."""
        own = {"anger": ANGER_HYPOTHESES, **self.hypotheses}.get(column_name(emotion))
        return own or tuple(template.replace(PLACEHOLDER, emotion) for template in self.templates)


class WindowSettings(Section):
    """The `[window]` table."""

    messages: int = Field(default=WindowSize().messages, ge=2, le=100)
    minutes: float = Field(default=WindowSize().seconds / 60, ge=1, le=360)

    @property
    def size(self) -> WindowSize:
        """Return the window as the analysis takes it."""
        return WindowSize(self.messages, self.minutes * 60)


class StorageSettings(Section):
    """The `[storage]` table."""

    folder: Annotated[Path, BeforeValidator(_path)] = Field(default_factory=_data_folder)
    retention_days: int = Field(default=30, ge=1, le=365)


class ShardSettings(Section):
    """The `[shards]` table. Without it, one process runs as many as Discord advises."""

    count: int | None = Field(default=None, ge=1, le=4096)
    ids: list[Annotated[int, Field(strict=True, ge=0)]] | None = Field(default=None, min_length=1)

    @model_validator(mode="after")
    def _within_count(self) -> Self:
        if self.ids and self.count is None:
            raise ValueError("add `count`, the number of shards in all processes together")
        if self.ids and (max(self.ids) >= (self.count or 0) or len({*self.ids}) < len(self.ids)):
            raise ValueError("give each of `ids` once, from 0 to one less than `count`")
        return self


class Settings(Section):
    """The whole file. Secrets come from the environment, never from here."""

    scorer: ScorerSettings = ScorerSettings()
    engines: EngineSettings = EngineSettings()
    nli: NliSettings = NliSettings()
    window: WindowSettings = WindowSettings()
    storage: StorageSettings = Field(default_factory=StorageSettings)
    shards: ShardSettings = ShardSettings()


def _known_keys(section: type[BaseModel] = Settings, prefix: str = "") -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append(prefix + name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            keys += _known_keys(field.annotation, f"{prefix}{name}.")
    return keys


def _meant(key: str) -> str | None:
    """Guess the setting that a misspelt or misplaced key stands for."""
    known, last = _known_keys(), key.rpartition(".")[2]
    by_last = {name.rpartition(".")[2]: name for name in known}
    alike = [by_last[name] for name in difflib.get_close_matches(last, by_last, 1, 0.7)]
    return next(iter(alike or difflib.get_close_matches(key, known, 1, 0.75)), None)


def _problem(keys: list[str], error: ErrorDetails) -> str:
    key = ".".join(keys)
    if error["type"] in ("model_type", "dict_type"):
        return f"`{key}` is a table; write [{key}] on a line, and its settings below."
    if error["type"].endswith("too_short"):
        return f"`{key}` has an empty value; fill it in, or remove it."
    if error["type"] != "extra_forbidden":
        reason = error["msg"].removeprefix("Value error, ").replace("Input should", "it should")
        if isinstance(error["input"], dict):
            return f"in {f'`{key}`' if key else 'the file'}, {reason}."
        return f"`{key}` cannot be {quoted(error['input'])}: {reason}."
    if "token" in key or (isinstance(error["input"], dict) and "token" in error["input"]):
        return f"remove `{key}`, and put the token in the DISCORD_TOKEN environment variable."
    if meant := _meant(key):
        table, _, name = meant.rpartition(".")
        suggestion = f"`{name}` under [{table}]" if table else f"[{name}]"
        return f"`{key}` is not a setting; did you mean {suggestion}?"
    return f"remove `{key}`, which is not one of the settings in config.example.toml."


def _holds(table: Any, keys: list[str]) -> bool:
    return not keys or (
        isinstance(table, dict)
        and any(column_name(k) == keys[0] and _holds(v, keys[1:]) for k, v in table.items())
    )


def _line_of(keys: list[str], lines: list[str]) -> int:
    """Find where a key starts, which tomllib does not say: after the last whole part without it."""
    start = 1
    for count in range(1, len(lines)):
        with suppress(tomllib.TOMLDecodeError):
            if _holds(tomllib.loads("\n".join(lines[:count])), keys):
                break
            start = count + 1
    return start


def find_settings(path: Path | None = None) -> Path | None:
    """Return the given file, or else the first `config.toml` here or in the settings folder."""
    usual = (folder / FILE_NAME for folder in (Path(), settings_folder()))
    return path or next((candidate for candidate in usual if candidate.exists()), None)


def load_settings(path: Path | None = None) -> Settings:
    """Read the settings file, if there is one."""
    path = find_settings(path)
    if path is None:
        return Settings()
    with open_file(path) as file:
        lines = [
            line.rstrip("\r\n") for line in islice(text_lines(file, str(path)), MOST_LINES + 1)
        ]
    if len(lines) > MOST_LINES:
        raise SimmerError(f"{path} is longer than {MOST_LINES:,} lines: check --config.")
    try:
        table = tomllib.loads("\n".join([*lines, ""]))
        return Settings.model_validate(table, context=path.absolute().parent)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SimmerError(
            f"{path} is not valid TOML: {error}. Write `name = value`, with words in straight "
            "quotes and Windows paths in single ones, as in config.example.toml."
        ) from error
    except ValidationError as error:
        first = error.errors()[0]
        keys = [key for key in first["loc"] if isinstance(key, str)]
        # Pydantic's own error quotes the values, which may hold a token.
        raise fault(str(path), _line_of(keys, lines), _problem(keys, first)) from None
