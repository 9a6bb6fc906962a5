#include "server/registry/receipts.h"

#include "engine/base/memory.h"

#include <string.h>

struct nav_receipt {
    STAILQ_ENTRY(nav_receipt) link;
    nav_record record;
    char bytes[]; /* its key, then its reply */
};

nav_status nav_receipts_add(struct nav_receipts *receipts, const nav_record *receipt)
{
    size_t key_size = strlen(receipt->name) + 1;
    struct nav_receipt *copy = nav_alloc(1, sizeof *copy + key_size + receipt->body.size);
    if (!copy)
        return NAV_NO_MEMORY;
    const char *key = memcpy(copy->bytes, receipt->name, key_size);
    nav_bytes reply = {memcpy(copy->bytes + key_size, receipt->body.bytes, receipt->body.size), receipt->body.size};
    copy->record = (nav_record){NAV_RECEIPT_RECORD, .name = key, .version = receipt->version, .body = reply,
                                .detail = receipt->detail};
    STAILQ_INSERT_TAIL(receipts, copy, link);
    return NAV_OK;
}

const nav_record *nav_receipts_find(const struct nav_receipts *receipts, const char *key, uint64_t version)
{
    for (const struct nav_receipt *each = STAILQ_FIRST(receipts); each; each = STAILQ_NEXT(each, link))
        if (!nav_receipt_has_lapsed(&each->record, version) && strcmp(each->record.name, key) == 0)
            return &each->record;
    return NULL;
}

static void drop_lapsed(struct nav_receipts *receipts, uint64_t version)
{
    for (struct nav_receipt *oldest;
         (oldest = STAILQ_FIRST(receipts)) && nav_receipt_has_lapsed(&oldest->record, version);) {
        STAILQ_REMOVE_HEAD(receipts, link);
        nav_free(oldest);
    }
}

void nav_receipts_take(struct nav_receipts *receipts, struct nav_receipts *newer, uint64_t version)
{
    STAILQ_CONCAT(receipts, newer);
    drop_lapsed(receipts, version);
}

void nav_receipts_finish(struct nav_receipts *receipts)
{
    drop_lapsed(receipts, UINT64_MAX);
}
