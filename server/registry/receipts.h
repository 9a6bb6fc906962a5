/* The replies to PATCHes that had an Idempotency-Key, oldest first. A list belongs to one writer at a time. */
#pragma once

#include "server/store/store.h"

#include <sys/queue.h>

STAILQ_HEAD(nav_receipts, nav_receipt);

/* Appends a copy of a NAV_RECEIPT_RECORD. */
nav_status nav_receipts_add(struct nav_receipts *receipts, const nav_record *receipt);
/* One that still holds at that version of its map, or NULL. */
const nav_record *nav_receipts_find(const struct nav_receipts *receipts, const char *key, uint64_t version);
/* Moves `newer` to the end, and drops those that have lapsed at that version. */
void nav_receipts_take(struct nav_receipts *receipts, struct nav_receipts *newer, uint64_t version);
void nav_receipts_finish(struct nav_receipts *receipts);

static inline bool nav_receipt_has_lapsed(const nav_record *receipt, uint64_t version)
{
    return receipt->version + NAV_RECEIPT_VERSIONS < version;
}
