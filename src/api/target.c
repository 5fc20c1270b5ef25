#include "api/target.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/error.h"

static void
spell_out(struct qnnlint_target *made)
{
    const struct ql_target *target = &made->target;

    if (target->arch)
        snprintf(made->arch, sizeof made->arch, "v%u", target->arch);
    snprintf(made->sdk, sizeof made->sdk, "%u.%u", target->sdk / 100U, target->sdk % 100U);

    const char *chip = target->soc ? target->soc : made->arch;
    snprintf(made->spec, sizeof made->spec, "%s%s%s@%u.%u", ql_backend_name(target->backend),
             *chip ? ":" : "", chip, target->sdk_asked / 100U, target->sdk_asked % 100U);
}

struct qnnlint_target *
qnnlint_target_new(const char *spec, struct qnnlint_error *error)
{
    struct ql_target target;

    if (!ql_target_parse(spec, &target, error))
        return NULL;

    struct qnnlint_target *made = calloc(1, sizeof *made);
    if (!made) {
        ql_fail_memory(error);
        return NULL;
    }
    made->target = target;
    spell_out(made);
    return made;
}

void
qnnlint_target_free(struct qnnlint_target *target)
{
    free(target);
}

const char *
qnnlint_target_spec(const struct qnnlint_target *target)
{
    return target->spec;
}

const char *
qnnlint_target_backend(const struct qnnlint_target *target)
{
    return ql_backend_name(target->target.backend);
}

const char *
qnnlint_target_soc(const struct qnnlint_target *target)
{
    return target->target.soc;
}

const char *
qnnlint_target_arch(const struct qnnlint_target *target)
{
    return *target->arch ? target->arch : NULL;
}

const char *
qnnlint_target_sdk(const struct qnnlint_target *target)
{
    return target->sdk;
}

const char *
qnnlint_backend_at(size_t index)
{
    return index < QL_BACKEND_COUNT ? ql_backend_name((enum ql_backend)index) : NULL;
}
