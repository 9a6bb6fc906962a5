#include "server/store/snapshot.h"

#include <zstd.h>

/* Maps are written a few bytes at a time, which is too little for each call of zstd. */
enum { BLOCK = 1 << 16 };

typedef struct {
    ZSTD_CCtx *compressor;
    nav_writer *packed;
    char block[BLOCK];
    size_t filled;
} packing;

static nav_status compress_block(packing *run, ZSTD_EndDirective directive)
{
    ZSTD_inBuffer in = {run->block, run->filled, 0};
    run->filled = 0;
    for (size_t left = 1; in.pos < in.size || (directive == ZSTD_e_end && left > 0);) {
        if (!nav_writer_reserve(run->packed, BLOCK))
            return NAV_NO_MEMORY;
        ZSTD_outBuffer out = {run->packed->bytes, run->packed->capacity, run->packed->size};
        left = ZSTD_compressStream2(run->compressor, &out, &in, directive);
        if (ZSTD_isError(left))
            return NAV_NO_MEMORY;
        run->packed->size = out.pos;
    }
    return NAV_OK;
}

static nav_status pack_bytes(void *context, const void *bytes, size_t size)
{
    packing *run = context;
    for (size_t done = 0, part; done < size; done += part) {
        part = size - done < BLOCK - run->filled ? size - done : BLOCK - run->filled;
        memcpy(run->block + run->filled, (const char *)bytes + done, part);
        run->filled += part;
        if (run->filled == BLOCK)
            NAV_TRY(compress_block(run, ZSTD_e_continue));
    }
    return NAV_OK;
}

nav_status nav_snapshot_pack(const nav_map *map, nav_writer *packed)
{
    packing run = {.compressor = ZSTD_createCCtx(), .packed = packed};
    if (!run.compressor)
        return NAV_NO_MEMORY;
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_compressionLevel, 1);
    nav_status status = nav_map_save(map, &(nav_sink){pack_bytes, &run, NAV_OK});
    if (status == NAV_OK)
        status = compress_block(&run, ZSTD_e_end);
    ZSTD_freeCCtx(run.compressor);
    return status;
}

typedef struct {
    ZSTD_DCtx *decompressor;
    ZSTD_inBuffer in;
} unpacking;

static nav_status unpack_bytes(void *context, void *bytes, size_t size)
{
    unpacking *run = context;
    for (ZSTD_outBuffer out = {bytes, size, 0}; out.pos < size;) {
        size_t before = out.pos + run->in.pos;
        if (ZSTD_isError(ZSTD_decompressStream(run->decompressor, &out, &run->in)) || out.pos + run->in.pos == before)
            return NAV_MALFORMED;
    }
    return NAV_OK;
}

nav_status nav_snapshot_unpack(nav_bytes packed, nav_map **map)
{
    unpacking run = {ZSTD_createDCtx(), {packed.bytes, packed.size, 0}};
    nav_status status = run.decompressor ? nav_map_load(&(nav_source){unpack_bytes, &run, NAV_OK}, map) : NAV_NO_MEMORY;
    ZSTD_freeDCtx(run.decompressor);
    return status;
}
