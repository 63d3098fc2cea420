"""`--verbose`, which every command takes, before or after its name."""

import click

_KEY = "migrator.verbose"


def _remember(context: click.Context, _parameter: click.Parameter, is_given: bool) -> None:
    if is_given:
        context.meta[_KEY] = True


verbose_option = click.option(
    "--verbose", "-v", is_flag=True, expose_value=False, callback=_remember, help="Print everything, not a summary."
)


def is_verbose() -> bool:
    return _KEY in click.get_current_context().meta
