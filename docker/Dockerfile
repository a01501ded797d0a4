# From the repository's root: docker build -f docker/Dockerfile -t tickline .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN bash -c '. scripts/packages.sh && \
    install_packages "${server_packages[@]}" "${wasm_packages[@]}" \
        ca-certificates nodejs npm dpkg-dev file'
COPY . .
RUN cmake --preset server -DTICKLINE_WEB=ON && \
    cmake --build --preset server --parallel "$(nproc)" && \
    cpack --config build-server/CPackConfig.cmake

# The package brings just the libraries that the server links to.
FROM ${BASE}
COPY --from=build /src/build-server/tickline-server_*.deb /tmp/
RUN useradd --uid 10001 --user-group --home-dir /var/lib/tickline tickline && \
    apt-get update -qq && \
    apt-get install -y -qq --no-install-recommends /tmp/tickline-server_*.deb curl && \
    apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/*.deb

USER 10001:10001
ENV TICKLINE_DATA=/var/lib/tickline TICKLINE_HTTP=0.0.0.0:7778
VOLUME /var/lib/tickline
EXPOSE 7777/udp 7778 7780
# admin.url follows a change of port. curl needs its own limit: podman 4 waits past the timeout.
HEALTHCHECK --interval=10s --timeout=3s \
    CMD curl -fsS -m 2 "$(cat "$TICKLINE_DATA/admin.url")/healthz"
ENTRYPOINT ["tickline"]
CMD ["serve", "--web"]
