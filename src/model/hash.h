/* FNV-1a, for tables that the generator lays out and the library probes. */
#ifndef QL_MODEL_HASH_H
#define QL_MODEL_HASH_H

#include <stdint.h>

static inline uint32_t
ql_hash_name(const char *name)
{
    uint32_t hash = 2166136261U;

    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash;
}

#endif
