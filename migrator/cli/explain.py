import difflib
import re
import sys

import click

from migrator.cli import console, output
from migrator.cli.options import input_options, open_pipeline, path_argument, release_option
from migrator.cli.verbosity import is_verbose
from migrator.effective.site import Site
from migrator.errors import UsageError
from migrator.explain.explanation import Explanation, explain_variable
from migrator.explain.output import explanation_json, explanation_text
from migrator.project.selection import Selection


@click.command(short_help="Show a variable's value on each host, and why that definition wins.")
@click.argument("variable")
@path_argument
@release_option
@click.option("--host", metavar="HOST", help="Only this host, by its name in the inventory.")
@input_options
@click.option("--format", type=click.Choice(["text", "json"]), default="text", help="What to print. [default: text]")
def explain(selection: Selection, variable: str, host: str | None, format: str) -> None:
    """Show the value of VARIABLE for each set of hosts, the definition that wins, those that lose, and why.

    It also says which Kubespray releases read the variable. PATH is a hosts file, an inventory folder, or a repository
    to search. Nothing in the inventory is run, and secrets are masked.

    \b
    Examples:
      kubespray-migrator explain kubelet_config_extra_args inventory/prod
      kubespray-migrator explain kubelet_status_report_frequency inventory/prod --host gpu-1
      kubespray-migrator explain kube_version . --release 2.28 --format json
    """
    if not re.fullmatch(r"[\w-]+", variable):
        raise UsageError(f"{variable!r} is not the name of a top-level variable: write `explain VARIABLE [PATH]`")
    pipeline = open_pipeline(selection)
    sites, failures = pipeline.sites(), pipeline.failures
    chosen = [site for site in sites if host is None or host in site.cluster.graph.hosts]
    if host is not None and not chosen and not failures:
        close = difflib.get_close_matches(host, {name for site in sites for name in site.cluster.graph.hosts})
        hint = f": did you mean {', '.join(close)}?" if close else ": without --host, every host is listed"
        raise UsageError(f"the inventory has no host {host!r}{hint}")

    def explained(site: Site) -> Explanation:
        explanation = explain_variable(variable, site, host)
        explanation.unchecked.update(pipeline.unloaded.that_may_set(variable, site))
        return explanation

    explanations = list(pipeline.each(chosen, "Explaining", explained))
    if format == "json":
        console.emit(explanation_json(variable, explanations, output.errors(failures)))
    else:
        console.show(explanation_text(variable, explanations, is_verbose()))
    sys.exit(output.exit_code(failures, False))
