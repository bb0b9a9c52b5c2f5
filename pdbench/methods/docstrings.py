"""Reading an estimator's numpydoc docstring, and completing it with the parameters that it inherits."""

import inspect
import re
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import TypeVar

Class = TypeVar("Class", bound=type)

_HEADING = re.compile(r"^([A-Z][A-Za-z ]+)\n-{3,}\n", re.MULTILINE)
_PARAMETER = re.compile(r"^(\w+) ?:(.*)\n((?: .*\n|\n)*)", re.MULTILINE)


@dataclass(frozen=True)
class ParameterDoc:
    type: str
    text: str

    @property
    def first_sentence(self) -> str:
        paragraph = " ".join(self.text.partition("\n\n")[0].split())
        # A full stop that is not that of "e.g." or "i.e.", or the start of a list.
        sentence = re.split(r"(?<!\.\w\.)(?<=\.) |: - ", paragraph)[0]
        return sentence.replace("``", "`").removesuffix(":")


def introduction(cls: type) -> str:
    """The class's docstring up to its first section."""
    return _sections(cls)[""]


def parameter_docs(cls: type) -> dict[str, ParameterDoc]:
    """What the class says of each parameter, or else the nearest base class that documents it."""
    docs = {}
    for base in reversed(cls.__mro__):
        section = dedent(_sections(base).get("Parameters", "")) + "\n"
        for name, type_, text in _PARAMETER.findall(section):
            type_ = re.sub(r",? default=.*", "", " ".join(type_.split()))
            docs[name] = ParameterDoc(type_, dedent(text).strip())
    return docs


def inherit_parameter_docs(cls: Class) -> Class:
    """List all of the class's parameters in its docstring, each with the default that it has in this class."""
    docs, lines = parameter_docs(cls), []
    for name, parameter in inspect.signature(cls).parameters.items():
        if name in docs:
            default = "" if parameter.default is parameter.empty else f", default={parameter.default!r}"
            lines += [f"{name} : {docs[name].type}{default}", indent(docs[name].text, "    ")]
    if lines:
        sections = {"": "", "Parameters": ""} | _sections(cls) | {"Parameters": "\n".join(lines)}
        cls.__doc__ = "\n\n".join(
            f"{heading}\n{'-' * len(heading)}\n{text}" if heading else text
            for heading, text in sections.items()
        )
    return cls


def _sections(cls: type) -> dict[str, str]:
    """The text under each heading. The introduction has the heading ""."""
    pieces = ["", *_HEADING.split(inspect.cleandoc(cls.__doc__ or ""))]
    return {heading: text.strip("\n") for heading, text in zip(pieces[::2], pieces[1::2], strict=True)}
