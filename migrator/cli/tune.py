import sys
from dataclasses import replace

import click

from migrator.catalog.tuning import Tuning
from migrator.cli.delivering import Delivery, delivery_options
from migrator.cli.migrate import migrate
from migrator.cli.options import input_options, paths_argument, release_option, tuning_options
from migrator.pipeline.work import plan_tuning
from migrator.project.selection import Selection


@click.command(short_help="Add the kubelet report frequency and controller concurrency.")
@paths_argument
@release_option
@tuning_options
@input_options
@delivery_options
def tune(selection: Selection, tuning: Tuning, delivery: Delivery) -> None:
    """Add kubelet_status_report_frequency and controller concurrency variables so that they take effect.

    PATH is a hosts file, an inventory folder, or a repository to search. Without --write or --commit, this prints a
    diff and changes nothing.

    \b
    Examples:
      kubespray-migrator tune inventory/prod
      kubespray-migrator tune inventory/prod --cronjobs 3000 --commit
      kubespray-migrator tune . --concurrent deployment=20 --api-qps 100 --api-burst 150 --check
    """
    selection = replace(selection, kube_version=tuning.kube_version)
    sys.exit(migrate(selection, delivery, lambda estate: plan_tuning(estate, tuning)))
