/* The capability matrix, from data/capabilities.csv. */
#ifndef QL_TABLES_CAPABILITY_H
#define QL_TABLES_CAPABILITY_H

#include <stddef.h>

#include <qnnlint/capability.h>

#include "gen/capability_ids.h"
#include "tables/target.h"

struct ql_capability {
    const char *name;
    const char *summary;
    uint32_t key; /* 0 when the number is not published */
    struct qnnlint_availability cells[QL_BACKEND_COUNT];
};

extern const struct ql_capability ql_capabilities[QL_CAP_COUNT];

static inline enum qnnlint_support
ql_capability_support(enum ql_capability_id id, enum ql_backend backend)
{
    return ql_capabilities[id].cells[backend].support;
}

/* NULL when the matrix has no such key. */
const struct ql_capability *ql_capability_with_key(uint32_t key);

/* By key, by name, or by an ending that only one name has. The error offers the nearest names. */
const struct ql_capability *ql_capability_find(const char *name, struct qnnlint_error *error);

/* The platform as the matrix spells it. */
const char *ql_platform_find(const char *name, struct qnnlint_error *error);

/* `platform` is from ql_platform_find(). */
enum qnnlint_support ql_support_on(const struct qnnlint_availability *cell, const char *platform);

#endif
