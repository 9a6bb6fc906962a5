FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN ./dev install-check

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgeos-c1v5 libjansson4 libmicrohttpd12 libsqlite3-0 libuv1 \
        libxxhash0 libzstd1 libcsv3 libspng0 libnettle8 librecast1 zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 7070 navd \
    && install -d -o navd /data
COPY --from=build /source/build/installed/usr/local/bin/navd /usr/local/bin/
USER navd
ENV NAVD_LISTEN=0.0.0.0:7070 NAVD_STORE=/data/navd.db
VOLUME /data
EXPOSE 7070
ENTRYPOINT ["navd"]
