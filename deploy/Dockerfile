# One image for the servers and the workers. Build it from the Unskew checkout, or name a git URL:
#   docker build --file deploy/Dockerfile --tag unskew .
#   docker build --file deploy/Dockerfile --tag unskew --build-arg PACKAGE=git+URL .
FROM python:3.11-slim

# Debian keeps only each package's latest version, so a pinned one would stop building.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/*

# On Linux, pip's torch carries its own CUDA libraries.
# A checkout's requirements.lock pins the libraries. In a workspace there is none.
ARG PACKAGE=file:///source
# hadolint ignore=DL3013
RUN --mount=type=bind,target=/source \
    if [ -f /source/requirements.lock ]; then export PIP_CONSTRAINT=/source/requirements.lock; fi \
    && pip install --no-cache-dir "unskew[services] @ ${PACKAGE}"

RUN useradd --create-home --uid 1000 unskew && install -d -o unskew /home/unskew/.cache
USER 1000
WORKDIR /home/unskew
ENV DO_NOT_TRACK=1 DVC_NO_ANALYTICS=1 MLFLOW_DISABLE_TELEMETRY=true PREFECT_SERVER_ANALYTICS_ENABLED=false
CMD ["prefect", "worker", "start", "--pool", "cpu", "--type", "process"]
