/* The body of a PATCH, and the nodes and edges that map documents share with it. */
#pragma once

#include "proto/values.h"
#include "proto/writer.h"

typedef struct {
    nav_place from, to;
} nav_pair;

typedef struct {
    nav_edits edits;
    struct {
        const nav_pair *items;
        size_t count;
    } require_connected;
    bool dry_run;
} nav_patch;

/* Into a nav_edit. */
extern const nav_member nav_node_members[], nav_edge_members[];

/* An edit's members without its "op", as a document lists obstacles, regions and links. */
nav_status nav_edit_decode(const nav_decoding *in, nav_edit_op op, json_t *value, nav_edit *edit);
/* The patch lives in the decoding's arena. */
nav_status nav_patch_decode(const nav_decoding *in, nav_bytes body, nav_patch *patch);
/* Makes the new version, unless an edit fails or a pair that must stay connected would not be. */
nav_status nav_patch_apply(const nav_patch *patch, const nav_map *base, const nav_limits *limits, nav_scratch *scratch,
                           nav_map **edited, nav_box *changed, nav_error *error);
/* After it has been applied: writes the member "added_nodes" if it placed any. */
void nav_patch_write_added_nodes(const nav_patch *patch, nav_writer *out);
/* False if it rests on where navd places or links nodes, which a later release may do otherwise. */
bool nav_patch_can_be_replayed(const nav_patch *patch, const nav_map *map);
