# Debian's etcd, which is the one that the tests run against.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE}
RUN apt-get update -qq && apt-get install -y -qq --no-install-recommends etcd-server && \
    apt-get clean && rm -rf /var/lib/apt/lists/*
USER etcd
VOLUME /var/lib/etcd
CMD ["sh", "-c", "ETCD_UNSUPPORTED_ARCH=$(dpkg --print-architecture) exec etcd --data-dir /var/lib/etcd/data --auto-compaction-retention=1h"]
