"""Where a run that writes keeps its lock and its journal."""

import os

from migrator.paths import folder_of, git_folder_of, repository_of


def workplace(path: str) -> str:
    """The folder that is locked while this inventory is written: its repository, or else its own."""
    return repository_of(folder_of(path)) or folder_of(path)


def journal_of(folder: str) -> str:
    """Inside .git where there is one, so that hooks and `git add` never see it."""
    git = git_folder_of(folder)
    if os.path.isdir(git):
        return os.path.join(git, "kubespray-migrator-journal")
    return os.path.join(folder, ".kubespray-migrator-journal")
