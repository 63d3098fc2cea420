import difflib
import json

import click

from migrator.catalog.release import all_rules, general_findings
from migrator.cli import console
from migrator.cli.verbosity import is_verbose, verbose_option
from migrator.errors import UsageError
from migrator.reports import rule_reference
from migrator.reports.json_report import SCHEMA


def _complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in (*all_rules(), *general_findings()) if name.startswith(start)]


@click.command(short_help="List the upgrade rules, or show one.")
@click.argument("name", metavar="[ID]", required=False, shell_complete=_complete)
@click.option(
    "--format", type=click.Choice(["text", "json", "markdown"]), default="text", help="What to print. [default: text]"
)
@verbose_option
def rules(name: str | None, format: str) -> None:
    """List the upgrade rules and findings, or show one with its example.

    \b
    Examples:
      kubespray-migrator rules
      kubespray-migrator rules version-prefix-dropped
      kubespray-migrator rules --format json
    """
    known, findings = all_rules(), general_findings()
    if name and name not in known and name not in findings:
        close = difflib.get_close_matches(name, [*known, *findings], 3)
        raise UsageError(f"there is no rule {name!r}" + (f"; did you mean {' or '.join(close)}?" if close else ""))
    if format == "json":
        data = {
            "schema": SCHEMA,
            "rules": [rule_reference.rule_data(rule) for rule in known.values() if name in (None, rule.id)],
            "findings": [{"id": key, "note": note} for key, note in findings.items() if name in (None, key)],
        }
        console.emit(json.dumps(data, indent=2) + "\n")
    elif not name and format == "text" and is_verbose():
        texts = [rule_reference.rule_text(rule).rstrip("\n") for rule in known.values()]
        console.emit("\n\n".join([*texts, *(f"{key}: {note}" for key, note in findings.items())]) + "\n")
    elif not name:
        console.emit(rule_reference.rule_list() if format == "text" else rule_reference.reference())
    elif name in findings:
        console.emit(f"{name}: {findings[name]}\n")
    else:
        show = rule_reference.rule_text if format == "text" else rule_reference.rule_markdown
        console.emit(show(known[name]).rstrip("\n") + "\n")
