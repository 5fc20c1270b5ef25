/* The chips that a target can name. */
#ifndef QNNLINT_SOC_H
#define QNNLINT_SOC_H

#include <stddef.h>
#include <stdint.h>

#include <qnnlint/common.h>

/* Chips and their strings are constant, and never freed. */
struct qnnlint_soc;

/* NULL past the last. */
QNNLINT_API const struct qnnlint_soc *qnnlint_soc_at(size_t index);

/* By part number, marketing name or id, in any letter case. */
QNNLINT_API const struct qnnlint_soc *qnnlint_soc_find(const char *name,
                                                       struct qnnlint_error *error);

QNNLINT_API const char *qnnlint_soc_name(const struct qnnlint_soc *soc);

/* Both lists end with NULL. */
QNNLINT_API const char *const *qnnlint_soc_aliases(const struct qnnlint_soc *soc);
QNNLINT_API const char *const *qnnlint_soc_sources(const struct qnnlint_soc *soc);

/* NULL when there is none. */
QNNLINT_API const char *qnnlint_soc_note(const struct qnnlint_soc *soc);

/* Each is 0 when it is not published. The id is QNN's soc_model; v75 is 75. */
QNNLINT_API uint32_t qnnlint_soc_id(const struct qnnlint_soc *soc);
QNNLINT_API unsigned qnnlint_soc_arch(const struct qnnlint_soc *soc);
QNNLINT_API unsigned qnnlint_soc_vtcm_mb(const struct qnnlint_soc *soc);

QNNLINT_API enum qnnlint_answer qnnlint_soc_has_htp(const struct qnnlint_soc *soc);

/* Whether its HTP computes in FP16. */
QNNLINT_API enum qnnlint_answer qnnlint_soc_has_fp16(const struct qnnlint_soc *soc);

#endif
