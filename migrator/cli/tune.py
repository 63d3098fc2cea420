import sys
from collections.abc import Iterable

import click

from migrator.catalog.tuning import COMPONENTS, Tuning
from migrator.cli.delivering import Delivery, delivery_options
from migrator.cli.migrate import migrate
from migrator.cli.options import input_options, paths_argument, release_option, tuning_options
from migrator.errors import UsageError
from migrator.pipeline.running import Pipeline
from migrator.pipeline.work import plan_removal, plan_tuning
from migrator.plan.model import Plan
from migrator.project.selection import Selection


@click.command(short_help="Add the kubelet report frequency and controller concurrency.")
@paths_argument
@release_option
@click.option("--remove", is_flag=True, help="Take the tuning out again, and leave the files as they were before it.")
@tuning_options
@input_options
@delivery_options
def tune(selection: Selection, remove: bool, tuning: Tuning, delivery: Delivery) -> None:
    """Add kubelet_status_report_frequency and controller concurrency variables so that they take effect.

    PATH is a hosts file, an inventory folder, or a repository to search. Without --write or --commit, this prints a
    diff and changes nothing.

    \b
    Examples:
      kubespray-migrator tune inventory/prod
      kubespray-migrator tune inventory/prod --cronjobs 3000 --commit
      kubespray-migrator tune . --concurrent deployment=20 --api-qps 100 --api-burst 150 --check
      kubespray-migrator tune inventory/prod --remove --component kubelet --commit
    """
    selection = selection._replace(kube_version=tuning.kube_version)
    plan = plan_removal if remove else plan_tuning

    def plans_of(pipeline: Pipeline) -> Iterable[Plan]:
        return pipeline.plans(lambda estate: plan(estate, tuning))

    if not remove:
        sys.exit(migrate(selection, delivery, plans_of))
    if options := [option for component in COMPONENTS.values() for option in tuning.options_for(component)]:
        raise UsageError(f"--remove sets no value, so it cannot go with {options[0]}; --component narrows it")
    sys.exit(migrate(selection, delivery, plans_of, if_idle="Nothing to remove."))
