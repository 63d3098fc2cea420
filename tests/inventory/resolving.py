"""Our resolver, asked the same questions as tests.support.ansible."""

import os

from migrator.catalog.playbook import Kubespray
from migrator.catalog.release import Release
from migrator.effective.estate import Estate
from migrator.effective.site import Site
from migrator.effective.target import Target
from migrator.inventory.cluster import Cluster
from migrator.inventory.reader import Reader
from migrator.inventory.settings import AnsibleSettings
from migrator.inventory.sources import Sources
from migrator.inventory.tree import Tree
from migrator.inventory.vault import PasswordFile
from migrator.values import MISSING, Encrypted, UnsafeText


class RealHostsOnly(Kubespray):
    def stand_ins(self, sources, hosts, groups, names):
        return {}


def read_estate(sources, release="2.31", extra_vars=(), merge=False, password_file=None):
    paths = (tuple(map(os.path.abspath, paths)) for paths in (sources, extra_vars))
    playbook = RealHostsOnly(Release(int(release.split(".")[1])))
    sources = Sources(*paths, AnsibleSettings(merge_hashes=merge))
    cluster = Cluster(sources, playbook, Tree(), Reader([PasswordFile(password_file)] if password_file else []))
    return Estate([Site(Target(".", ".", sources), playbook.release, cluster)])


def host_vars(*arguments, **options):
    estate = read_estate(*arguments, **options)
    found = {host: {} for host in estate.clusters[0].graph.hosts}
    for name in estate.names:
        for cohort in estate.cohorts([name]):
            for host in cohort.hosts if cohort.value(name) is not MISSING else ():
                found[host][name] = _plain(cohort.value(name))
    return found


def host_groups(*arguments, **options):
    profiles = read_estate(*arguments, **options).clusters[0].profiles
    return {host: set(profile.groups) for profile in profiles for host in profile.hosts}


def _plain(value):
    if isinstance(value, Encrypted):
        return {"__ansible_vault": value.ciphertext}
    if isinstance(value, dict):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, UnsafeText) else value
