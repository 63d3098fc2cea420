"""A tag that is written in a file."""

import os
from collections.abc import Hashable

from migrator.pins.holder import Holder, Position, Stuck, Tag
from migrator.plan.findings import quoted
from migrator.project.config import FILE_NAME, ConfiguredPin
from migrator.project.mentions import forms
from migrator.project.mentions.mention import Mention, Obstacle


class WrittenTag(Holder):
    def __init__(self, mention: Mention) -> None:
        self._mention, place = mention, mention.place
        self.kind, self.file, self.where = mention.kind, place.source.path, (place.source.path, place.line)
        self.is_unseen = mention.is_unseen
        self.name = mention.origin.replace("the", "The", 1) + (
            "" if self.is_unseen else f" ({quoted(mention.version)})"
        )
        self.now = Position(mention.version, {place: place.text})
        self.numbers = mention.numbers
        self.is_decisive = mention.kind == forms.REQUIREMENTS
        self.is_remark = mention.is_remark

    @property
    def key(self) -> Hashable:
        return self.file, self._mention.place.start

    def at(self, tag: Tag, last: Position) -> Position:
        mention = self._mention
        if tag.is_reached_by(self.numbers):
            return last
        if mention.obstacle:
            raise Stuck(mention.obstacle.value)
        if not tag.is_known:
            raise Stuck(f"we have not seen that tag. If it exists, give --to {tag}")
        version = self._spelt(tag)
        prefix = mention.version.removesuffix(mention.place.text)  # it stands where the variable is used
        return Position(version, {mention.place: version.removeprefix(prefix)})

    def _spelt(self, tag: Tag) -> str:
        version = self._mention.version
        if "." not in version:
            if not tag.commit:
                raise Stuck(f"it names a commit, and we do not know that of {tag}")
            return tag.commit
        if version.startswith("release-") and (self._mention.needs_branch or version != self._mention.place.text):
            return f"release-{tag.release}"
        return str(tag).removeprefix("v") if version[0].isdigit() else str(tag)

    def by_hand(self, tag: Tag) -> str:
        obstacle = self._mention.obstacle
        if obstacle is Obstacle.DIGEST:
            look_up = f"docker buildx imagetools inspect quay.io/kubespray/kubespray:{tag}"
            return f"Write {tag} there, with the digest that `{look_up}` gives."
        if obstacle is Obstacle.FORK:
            return (
                f"Bring it up to Kubespray {tag}, and write that there. If it has Kubespray's tags, list this place"
                f" under `pins` in {FILE_NAME}, and it will be moved."
            )
        if obstacle is Obstacle.PROSE:
            return f"If it tells how to run Kubespray, write {tag} there, or list it under `pins` in {FILE_NAME}."
        if obstacle is Obstacle.SET_ELSEWHERE:
            return f"Give it {tag} where it is set. If that is a file here, list it under `pins` in {FILE_NAME}."
        if obstacle is Obstacle.NOT_YAML:
            return f"Mend the file and write {tag} there. If it is a template, list it under `pins` in {FILE_NAME}."
        if obstacle is Obstacle.SHARED_VARIABLE:
            return f"Give Kubespray a variable of its own, such as `KUBESPRAY_VERSION`, and set that to {tag}."
        if obstacle is Obstacle.ARCHIVE:
            return f"Write {tag} there, and `kubespray-{str(tag).removeprefix('v')}` for the folder."
        return f"Write {tag} there."


class LostPin(Holder):
    """One that the configuration names, and its file does not have."""

    kind, now, is_decisive = forms.CONFIGURED, Position(""), False

    def __init__(self, pin: ConfiguredPin) -> None:
        self.file, self.where, self.name = pin.file, pin.stated_at, "This pin"

    @property
    def key(self) -> Hashable:
        return self.where

    def at(self, tag: Tag, last: Position) -> Position:
        raise Stuck(f"its pattern matches nothing in {quoted(os.path.basename(self.file))}")

    def by_hand(self, tag: Tag) -> str:
        return f"Mend the pattern, or write {tag} where the pin stands now."
