#include "server/registry/replay.h"

#include "proto/patch.h"
#include "server/clock.h"
#include "server/store/snapshot.h"

#include <inttypes.h>

/* Debt is in bytes of a map: a microsecond of replaying counts as 8. */
size_t nav_edit_debt(size_t body_size, double seconds)
{
    return 256 + body_size + (size_t)(seconds * 8e6);
}

size_t nav_debt_allowed(const nav_map *map)
{
    return (256 << 10) + map->bytes / 2;
}

static nav_status replay_edits(nav_bytes body, const nav_replayed *parent, nav_scratch *scratch, nav_replayed *made,
                               nav_box *changed, nav_error *error)
{
    double started = nav_now();
    nav_limits limits = nav_limits_widest();
    nav_patch patch;
    nav_map *map;
    nav_scratch_reset(scratch);
    NAV_TRY(nav_patch_decode(&(nav_decoding){&scratch->arena, &limits, error}, body, &patch));
    NAV_TRY(nav_map_edit(parent->map, patch.edits, &limits, scratch, &map, changed, error));
    *made = (nav_replayed){map, parent->inherited_debt, parent->debt + nav_edit_debt(body.size, nav_now() - started)};
    return NAV_OK;
}

nav_status nav_replay(const nav_record *record, const nav_replayed *parent, nav_scratch *scratch, nav_replayed *made,
                      nav_box *changed, nav_error *error)
{
    *made = (nav_replayed){0};
    if (record->type == NAV_SNAPSHOT_RECORD)
        return nav_snapshot_unpack(record->body, (nav_map **)&made->map);
    if (!parent->map)
        return NAV_FAIL(error, NAV_MALFORMED, "the version before it is missing");
    if (record->type == NAV_EDITS_RECORD)
        return replay_edits(record->body, parent, scratch, made, changed, error);
    if (record->body.size > 0)
        return NAV_FAIL(error, NAV_MALFORMED, "a clone has a body");
    *made = (nav_replayed){nav_map_retain(parent->map), parent->inherited_debt + parent->debt + nav_edit_debt(0, 0)};
    return NAV_OK;
}

nav_status nav_replay_line(const nav_stored *rows, size_t count, nav_scratch *scratch, nav_replayed *state,
                           nav_box *changed, nav_error *error)
{
    for (size_t i = 0; i < count; i++) {
        nav_replayed made;
        nav_box unused;
        nav_status status = nav_replay(&rows[i].record, state, scratch, &made, changed ? &changed[i] : &unused, error);
        NAV_TRY(nav_blame_record(&rows[i].record, status, error));
        nav_map_release(state->map);
        *state = made;
    }
    return NAV_OK;
}

nav_status nav_blame_record(const nav_record *record, nav_status status, nav_error *error)
{
    if (status == NAV_OK || status == NAV_NO_MEMORY || status == NAV_TIMEOUT)
        return status;
    return NAV_FAIL(error, NAV_MALFORMED, "the store is damaged at version %" PRIu64 " of the map \"%s\": %s",
                    record->version, record->map, nav_status_detail(status, error));
}
