import click

from migrator.cli.delivering import Delivery, delivery_options
from migrator.cli.options import input_options, paths_argument, release_option
from migrator.cli.setting import carry_out, scope_options
from migrator.project.selection import Selection
from migrator.setting.request import Assignment, parse_name
from migrator.setting.scope import Scope


@click.command(short_help="Take a variable or an entry away, and show the default that applies.")
@click.argument("name")
@paths_argument
@scope_options
@release_option
@input_options
@delivery_options
def unset(name: str, scope: Scope, selection: Selection, delivery: Delivery) -> None:
    """Leave the cluster's hosts without a variable or an entry, and change no other value.

    NAME is variable, variable.key or variable["key.with.dots"]. If a wider definition would show through, nothing is
    edited. Without --write or --commit, this prints a diff and changes nothing.

    \b
    Examples:
      kubespray-migrator unset kubelet_max_pods inventory/ --commit
      kubespray-migrator unset kubelet_config_extra_args.registryPullQPS inventory/prod --group gpu
    """
    carry_out([Assignment(parse_name(name))], scope, selection, delivery)
