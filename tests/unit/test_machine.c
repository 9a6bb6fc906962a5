/* Control groups, laid out in a temporary folder as the kernel shows them. */
#include "server/machine.h"
#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SERVICE "0::/system.slice/navd.service\n"

/* A file with no text is a folder. */
static const struct {
    struct {
        const char *path, *text;
    } files[8];
    nav_allowance expected;
} layouts[] = {
    {{{NULL}}, {INFINITY, INFINITY}},
    {{{"own", "0::/\n"}, {"memory.max", "max\n"}, {"cpu.max", "max 100000\n"}}, {INFINITY, INFINITY}},
    {{{"own", "0::/\n"}, {"memory.max", "536870912\n"}, {"cpu.max", "150000 100000\n"}}, {536870912, 1.5}},
    {{{"own", "4:memory:/docker/1f\n"}, {"memory"}, {"memory/memory.limit_in_bytes", "8192\n"}}, {8192, INFINITY}},
    {{{"own", "1:net_cls:/\n" SERVICE},
      {"system.slice"},
      {"system.slice/memory.max", "9000\n"},
      {"system.slice/cpu.max", "200000 100000\n"},
      {"system.slice/navd.service"},
      {"system.slice/navd.service/memory.max", "4096\n"},
      {"system.slice/navd.service/cpu.max", "max 100000\n"}},
     {4096, 2}},
    {{{"own", SERVICE "3:cpu:/user.slice\n"}, {"user.slice"}, {"user.slice/memory.max", "4096\n"}},
     {INFINITY, INFINITY}},
};

START_TEST(the_least_limit_of_a_group_and_those_above_it_holds)
{
    char mount[] = "/tmp/navd-groups-XXXXXX";
    ck_assert(mkdtemp(mount) && !chdir(mount));
    size_t count = 0;
    for (; layouts[_i].files[count].path; count++) {
        const char *path = layouts[_i].files[count].path, *text = layouts[_i].files[count].text;
        FILE *file = text ? fopen(path, "we") : NULL;
        ck_assert(text ? file && fputs(text, file) >= 0 && !fclose(file) : !mkdir(path, 0700));
    }
    nav_allowance found = nav_group_allowance("own", mount), expected = layouts[_i].expected;
    while (count > 0)
        ck_assert(!remove(layouts[_i].files[--count].path));
    ck_assert(!chdir("/") && !rmdir(mount));
    EXPECT(found.bytes == expected.bytes && found.cores == expected.cores, "%g bytes, %g cores", found.bytes,
           found.cores);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_least_limit_of_a_group_and_those_above_it_holds, 0, NAV_COUNT(layouts));
}
