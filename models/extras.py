"""Says how to install an extra that a feature needs."""

from importlib.util import find_spec

from models.errors import SimmerError

_MODULES = {
    "papers": ("torch", "transformers", "sentence_transformers", "sklearn", "onnx"),
    "web": ("streamlit",),
}


def has_extra(extra: str) -> bool:
    """Say whether an extra is installed, without importing it."""
    return all(find_spec(module) for module in _MODULES[extra])


def install_command(extra: str) -> str:
    """Return the command that installs an extra from Simmer's folder."""
    return f'pip install ".[{extra}]"'


def require_extra(extra: str, feature: str) -> None:
    """Raise the install command if an extra is missing."""
    if not has_extra(extra):
        command = install_command(extra)
        raise SimmerError(f"{feature} needs an extra: in Simmer's folder, run {command}")
