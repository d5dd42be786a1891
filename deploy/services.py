"""Starts or stops PostgreSQL, an S3 store, MLflow and Prefect on localhost. Usage: services.py up|down.

PostgreSQL and SeaweedFS come from conda-forge, through micromamba. Data and keys stay in the folder between
starts, and its file `env` holds the variables that clients need.
"""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from unskew.pipeline.environment import configure, path_with_this_python

HOST, BUCKET = "127.0.0.1", "unskew"
PROGRAMS = Path(__file__).resolve().parents[1] / ".services" / "programs"
PORTS = {
    "postgres": 5432,
    "mlflow": 5000,
    "prefect": 4200,
    "s3": 8333,
    "volume": 8080,
    "filer": 8888,
    "master": 9333,
}
START_SECONDS = 600


class Services:
    def __init__(self, folder: Path, offset: int) -> None:
        self.folder, self.ports = folder.resolve(), {name: port + offset for name, port in PORTS.items()}
        self.started: dict[str, subprocess.Popen[bytes]] = {}

    def up(self) -> None:
        if running(self.folder):
            raise SystemExit(f"error: the services in {self.folder} are running already")
        for name, port in self.ports.items():
            if _listens(port):
                raise SystemExit(
                    f"error: port {port}, for {name}, is taken; choose others with --port-offset"
                )
        if not (PROGRAMS / "bin" / "weed").is_file():
            if not shutil.which("micromamba"):
                raise SystemExit(
                    "error: micromamba is not installed, and PostgreSQL and SeaweedFS come through it"
                )
            options = ["--yes", "--quiet", "--prefix", str(PROGRAMS), "--channel", "conda-forge"]
            subprocess.run(["micromamba", "create", *options, "postgresql", "seaweedfs"], check=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (file := self.folder / "secret").is_file():
            _write_private(file, secrets.token_hex(16))
        secret, ports = file.read_text(), self.ports
        variables = {
            "PREFECT_API_URL": f"http://{HOST}:{ports['prefect']}/api",
            "MLFLOW_TRACKING_URI": f"http://{HOST}:{ports['mlflow']}",
            "AWS_ENDPOINT_URL": f"http://{HOST}:{ports['s3']}",
            "AWS_ACCESS_KEY_ID": BUCKET,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        os.environ |= variables | {"PATH": path_with_this_python()}
        try:
            self._postgres(secret)
            self._s3(secret)
            self._servers(f"unskew:{secret}@{HOST}:{ports['postgres']}")
        except BaseException:
            down(self.folder)
            raise
        _write_private(self.folder / "env", "".join(f"export {k}={v}\n" for k, v in variables.items()))
        print(f"MLflow: {variables['MLFLOW_TRACKING_URI']}\nPrefect: http://{HOST}:{ports['prefect']}")
        print(f"To use them: source {self.folder / 'env'}")

    def _postgres(self, secret: str) -> None:
        import psycopg2

        # It refuses to run as root.
        user, data = "nobody" if os.geteuid() == 0 else None, self.folder / "postgres"
        if not (data / "PG_VERSION").is_file():
            data.mkdir(exist_ok=True)
            _write_private(password := self.folder / "password", secret)
            for path in (data, password):
                shutil.chown(path, user or os.geteuid())
            options = ["--username=unskew", f"--pwfile={password}", "--auth=scram-sha-256", "--encoding=UTF8"]
            initdb = [str(PROGRAMS / "bin" / "initdb"), *options, str(data)]
            subprocess.run(initdb, check=True, user=user, cwd=data, stdout=subprocess.DEVNULL)
            password.unlink()
        options = ["-D", str(data), "-h", HOST, "-p", str(self.ports["postgres"]), "-k", ""]
        self._start("postgres", [str(PROGRAMS / "bin" / "postgres"), *options], user=user)
        self._wait("postgres")
        ready = [
            str(PROGRAMS / "bin" / "pg_isready"),
            "--quiet",
            "-h",
            HOST,
            "-p",
            str(self.ports["postgres"]),
        ]
        while subprocess.run(ready).returncode == 1:  # it is still recovering
            time.sleep(0.2)
        address = {"host": HOST, "port": self.ports["postgres"], "user": "unskew", "password": secret}
        with closing(psycopg2.connect(dbname="postgres", **address)) as connection:
            connection.autocommit = True
            for name in ("mlflow", "prefect"):
                with suppress(psycopg2.errors.DuplicateDatabase):
                    connection.cursor().execute(f"CREATE DATABASE {name}")

    def _s3(self, secret: str) -> None:
        import boto3

        (data := self.folder / "s3").mkdir(exist_ok=True)
        identity = {
            "name": BUCKET,
            "credentials": [{"accessKey": BUCKET, "secretKey": secret}],
            "actions": ["Admin"],
        }
        _write_private(keys := self.folder / "s3.json", json.dumps({"identities": [identity]}))
        ports = [f"-{name}.port={self.ports[name]}" for name in ("s3", "volume", "filer", "master")]
        options = [f"-ip={HOST}", f"-ip.bind={HOST}", "-master.telemetry=false", "-s3.port.iceberg=0", *ports]
        sizes = ["-master.volumeSizeLimitMB=1024", "-volume.max=0"]
        self._start(
            "s3",
            [
                str(PROGRAMS / "bin" / "weed"),
                "server",
                "-s3",
                f"-s3.config={keys}",
                f"-dir={data}",
                *options,
                *sizes,
            ],
        )
        self._wait("s3")
        client = boto3.client("s3")
        if BUCKET not in [bucket["Name"] for bucket in client.list_buckets()["Buckets"]]:
            client.create_bucket(Bucket=BUCKET)

    def _servers(self, database: str) -> None:
        os.environ |= {
            "MLFLOW_BACKEND_STORE_URI": f"postgresql+psycopg2://{database}/mlflow",
            "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
            "PREFECT_HOME": str(self.folder / "prefect"),
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"postgresql+asyncpg://{database}/prefect",
        }
        commands = {
            "mlflow": ["mlflow", "server", "--workers=1", f"--artifacts-destination=s3://{BUCKET}/mlflow"],
            "prefect": ["prefect", "server", "start"],
        }
        for name, command in commands.items():
            self._start(name, [*command, f"--host={HOST}", f"--port={self.ports[name]}"])
        for name in commands:
            self._wait(name)

    def _start(self, name: str, command: list[str], user: str | None = None) -> None:
        with (self.folder / f"{name}.log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(command, cwd=self.folder, user=user, start_new_session=True, **streams)  # type: ignore[call-overload]
        self.started[name] = process
        (self.folder / f"{name}.pid").write_text(f"{process.pid} {_age(psutil.Process(process.pid))}")

    def _wait(self, name: str) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not _listens(self.ports[name]):
            if self.started[name].poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"error: {name} did not start; see {self.folder / name}.log")
            time.sleep(0.2)


def running(folder: Path) -> dict[str, psutil.Process]:
    """The processes that `up` started. A process id that has since been reused is not one of them."""
    found = {}
    for file in folder.glob("*.pid"):
        number, age = file.read_text().split()
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(int(number))
            if abs(_age(process) - float(age)) < 1 and process.status() != psutil.STATUS_ZOMBIE:
                found[file.stem] = process
    return found


def down(folder: Path) -> None:
    """The servers first, and then what they store in."""
    found = running(folder)
    for names in (("prefect", "mlflow"), ("s3", "postgres")):
        parents = [found[name] for name in names if name in found]
        family = parents + [child for parent in parents for child in parent.children(recursive=True)]
        for parent in parents:
            parent.terminate()
        for stubborn in psutil.wait_procs(family, timeout=20)[1]:
            with suppress(psutil.NoSuchProcess):
                stubborn.kill()
    for file in folder.glob("*.pid"):
        file.unlink()


def _age(process: psutil.Process) -> float:
    return process.create_time() - psutil.boot_time()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _write_private(path: Path, text: str) -> None:
    path.touch(0o600)
    path.write_text(text)


if __name__ == "__main__":
    configure(quiet_prefect=False)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("up", "down"))
    parser.add_argument("--folder", type=Path, default=PROGRAMS.parent)
    parser.add_argument("--port-offset", type=int, default=0, help="added to every port")
    arguments = parser.parse_args()
    if arguments.action == "up":
        Services(arguments.folder, arguments.port_offset).up()
    else:
        down(arguments.folder)
