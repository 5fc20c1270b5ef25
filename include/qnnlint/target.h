/* What a graph is checked against: a backend, perhaps a chip, and an SDK release. */
#ifndef QNNLINT_TARGET_H
#define QNNLINT_TARGET_H

#include <stddef.h>

#include <qnnlint/common.h>

/* Never changes once made, so threads may share it. */
struct qnnlint_target;

/*
 * `spec` is BACKEND[:CHIP][@SDK], or CHIP[@SDK] for HTP, or FILE[@SDK] for an HTP backend
 * configuration file. NULL is the default: HTP, no chip, the newest SDK.
 */
QNNLINT_API struct qnnlint_target *qnnlint_target_new(const char *spec,
                                                      struct qnnlint_error *error);
QNNLINT_API void qnnlint_target_free(struct qnnlint_target *target);

/* These strings last as long as the target. The spec is in full: "htp:SM8650@2.51". */
QNNLINT_API const char *qnnlint_target_spec(const struct qnnlint_target *target);
QNNLINT_API const char *qnnlint_target_backend(const struct qnnlint_target *target);

/* "SM8650" and "v75"; each is NULL when it was not named or is not known. */
QNNLINT_API const char *qnnlint_target_soc(const struct qnnlint_target *target);
QNNLINT_API const char *qnnlint_target_arch(const struct qnnlint_target *target);

/* The release that is checked, "2.51": the nearest that there is data for. */
QNNLINT_API const char *qnnlint_target_sdk(const struct qnnlint_target *target);

/* The name of each backend in turn; NULL past the last. */
QNNLINT_API const char *qnnlint_backend_at(size_t index);

#endif
