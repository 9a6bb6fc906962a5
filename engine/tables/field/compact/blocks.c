#include "engine/tables/field/compact/blocks.h"

#include "engine/tables/field/lattice/stencil.h"

enum { SIDE = NAV_COMPACT_SIDE, CELLS = NAV_COMPACT_CELLS, FORM_BITS = 3, FORM_MASK = (1 << FORM_BITS) - 1 };

/* A block's words. A point's time is `least` and so many steps; the highest code says that it is not reached. */
typedef struct {
    float least, step;
    union {
        uint8_t bytes[CELLS];
        uint16_t halves[CELLS];
        float floats[CELLS];
    };
} block_words;

typedef struct {
    int points, code_size; /* along a side, spread evenly from its first cell to its last; in bytes */
} form;

/* From the smallest. The first stands for a block that is not reached, and the last is exact. */
static const form forms[] = {{0, 0}, {2, 1}, {3, 1}, {4, 1}, {SIDE, 1}, {SIDE, 2}, {SIDE, 4}};

static size_t words_of(form kind)
{
    return kind.points ? (offsetof(block_words, bytes) + (size_t)(kind.points * kind.points * kind.code_size) + 3) / 4
                       : 0;
}

static float point_time(const void *words, form kind, int point)
{
    const uint8_t *code = (const uint8_t *)words + offsetof(block_words, bytes) + point * kind.code_size;
    float scale[2], exact;
    if (kind.code_size == sizeof exact) {
        memcpy(&exact, code, sizeof exact);
        return exact;
    }
    memcpy(scale, words, sizeof scale);
    int steps = kind.code_size == 1 ? code[0] : code[0] | code[1] << 8;
    return steps == (1 << 8 * kind.code_size) - 1 ? INFINITY : scale[0] + scale[1] * (float)steps;
}

/* Where a place along a row of `from` points lies along a row of `to`: the point before it, and how far past that. */
static int locate(int place, int from, int to, float *past)
{
    int before = place == from - 1 ? to - 2 : place * (to - 1) / (from - 1);
    *past = (float)(place * (to - 1)) / (float)(from - 1) - (float)before;
    return before;
}

static float blend(float a, float b, float share)
{
    return a + (b - a) * share;
}

static float cell_time(const void *words, form kind, int x, int y)
{
    if (kind.points == SIDE)
        return point_time(words, kind, y * SIDE + x);
    float across, down;
    int upper = locate(y, SIDE, kind.points, &down) * kind.points + locate(x, SIDE, kind.points, &across);
    int lower = upper + kind.points;
    return blend(blend(point_time(words, kind, upper), point_time(words, kind, upper + 1), across),
                 blend(point_time(words, kind, lower), point_time(words, kind, lower + 1), across), down);
}

float nav_compact_time(const nav_compact_blocks *blocks, int x, int y)
{
    uint32_t entry = blocks->entries[(uint32_t)y / SIDE * blocks->across + (uint32_t)x / SIDE];
    return entry & FORM_MASK
               ? cell_time(&blocks->words.items[entry >> FORM_BITS], forms[entry & FORM_MASK], x % SIDE, y % SIDE)
               : INFINITY;
}

static float time_of_point(const float *times, form kind, int point)
{
    if (kind.points == SIDE)
        return times[point];
    float across, down;
    const float *near = &times[locate(point / kind.points, kind.points, SIDE, &down) * SIDE +
                               locate(point % kind.points, kind.points, SIDE, &across)];
    return blend(blend(near[0], near[1], across), blend(near[SIDE], near[SIDE + 1], across), down);
}

static void encode(const float *times, float least, float most, form kind, block_words *words)
{
    int highest = kind.code_size == 1 ? UINT8_MAX : UINT16_MAX;
    *words = (block_words){least, (most - least) / (float)(highest - 1)};
    for (int point = 0; point < kind.points * kind.points; point++) {
        float time = time_of_point(times, kind, point), steps = words->step > 0 ? (time - least) / words->step : 0;
        int code = time < INFINITY ? (int)nav_lesser(nav_greater(steps + 0.5F, 0), (float)(highest - 1)) : highest;
        if (kind.code_size == 1)
            words->bytes[point] = (uint8_t)code;
        else if (kind.code_size == 2)
            words->halves[point] = (uint16_t)code;
        else
            words->floats[point] = time;
    }
}

static bool is_true_enough(const block_words *words, form kind, const float *times, const float *tolerances)
{
    for (int cell = 0; cell < CELLS; cell++) {
        float time = cell_time(words, kind, cell % SIDE, cell / SIDE);
        if (time != times[cell] && !(fabsf(time - times[cell]) <= tolerances[cell]))
            return false;
    }
    return true;
}

nav_status nav_compact_blocks_add(nav_compact_blocks *blocks, uint32_t block, const float *times,
                                  const float *tolerances)
{
    float least = INFINITY, most = 0;
    int reached = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        least = nav_lesser(least, times[cell]);
        most = times[cell] < INFINITY ? nav_greater(most, times[cell]) : most;
        reached += times[cell] < INFINITY;
    }
    for (uint32_t number = 1; reached && number < NAV_COUNT(forms); number++) {
        block_words words;
        if (reached < CELLS && forms[number].points < SIDE)
            continue;
        encode(times, least, most, forms[number], &words);
        if (!is_true_enough(&words, forms[number], times, tolerances))
            continue;
        size_t first = blocks->words.count, count = words_of(forms[number]);
        if (first > UINT32_MAX >> FORM_BITS || !NAV_RESERVE(&blocks->words, first + count))
            return NAV_NO_MEMORY;
        memcpy(&blocks->words.items[first], &words, count * sizeof(uint32_t));
        blocks->words.count += count;
        blocks->entries[block] = (uint32_t)first << FORM_BITS | number;
        break;
    }
    return NAV_OK;
}

nav_status nav_compact_blocks_init(nav_compact_blocks *blocks, int32_t width, int32_t height)
{
    *blocks = (nav_compact_blocks){.across = (uint32_t)(width + SIDE - 1) / SIDE};
    blocks->count = blocks->across * ((uint32_t)(height + SIDE - 1) / SIDE);
    blocks->entries = nav_alloc_zeroed(blocks->count, sizeof *blocks->entries);
    return blocks->entries ? NAV_OK : NAV_NO_MEMORY;
}

void nav_compact_blocks_finish(nav_compact_blocks *blocks)
{
    nav_free(blocks->entries);
    nav_free(blocks->words.items);
}

size_t nav_compact_blocks_trim(nav_compact_blocks *blocks)
{
    uint32_t *trimmed = nav_resize(blocks->words.items, blocks->words.count, sizeof *trimmed);
    if (trimmed) {
        blocks->words.items = trimmed;
        blocks->words.capacity = blocks->words.count;
    }
    return (blocks->count + blocks->words.capacity) * sizeof(uint32_t);
}

void nav_compact_blocks_save(const nav_compact_blocks *blocks, nav_sink *sink)
{
    nav_sink_put(sink, blocks->entries, blocks->count * sizeof(uint32_t));
    nav_sink_put(sink, blocks->words.items, blocks->words.count * sizeof(uint32_t));
}

nav_status nav_compact_blocks_load(nav_compact_blocks *blocks, nav_source *source)
{
    size_t count = 0;
    nav_source_get(source, blocks->entries, blocks->count * sizeof(uint32_t));
    for (const uint32_t *entry = blocks->entries; entry < blocks->entries + blocks->count; entry++) {
        uint32_t number = *entry & FORM_MASK;
        if (!nav_source_require(source, number < NAV_COUNT(forms) && *entry >> FORM_BITS == (number ? count : 0)))
            return source->status;
        count += words_of(forms[number]);
    }
    if (!NAV_RESERVE(&blocks->words, count))
        return NAV_NO_MEMORY;
    blocks->words.count = count;
    nav_source_get(source, blocks->words.items, count * sizeof(uint32_t));
    return source->status;
}
