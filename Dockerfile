FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/simmer && /opt/simmer/bin/pip install --no-cache-dir .

FROM python:3.11-slim-bookworm
COPY --from=build /opt/simmer /opt/simmer
# A new named volume takes its owner from the folder that it is mounted on.
RUN groupadd --gid 10001 simmer \
    && useradd --uid 10001 --gid 10001 --no-create-home --shell /usr/sbin/nologin simmer \
    && install -d -o simmer -g simmer -m 700 /data /config
ENV PATH=/opt/simmer/bin:$PATH \
    SIMMER_DATA_DIR=/data \
    SIMMER_CONFIG_DIR=/config \
    MPLCONFIGDIR=/tmp/matplotlib \
    HF_HOME=/data/models
USER 10001:10001
WORKDIR /config
# The key is in /config, so that a copy of /data alone cannot be read.
VOLUME ["/data", "/config"]
ENTRYPOINT ["simmer"]
CMD ["run"]
