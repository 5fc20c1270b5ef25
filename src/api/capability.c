#include <qnnlint/capability.h>

#include "api/argument.h"
#include "tables/capability.h"

/* The public handle is the table's row. */
static const struct ql_capability *
row_of(const struct qnnlint_capability *capability)
{
    return (const struct ql_capability *)capability;
}

const struct qnnlint_capability *
qnnlint_capability_at(size_t index)
{
    return index < QL_CAP_COUNT ? (const struct qnnlint_capability *)&ql_capabilities[index] : NULL;
}

const struct qnnlint_capability *
qnnlint_capability_find(const char *name, struct qnnlint_error *error)
{
    return (const struct qnnlint_capability *)ql_capability_find(name ? name : "", error);
}

const char *
qnnlint_capability_name(const struct qnnlint_capability *capability)
{
    return row_of(capability)->name;
}

const char *
qnnlint_capability_summary(const struct qnnlint_capability *capability)
{
    return row_of(capability)->summary;
}

uint32_t
qnnlint_capability_key(const struct qnnlint_capability *capability)
{
    return row_of(capability)->key;
}

bool
qnnlint_capability_query(const struct qnnlint_capability *capability, const char *backend,
                         const char *platform, struct qnnlint_availability *answer,
                         struct qnnlint_error *error)
{
    enum ql_backend column;

    if (!QL_GIVEN(capability, error) || !QL_GIVEN(backend, error) || !QL_GIVEN(answer, error) ||
        !ql_backend_parse(backend, &column, error))
        return false;
    *answer = row_of(capability)->cells[column];
    if (!platform)
        return true;

    const char *known = ql_platform_find(platform, error);
    if (known)
        *answer = (struct qnnlint_availability){.support = ql_support_on(answer, known)};
    return known;
}
