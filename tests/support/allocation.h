/*
 * Fails each allocation in turn. Link allocation_dep: it wraps malloc and its kin in the project's
 * own code, and gives jansson the same allocator.
 */
#ifndef TEST_SUPPORT_ALLOCATION_H
#define TEST_SUPPORT_ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>

#include <qnnlint/common.h>

/*
 * Calls `attempt` with its first allocation failing, then its second, and so on until it needs no
 * more. It must free all that it made, report each failure as QNNLINT_ERROR_MEMORY, and succeed in
 * the end. Returns how many allocations that took.
 */
size_t assert_survives_each_allocation(bool (*attempt)(void *context, struct qnnlint_error *error),
                                       void *context);

#endif
