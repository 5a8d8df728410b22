"""The operator's settings: an optional `config.toml`, checked once at start-up."""

import difflib
import os
import tomllib
from pathlib import Path

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from analysis.drift import WindowSize
from models.errors import SimmerError

FILE_NAME = "config.toml"


def settings_folder() -> Path:
    """Return the folder of the database key, and of `config.toml` if the current one has none."""
    return Path(os.environ.get("SIMMER_CONFIG_DIR") or platformdirs.user_config_path("simmer"))


def _data_folder() -> Path:
    return Path(os.environ.get("SIMMER_DATA_DIR") or platformdirs.user_data_path("simmer"))


class Section(BaseModel):
    """A table of the settings file, where an unknown key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class ScorerSettings(Section):
    """The `[scorer]` table."""

    model: str | None = None
    workers: int | None = Field(None, ge=1, le=64)


class WindowSettings(Section):
    """The `[window]` table."""

    messages: int = Field(WindowSize().messages, ge=2, le=100)
    minutes: float = Field(WindowSize().seconds / 60, ge=1, le=360)

    @property
    def size(self) -> WindowSize:
        """Return the window as the analysis takes it."""
        return WindowSize(self.messages, self.minutes * 60)


class StorageSettings(Section):
    """The `[storage]` table."""

    folder: Path = Field(default_factory=_data_folder)
    retention_days: int = Field(30, ge=1, le=365)


class Settings(Section):
    """The whole file. Secrets come from the environment, never from here."""

    scorer: ScorerSettings = ScorerSettings()
    window: WindowSettings = WindowSettings()
    storage: StorageSettings = Field(default_factory=StorageSettings)


def _known_keys(section: type[BaseModel] = Settings, prefix: str = "") -> list[str]:
    keys = []
    for name, field in section.model_fields.items():
        keys.append(prefix + name)
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            keys += _known_keys(field.annotation, f"{prefix}{name}.")
    return keys


def _problem(error: ErrorDetails) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] != "extra_forbidden":
        return f"change `{key}` ({error['msg'].removeprefix('Value error, ')})"
    if "token" in key.lower():
        return f"remove `{key}`, and put the token in the DISCORD_TOKEN environment variable"
    if close := difflib.get_close_matches(key.lower(), _known_keys(), 1):
        return f"`{key}` is not a setting; did you mean `{close[0]}`?"
    return f"remove `{key}`, which is not one of the settings in config.example.toml"


def load_settings(path: Path | None = None) -> Settings:
    """Read the given file, or else the first `config.toml` here or in the settings folder."""
    usual = (folder / FILE_NAME for folder in (Path(), settings_folder()))
    path = path or next((candidate for candidate in usual if candidate.exists()), None)
    if path is None:
        return Settings()
    try:
        return Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise SimmerError(f"Cannot read {path} ({error.strerror}): check --config.") from error
    except UnicodeDecodeError as error:
        raise SimmerError(f"{path} is not UTF-8 text: save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise SimmerError(f"{path} is not valid TOML: mend it ({error}).") from error
    except ValidationError as error:
        problem = _problem(error.errors()[0])
        raise SimmerError(f"In {path}, {problem}{'' if problem[-1] == '?' else '.'}") from error
