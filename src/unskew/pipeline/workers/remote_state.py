"""What a deployment keeps in the DVC remote beside the outs: its lock, resume state and the LLM's answers."""

import logging
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from dvc.config import NoRemoteError
from dvc.repo import Repo

from unskew.errors import InputError
from unskew.files import replacing
from unskew.pipeline.dvc.graph import StageSpec
from unskew.workspace import Workspace

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_UPLOADS = 60


class RemoteState:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        try:
            with Repo(str(workspace.root)) as repository:
                self._remote = repository.cloud.get_remote()
        except NoRemoteError:
            raise InputError(
                "workers exchange data and models through a DVC remote, and there is none; "
                "run `dvc remote add --default NAME URL` and commit .dvc/config"
            ) from None
        self._files = self._remote.fs
        self._sent: dict[str, int] = {}

    def holds(self, md5: str) -> bool:
        """Whether the remote has an out. `dvc gc` may have removed it."""
        return self._remote.odb.exists(md5)

    def get(self, name: str, path: Path) -> bool:
        if found := self._files.exists(self._path(name)):
            with replacing(path) as partial:
                self._files.get_file(self._path(name), str(partial))
            self._sent[name] = path.stat().st_mtime_ns
        return found

    def put(self, name: str, path: Path) -> None:
        self._files.makedirs(self._files.parent(self._path(name)), exist_ok=True)
        self._files.put_file(str(path), self._path(name))

    def read(self, name: str) -> str | None:
        """A short text that another machine may have just changed."""
        self._files.fs.invalidate_cache()
        try:
            return self._files.read_text(self._path(name), encoding="utf-8")
        except FileNotFoundError:
            return None

    def write(self, name: str, text: str) -> None:
        with TemporaryDirectory() as scratch:
            (file := Path(scratch) / "text").write_text(text, encoding="utf-8")
            self.put(name, file)

    def remove(self, name: str) -> None:
        self._files.rm_file(self._path(name))

    @contextmanager
    def carrying(self, stage: StageSpec) -> Iterator[None]:
        """Bring what an earlier try left, and upload this one's as it goes, in case its machine is lost."""
        folder, resume = self._path(f"resume/{stage.name}"), self._workspace.resume(stage.name)
        for name in map(self._files.name, self._files.find(folder)):
            self.get(f"resume/{stage.name}/{name}", resume / name)
        if stage.pool == "gpu" and not self._workspace.answers.is_file():
            self.get(f"answers-{stage.branch}.db", self._workspace.answers)
        ended = threading.Event()

        def keep_up() -> None:
            while not ended.wait(SECONDS_BETWEEN_UPLOADS):
                self._upload(stage)

        (uploader := threading.Thread(target=keep_up, daemon=True)).start()
        finished = False
        try:
            yield
            finished = True
        finally:
            ended.set()
            uploader.join()
            self._upload(stage, state=not finished)
        for path in list(self._files.find(folder)):
            self._files.rm_file(path)

    def _upload(self, stage: StageSpec, state: bool = True) -> None:
        """Each file that has changed, from a copy that the running stage does not touch."""
        workspace = self._workspace
        files = {
            f"resume/{stage.name}/{f.name}": f for f in workspace.resume(stage.name).glob("[!.]*") if state
        }
        if workspace.answers.is_file():
            files[f"answers-{stage.branch}.db"] = workspace.answers
        for name, file in files.items():
            try:
                if self._sent.get(name) != (changed := file.stat().st_mtime_ns):
                    with TemporaryDirectory(dir=workspace.cache) as scratch:
                        (_back_up if file == workspace.answers else os.link)(
                            file, copy := Path(scratch) / "copy"
                        )
                        self.put(name, copy)
                    self._sent[name] = changed
            except Exception as error:  # each kind of remote has its own; the stage can do without
                logger.warning("warning: %s could not be kept in the DVC remote: %s", name, error)

    def _path(self, name: str) -> str:
        return self._files.join(
            self._remote.path, "unskew", self._workspace.params.deploy.name, *name.split("/")
        )


def _back_up(database: Path, copy: Path) -> None:
    with closing(sqlite3.connect(database, timeout=60)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
