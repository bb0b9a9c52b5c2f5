"""The HTML templates, and the one place where values enter them."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from pdbench.output.sheet import Sheet, name_pieces
from pdbench.runtime.messages import NOTICE, printable


def asset(name: str) -> Markup:
    """A file of this folder. Only these are trusted as markup."""
    return Markup(files(__name__).joinpath(name).read_text(encoding="utf-8"))


_ENVIRONMENT = Environment(
    loader=FunctionLoader(lambda name: str(asset(name))),
    autoescape=True,
    finalize=lambda value: value if isinstance(value, Markup) else printable(value),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["pieces"] = name_pieces


def render(template: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(template).render(notice=NOTICE, **values).lstrip()


def notebook_html(sheets: Sequence[Sheet]) -> str:
    """Tables without script or colour, so that they take the notebook's own theme."""
    return render("notebook.html", sheets=sheets)
