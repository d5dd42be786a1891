# One image for the servers and the workers. Build it from the Unskew checkout, or name a git URL:
#   docker build --file deploy/Dockerfile --tag unskew .
#   docker build --file deploy/Dockerfile --tag unskew --build-arg PACKAGE=git+URL .
FROM python:3.11-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/*

# On Linux, pip's torch carries its own CUDA libraries.
ARG PACKAGE=file:///source
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir "unskew[services] @ ${PACKAGE}"

RUN useradd --create-home --uid 1000 unskew && install -d -o unskew /home/unskew/.cache
USER 1000
WORKDIR /home/unskew
ENV DO_NOT_TRACK=1 DVC_NO_ANALYTICS=1 MLFLOW_DISABLE_TELEMETRY=true PREFECT_SERVER_ANALYTICS_ENABLED=false
CMD ["prefect", "worker", "start", "--pool", "cpu", "--type", "process"]
