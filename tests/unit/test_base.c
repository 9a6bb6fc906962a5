/* The allocator and the containers. */
#include "engine/base/chunks.h"
#include "tests/unit/support.h"

typedef struct {
    nav_chunk chunk;
    uint32_t value;
} numbered;

static uint32_t value_at(const nav_chunks *chunks, uint32_t index)
{
    return ((const numbered *)nav_chunks_get(chunks, index))->value;
}

static nav_chunks count_up(uint32_t count)
{
    nav_chunks chunks = {0};
    EXPECT_OK(nav_chunks_resize(&chunks, count));
    for (uint32_t i = 0; i < count; i++) {
        numbered *chunk = nav_chunk_create(sizeof *chunk);
        EXPECT(chunk && !nav_chunks_get(&chunks, i), "");
        chunk->value = i;
        EXPECT_OK(nav_chunks_set(&chunks, i, chunk));
    }
    return chunks;
}

START_TEST(a_copy_of_chunks_shares_all_but_what_is_edited)
{
    nav_chunks original = count_up(1000), copy;
    size_t before = nav_memory_used();
    EXPECT_OK(nav_chunks_copy(&copy, &original));
    numbered *edited = nav_chunks_edit(&copy, 700, 0);
    edited->value = 7;
    ck_assert_uint_lt(nav_memory_used() - before, 2 * sizeof(nav_chunk_page));
    ck_assert_ptr_eq(nav_chunks_edit(&copy, 700, 0), edited);
    ck_assert_uint_eq(value_at(&original, 700), 700);
    ck_assert_uint_eq(nav_chunks_next_difference(&original, &copy, 0), 700);
    ck_assert_uint_eq(nav_chunks_next_difference(&original, &copy, 701), 1000);
    nav_chunks_finish(&original);
    for (uint32_t i = 0; i < 1000; i++)
        EXPECT(value_at(&copy, i) == (i == 700 ? 7 : i), "");
    nav_chunks_finish(&copy);
}

START_TEST(chunks_that_shrink_and_grow_again_are_empty_at_the_end)
{
    static const uint32_t sizes[] = {0, 1, 255, 256, 257, 512, 599};
    nav_chunks original = count_up(600), copy;
    EXPECT_OK(nav_chunks_copy(&copy, &original));
    EXPECT_OK(nav_chunks_resize(&copy, sizes[_i]));
    ck_assert_uint_eq(nav_chunks_next_difference(&original, &copy, 0), sizes[_i]);
    EXPECT_OK(nav_chunks_resize(&copy, 900));
    for (uint32_t i = 0; i < 900; i++)
        EXPECT(i < sizes[_i] ? value_at(&copy, i) == i : !nav_chunks_get(&copy, i), "at %u", i);
    ck_assert_uint_eq(value_at(&original, 599), 599);
    nav_chunks_finish(&original);
    nav_chunks_finish(&copy);
}

static void add_value(const void *chunk, nav_tally *tally)
{
    tally->walkable += ((const numbered *)chunk)->value;
}

START_TEST(a_tally_follows_edits)
{
    nav_chunks chunks = count_up(600);
    ck_assert_uint_eq(nav_chunks_tally(&chunks, add_value).walkable, 599 * 300);
    ((numbered *)nav_chunks_edit(&chunks, 300, 0))->value = 0;
    ck_assert_uint_eq(nav_chunks_tally(&chunks, add_value).walkable, 598 * 300);
    nav_chunks_finish(&chunks);
}

START_TEST(the_heap_gives_the_least_key)
{
    enum { COUNT = 3000 };
    static double keys[COUNT]; /* negative once popped */
    for (uint32_t pushed = 0; pushed < COUNT || scratch.heap.count;) {
        if (pushed < COUNT && (scratch.heap.count == 0 || !one_in(3))) {
            keys[pushed] = one_in(20) ? INFINITY : (double)random_below(200);
            EXPECT(nav_heap_push(&scratch.heap, keys[pushed], pushed), "");
            pushed++;
            continue;
        }
        nav_heap_entry top = nav_heap_pop(&scratch.heap);
        EXPECT(keys[top.node] == top.key, "");
        keys[top.node] = -1;
        for (uint32_t i = 0; i < pushed; i++)
            EXPECT(keys[i] < 0 || keys[i] >= top.key, "");
    }
}

START_TEST(marks_are_forgotten_even_when_the_stamp_wraps)
{
    for (int round = 0; round < 8; round++) {
        if (round == 2)
            scratch.marks.stamp = UINT32_MAX - 7;
        EXPECT_OK(nav_marks_reset(&scratch.marks, 1 << 30));
        for (nav_node node = round % 2; node < 1 << 30; node += 1 << 27) {
            nav_mark *mark = nav_marks_touch(&scratch.marks, node);
            ck_assert(mark && mark->cost == INFINITY && mark->parent == NAV_NO_NODE && !nav_mark_closed(mark));
            mark->cost = round;
            nav_mark_set_closed(mark, true);
            ck_assert(nav_marks_touch(&scratch.marks, node)->cost == round && nav_mark_closed(mark));
        }
        ck_assert_uint_eq(scratch.marks.pages.count, 8);
    }
}

START_TEST(arena_blocks_are_aligned_and_apart)
{
    unsigned char *blocks[200];
    size_t sizes[NAV_COUNT(blocks)];
    for (size_t i = 0; i < NAV_COUNT(blocks); i++) {
        sizes[i] = random_below(one_in(50) ? 3 << 20 : 300);
        blocks[i] = nav_arena_alloc(&scratch.arena, sizes[i], 1);
        EXPECT(blocks[i] && (uintptr_t)blocks[i] % 16 == 0, "");
        memset(blocks[i], (int)i, sizes[i]);
    }
    for (size_t i = 0; i < NAV_COUNT(blocks); i++)
        for (size_t j = 0; j < sizes[i]; j++)
            EXPECT(blocks[i][j] == i, "");
    ck_assert_ptr_null(nav_arena_alloc(&scratch.arena, SIZE_MAX / 2, 4));
    nav_arena_reset(&scratch.arena);
    ck_assert_uint_lt(nav_memory_used(), 300 << 10);
}

START_TEST(a_list_in_an_arena_keeps_its_items_as_it_grows)
{
    struct {
        size_t *items, count;
    } list = {0};
    for (size_t i = 0; i < 1000; i++)
        EXPECT(NAV_ARENA_PUSH(&scratch.arena, &list, i) && nav_arena_text(&scratch.arena, "between", 7), "");
    for (size_t i = 0; i < 1000; i++)
        EXPECT(list.items[i] == i, "");
}

START_TEST(the_budget_refuses_and_recovers)
{
    nav_memory_set_budget(80000);
    char *block = nav_alloc_zeroed(50000, 1);
    ck_assert(block && nav_memory_used() >= 50000 && !nav_memory_has_room(40000));
    ck_assert_ptr_null(nav_alloc(40000, 1));
    ck_assert_ptr_null(nav_alloc(SIZE_MAX / 2, 4));
    ck_assert_ptr_null(nav_resize(block, 90000, 1));
    ck_assert_int_eq(block[49999], 0);
    block = nav_resize(block, 75000, 1);
    ck_assert_ptr_nonnull(block);
    nav_free(block);
    ck_assert(nav_memory_has_room(75000));
    nav_memory_leave_reserve();
    ck_assert(!nav_memory_has_room(75000) && !nav_alloc(75000, 1) && nav_memory_has_room(70000));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_copy_of_chunks_shares_all_but_what_is_edited);
    tcase_add_loop_test(tests, chunks_that_shrink_and_grow_again_are_empty_at_the_end, 0, 7);
    tcase_add_test(tests, a_tally_follows_edits);
    tcase_add_test(tests, the_heap_gives_the_least_key);
    tcase_add_test(tests, marks_are_forgotten_even_when_the_stamp_wraps);
    tcase_add_test(tests, arena_blocks_are_aligned_and_apart);
    tcase_add_test(tests, a_list_in_an_arena_keeps_its_items_as_it_grows);
    tcase_add_test(tests, the_budget_refuses_and_recovers);
}
