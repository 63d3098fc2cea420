"""Where a repository's files name a version of Kubespray: scripts, CI files, requirements and documents."""

from migrator.project.mentions.finder import MentionFinder

__all__ = ["MentionFinder"]
