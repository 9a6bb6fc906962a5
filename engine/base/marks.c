#include "engine/base/marks.h"

nav_status nav_marks_reset(nav_marks *marks, uint32_t node_limit)
{
    if (marks->stamp >= UINT32_MAX - 3)
        nav_marks_finish(marks);
    marks->stamp += 2;
    while (marks->pages_in_use > 0)
        marks->directory.items[marks->pages.items[--marks->pages_in_use].place] = NULL;
    size_t places = (node_limit >> NAV_MARK_SHIFT) + 1;
    if (!NAV_RESERVE(&marks->directory, places))
        return NAV_NO_MEMORY;
    while (marks->directory.count < places)
        marks->directory.items[marks->directory.count++] = NULL;
    return NAV_OK;
}

void nav_marks_finish(nav_marks *marks)
{
    for (size_t i = 0; i < marks->pages.count; i++)
        nav_free(marks->pages.items[i].marks);
    nav_free(marks->pages.items);
    nav_free(marks->directory.items);
    *marks = (nav_marks){0};
}

nav_mark *nav_marks_add_page(nav_marks *marks, uint32_t place)
{
    if (marks->pages_in_use == marks->pages.count) {
        nav_mark *fresh = nav_alloc_zeroed(NAV_MARKS_PER_PAGE, sizeof *fresh);
        if (!fresh || !NAV_PUSH(&marks->pages, (nav_mark_page){.marks = fresh})) {
            nav_free(fresh);
            return NULL;
        }
    }
    nav_mark_page *page = &marks->pages.items[marks->pages_in_use++];
    page->place = place;
    marks->directory.items[place] = page->marks;
    return page->marks;
}
