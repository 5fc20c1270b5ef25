#include "backend/linked.h"

#include "backend/identity.h"
#include "backend/module.h"

qnn_get_providers QnnInterface_getProviders;

const enum ql_backend ql_served_backend = QL_BACKEND_HTP;

const struct ql_executor *
ql_executor_load(struct qnnlint_error *error)
{
    (void)error;
    return &qnnlint_executor;
}

const struct qnn_functions *
linked_backend(void)
{
    const struct qnn_interface *const *providers;
    uint32_t count;

    QnnInterface_getProviders(&providers, &count);
    return &providers[0]->functions;
}
