FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN ./dev install --strip

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl libcsv3 libgeos-c1v5 libjansson4 libmicrohttpd12 libnettle8 \
        libpq5 librecast1 libspng0 libsqlite3-0 libuv1 libxxhash0 libzstd1 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 7070 --no-create-home --shell /usr/sbin/nologin navd \
    && install -d -o navd /data
COPY --from=build /usr/local/bin/navd /usr/local/bin/
USER 7070
ENV NAVD_LISTEN=0.0.0.0:7070 NAVD_STORE=/data/navd.db
VOLUME /data
EXPOSE 7070
# The certificate is not for this address. A large store takes a while to load.
HEALTHCHECK --interval=10s --timeout=3s --start-period=2m \
    CMD curl -fsS --insecure --noproxy '*' "http${NAVD_TLS_CERT:+s}://127.0.0.1:${NAVD_LISTEN##*:}/readyz"
ENTRYPOINT ["navd"]
