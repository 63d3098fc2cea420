"""Where an edit changes what a component does. A value written at the default that it had anyway does not."""

from typing import Any

from migrator.catalog import kubernetes
from migrator.catalog.kubernetes import KUBELET, REPORT_FREQUENCY, Component, Setting
from migrator.effective.cohort import Cohort
from migrator.effective.comparison import Pair, pairs, suspects
from migrator.effective.components import is_meant_for, names_for, received, update_frequency
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.inventory.expansion import is_known
from migrator.values import MISSING, same


def affected_hosts(before: Estate, after: Estate, component: Component) -> dict[Site, list[str]]:
    edited = suspects(before, after)
    settings = [item for item in kubernetes.settings() if item.component is component]
    settings = [item for item in settings if not edited.isdisjoint(names_for(item))]
    found: dict[Site, list[str]] = {}
    inventories = {site.target.sources.inventories: site for site in after.without_repeats().sites}
    for pair in pairs(before, after, [name for item in settings for name in names_for(item)]) if settings else ():
        is_member = not pair.new.site.target.is_bystander
        if is_member and any(is_meant_for(item, pair.new) and _differs(item, pair) for item in settings):
            site = pair.new.site
            site = inventories[site.target.sources.inventories] if site.is_repeat else site
            found.setdefault(site, []).extend(host for _, host in pair.hosts)
    return {site: list(dict.fromkeys(hosts)) for site, hosts in found.items()}


def _differs(setting: Setting, pair: Pair) -> bool:
    old, new = _in_force(setting, pair.old), _in_force(setting, pair.new)
    for earlier, later in zip(old, new, strict=True):
        if not (is_known(earlier) and is_known(later)):
            return not all(same(pair.old.value(name), pair.new.value(name)) for name in names_for(setting))
        if setting.number(earlier) != setting.number(later):
            return True
    return False


def _in_force(setting: Setting, cohort: Cohort) -> list[Any]:
    value = received(setting, cohort).value
    if setting.component is not KUBELET:
        return [setting.default if value is MISSING else value]
    update = update_frequency(cohort).value
    is_unset = value is MISSING or (is_known(value) and REPORT_FREQUENCY.number(value) == 0)
    return [update if is_unset else value, update]
