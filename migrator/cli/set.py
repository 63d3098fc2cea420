import click

from migrator.cli.delivering import Delivery, delivery_options
from migrator.cli.options import input_options, release_option
from migrator.cli.setting import carry_out, scope_options
from migrator.errors import UsageError
from migrator.project.selection import Selection
from migrator.setting.request import parse_assignment
from migrator.setting.scope import Scope


@click.command(short_help="Give a variable or an entry a value, so that it takes effect.")
@click.argument("words", nargs=-1, metavar="NAME=VALUE... [PATH]...", type=click.Path())
@scope_options
@release_option
@input_options
@delivery_options
def set(words: tuple[str, ...], scope: Scope, selection: Selection, delivery: Delivery) -> None:
    """Give every host of the cluster a value, edit what would hide it, and change no other.

    NAME is variable, variable.key or variable["key.with.dots"], and VALUE is YAML. An argument with = is an
    assignment, and any other is a path. The result goes through `check` first. Without --write or --commit, this
    prints a diff and changes nothing.

    \b
    Examples:
      kubespray-migrator set kubelet_max_pods=200 inventory/ --commit
      kubespray-migrator set kubelet_config_extra_args.registryPullQPS=20 inventory/prod --group gpu
      kubespray-migrator set 'node_labels["example.org/rack"]=r12' inventory/prod --host node7
      kubespray-migrator set 'upstream_dns_servers=[10.0.0.2, 10.0.0.3]' .
    """
    assignments = [parse_assignment(word) for word in words if "=" in word]
    paths = tuple(word for word in words if "=" not in word)
    if not assignments:
        raise UsageError("give at least one NAME=VALUE, as in kubelet_max_pods=200")
    selection = selection._replace(paths=paths)
    carry_out(assignments, scope, selection, delivery)
