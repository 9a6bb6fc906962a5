/* The tiles of a Tiled layer: an array of numbers, or base64 of little-endian words that may be compressed. */
#include "proto/formats/tiled.h"

#include <endian.h>
#include <nettle/base64.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static void *allocate(void *unused, unsigned count, unsigned size)
{
    return nav_alloc(count, size);
}

static void release(void *unused, void *block)
{
    nav_free(block);
}

/* Each fills `out` exactly, or fails. */
static nav_status copy(nav_bytes packed, void *out, size_t size)
{
    if (packed.size != size)
        return NAV_MALFORMED;
    memcpy(out, packed.bytes, size);
    return NAV_OK;
}

static nav_status undo_deflate(nav_bytes packed, void *out, size_t size)
{
    enum { ZLIB_OR_GZIP = MAX_WBITS + 32 };
    z_stream stream = {.next_in = (Bytef *)packed.bytes,
                       .avail_in = (uInt)packed.size,
                       .next_out = out,
                       .avail_out = (uInt)size,
                       .zalloc = allocate,
                       .zfree = release};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
        return NAV_NO_MEMORY;
    int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR)
        return NAV_NO_MEMORY;
    return result == Z_STREAM_END && stream.total_out == size ? NAV_OK : NAV_MALFORMED;
}

static nav_status undo_zstd(nav_bytes packed, void *out, size_t size)
{
    size_t result = ZSTD_decompress(out, size, packed.bytes, packed.size);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return NAV_NO_MEMORY;
    return result == size ? NAV_OK : NAV_MALFORMED;
}

static nav_status decode_text(json_t *layer, json_t *data, size_t count, uint32_t *gids, nav_error *error)
{
    static const struct {
        const char *name;
        nav_status (*unpack)(nav_bytes packed, void *out, size_t size);
    } methods[] = {{"", copy}, {"zlib", undo_deflate}, {"gzip", undo_deflate}, {"zstd", undo_zstd}};
    const char *compression = nav_tiled_text(layer, "compression");
    size_t method = 0, length = json_string_length(data), size = 0;
    while (method < NAV_COUNT(methods) && strcmp(methods[method].name, compression) != 0)
        method++;
    if (method == NAV_COUNT(methods))
        return NAV_FAIL(error, NAV_UNSUPPORTED, "is compressed by \"%.40s\", not zlib, gzip or zstd", compression);
    uint8_t *packed = nav_alloc(BASE64_DECODE_LENGTH(length) + 1, 1);
    if (!packed)
        return NAV_NO_MEMORY;
    struct base64_decode_ctx base64;
    base64_decode_init(&base64);
    nav_status status = base64_decode_update(&base64, &size, packed, length, json_string_value(data))
                            ? methods[method].unpack((nav_bytes){(char *)packed, size}, gids, count * sizeof *gids)
                            : NAV_MALFORMED;
    nav_free(packed);
    if (status == NAV_MALFORMED)
        return NAV_FAIL(error, status, "is damaged, or is not the %zu tiles of its width and height", count);
    for (size_t i = 0; status == NAV_OK && i < count; i++)
        gids[i] = le32toh(gids[i]) & NAV_TILED_GID_MASK;
    return status;
}

nav_status nav_tiled_decode(const nav_tiled *map, json_t *layer, json_t *data, size_t count, uint32_t **gids)
{
    static const nav_member tile = {.type = &nav_whole_type, .max = UINT32_MAX};
    if (!json_is_string(data) && json_array_size(data) != count)
        return NAV_FAIL(map->in.error, NAV_INVALID, "has %zu tiles, but its width and height make %zu",
                        json_array_size(data), count);
    *gids = nav_alloc(count, sizeof **gids);
    if (!*gids)
        return NAV_NO_MEMORY;
    if (json_is_string(data))
        return decode_text(layer, data, count, *gids, map->in.error);
    for (size_t i = 0; i < count; i++) {
        double gid;
        NAV_TRY(nav_in_item(map->in.error, i, nav_whole_type.decode(&map->in, &tile, json_array_get(data, i), &gid)));
        (*gids)[i] = (uint32_t)gid & NAV_TILED_GID_MASK;
    }
    return NAV_OK;
}

json_t *nav_tiled_tileset(const nav_tiled *map, uint32_t gid)
{
    /* Tiled lists them by their first tile. */
    size_t low = 0, high = json_array_size(map->tilesets);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (nav_tiled_number(json_array_get(map->tilesets, middle), "firstgid") <= gid)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? json_array_get(map->tilesets, low - 1) : NULL;
}
