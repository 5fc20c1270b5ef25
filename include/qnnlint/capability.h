/* The capability matrix: which backend offers which part of the QNN interface. */
#ifndef QNNLINT_CAPABILITY_H
#define QNNLINT_CAPABILITY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <qnnlint/common.h>

/* Capabilities and their strings are constant, and never freed. */
struct qnnlint_capability;

enum qnnlint_support {
    QNNLINT_SUPPORT_NO,
    QNNLINT_SUPPORT_YES,
    QNNLINT_SUPPORT_DEPENDS, /* on the platform, in a way that is not published */
};

/* A yes may be narrowed by one of the lists. Each is NULL, or platforms followed by NULL. */
struct qnnlint_availability {
    enum qnnlint_support support;
    const char *const *only;
    const char *const *except;
};

/* NULL past the last. */
QNNLINT_API const struct qnnlint_capability *qnnlint_capability_at(size_t index);

/* By key ("504"), by name, or by an ending that only one name has ("dynamic-dimensions"). */
QNNLINT_API const struct qnnlint_capability *qnnlint_capability_find(const char *name,
                                                                     struct qnnlint_error *error);

QNNLINT_API const char *qnnlint_capability_name(const struct qnnlint_capability *capability);
QNNLINT_API const char *qnnlint_capability_summary(const struct qnnlint_capability *capability);

/* The number that propertyHasCapability takes; 0 when it is not published. */
QNNLINT_API uint32_t qnnlint_capability_key(const struct qnnlint_capability *capability);

/* `platform` may be NULL. Given one, the answer is for it alone, and has no lists. */
QNNLINT_API bool qnnlint_capability_query(const struct qnnlint_capability *capability,
                                          const char *backend, const char *platform,
                                          struct qnnlint_availability *answer,
                                          struct qnnlint_error *error);

#endif
