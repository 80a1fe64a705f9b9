"""What a template file declares."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from storelens.answers.reading import Reading
from storelens.metrics.query import Query
from storelens.text.errors import UserError, first_fault
from storelens.text.locale import Locale
from storelens.values import Frozen
from storelens.workspace.templates import template_files
from storelens.workspace.workspace import Workspace

# One wording, or one for each language.
Text = str | dict[Literal["zh", "en"], str]
Yardstick = Literal["past", "sisters", "range"]


class Check(Frozen):
    figure: str
    against: tuple[Yardstick, ...] = ("past", "sisters", "range")
    # Its part of the health score; a template without weights has no score.
    weight: float = Field(0, ge=0)
    # How a shortfall is weighed against the others: as points of revenue, or as the same fraction of it.
    worth: Literal["points", "fraction"] | None = None
    advice: Text = ""


class TemplateSection(Frozen):
    """A section is a question about the same stores."""

    title: Text
    metrics: tuple[str, ...] = ("revenue",)
    by: tuple[str, ...] = ()
    share: bool = False
    # Looks back this many months instead of at the period asked.
    months: int | None = Field(None, ge=1, le=60)
    analysis: Literal["figures", "odd_days", "stock_health", "members", "heat_map", "abc", "basket"] = "figures"


class Template(Frozen):
    title: Text
    words: tuple[str, ...] = ()
    absorbs: tuple[str, ...] = ()
    period: str = "last_30_days"
    metrics: tuple[str, ...] = Field(("revenue",), min_length=1)
    # The first, less each of the others in turn.
    waterfall: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    sections: tuple[TemplateSection, ...] = ()

    @property
    def is_scored(self) -> bool:
        return any(check.weight for check in self.checks)

    @property
    def figures(self) -> set[str]:
        in_sections = (name for part in self.sections for name in part.metrics)
        return {*self.metrics, *self.waterfall, *(check.figure for check in self.checks), *in_sections}


def said(text: Text, locale: Locale) -> str:
    return text if isinstance(text, str) else text.get(locale.language) or next(iter(text.values()), "")


def read_template(path: Path) -> Template:
    try:
        return Template.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        raise UserError("templates.broken", file=path.name, reason=first_fault(error)) from error
    except (OSError, ValueError) as error:
        raise UserError("templates.broken", file=path.name, reason=error) from error


def load_template(workspace: Workspace, name: str) -> Template:
    if not (path := template_files(workspace).get(name)):
        raise UserError("templates.gone", name=name)
    return read_template(path)


def template_reading(name: str, template: Template, query: Query) -> Reading:
    asked = Query(metrics=template.metrics, period=query.period, filters=query.filters)
    return Reading(intent="query", topic="template", options={"template": name}, query=asked)
