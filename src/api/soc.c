#include <qnnlint/soc.h>

#include "tables/soc.h"

/* The public handle is the table's row. */
static const struct ql_soc *
row_of(const struct qnnlint_soc *soc)
{
    return (const struct ql_soc *)soc;
}

const struct qnnlint_soc *
qnnlint_soc_at(size_t index)
{
    return index < ql_soc_count ? (const struct qnnlint_soc *)&ql_socs[index] : NULL;
}

const struct qnnlint_soc *
qnnlint_soc_find(const char *name, struct qnnlint_error *error)
{
    return (const struct qnnlint_soc *)ql_soc_find(name ? name : "", error);
}

const char *
qnnlint_soc_name(const struct qnnlint_soc *soc)
{
    return row_of(soc)->name;
}

const char *const *
qnnlint_soc_aliases(const struct qnnlint_soc *soc)
{
    return row_of(soc)->aliases;
}

const char *const *
qnnlint_soc_sources(const struct qnnlint_soc *soc)
{
    return row_of(soc)->sources;
}

const char *
qnnlint_soc_note(const struct qnnlint_soc *soc)
{
    return row_of(soc)->note;
}

uint32_t
qnnlint_soc_id(const struct qnnlint_soc *soc)
{
    return row_of(soc)->id;
}

unsigned
qnnlint_soc_arch(const struct qnnlint_soc *soc)
{
    return row_of(soc)->arch;
}

unsigned
qnnlint_soc_vtcm_mb(const struct qnnlint_soc *soc)
{
    return row_of(soc)->vtcm_mb;
}

enum qnnlint_answer
qnnlint_soc_has_htp(const struct qnnlint_soc *soc)
{
    if (!row_of(soc)->arch)
        return QNNLINT_ANSWER_UNKNOWN;
    return row_of(soc)->arch >= QL_FIRST_HTP_ARCH ? QNNLINT_ANSWER_YES : QNNLINT_ANSWER_NO;
}

enum qnnlint_answer
qnnlint_soc_has_fp16(const struct qnnlint_soc *soc)
{
    return qnnlint_soc_has_htp(soc) == QNNLINT_ANSWER_NO ? QNNLINT_ANSWER_NO : row_of(soc)->fp16;
}
