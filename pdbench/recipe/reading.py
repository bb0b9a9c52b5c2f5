"""Finding and reading a recipe file."""

from pathlib import Path

from pdbench.errors import InputError, unknown
from pdbench.recipe.document import MOST_BYTES, Document, parse
from pdbench.runtime import shipped
from pdbench.runtime.paths import expanded


def recipe_files() -> dict[str, Path]:
    """The shipped recipes, by name."""
    return {path.stem: path for path in sorted(shipped.RECIPES.glob("*.yaml"))}


def read(source: str | Path) -> tuple[Path, Document]:
    """A recipe file, or the shipped recipe of that name."""
    path, known = expanded(source), recipe_files()
    try:
        if not path.is_file():
            # recipes/NAME.yaml is how a checkout's docs name a shipped recipe.
            if (
                path.stem not in known
                or str(path.parent) not in (".", "recipes")
                or path.suffix not in ("", ".yaml")
            ):
                spellings = (path.parent / f"{path.stem}{ending}" for ending in (".yaml", ".yml"))
                if beside := list(filter(Path.is_file, spellings)):
                    raise InputError(f"{source}: no such file. Did you mean {beside[0]}?")
                raise InputError(f"{source}: no such file, and {unknown('recipe', path.stem, known)}")
            path = known[path.stem]
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{source}: cannot be read ({error.strerror}).") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"{source}: a recipe may have at most {MOST_BYTES:,} bytes. Is this a data file?")
    return path, parse(content, str(source))
