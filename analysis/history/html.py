"""HTML for the report and the web page. Every value is escaped, so members' text stays text."""

from base64 import b64encode
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.history.cases import moment
from analysis.history.heat import HALF_LIFE
from analysis.history.overview import Overview
from analysis.wording import counted

_TEMPLATES = Environment(
    loader=PackageLoader("analysis.history"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(
    moment=moment,
    counted=counted,
    base64=lambda data: b64encode(data).decode(),
    thousands="{:,}".format,
)
_TEMPLATES.globals.update(half_life_minutes=HALF_LIFE // 60)


def report_page(overview: Overview) -> Iterator[str]:
    """Yield the pieces of one self-contained page."""
    return _TEMPLATES.get_template("report.html").generate(overview=overview)


def part(name: str, *values: Any) -> str:
    """Render one of the macros in parts.html."""
    return str(getattr(_TEMPLATES.get_template("parts.html").module, name)(*values))
