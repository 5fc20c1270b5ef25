/* The table of functions that a client is given, and the calls that need no handle. */
#include "backend/identity.h"
#include "backend/tensor.h"
#include "tables/capability.h"
#include "tables/status.h"

QNNLINT_API qnn_get_providers QnnInterface_getProviders;

enum {
    /* HTA's own id is not published. Clients treat one that they do not know like the CPU's. */
    BACKEND_ID_HTA = 7,
    /* Clients copy as many slots as their own, perhaps newer, headers declare. */
    SPARE_SLOTS = 128,
};

static struct {
    struct qnn_interface interface;
    qnn_other_call *spare[SPARE_SLOTS];
} provider;

/* Keys that the matrix leaves out: the groups that every backend has, and the encodings. */
static qnn_status
unlisted_capability(uint32_t key)
{
    enum {
        CORE = 1,
        BACKEND = 101,
        CONTEXT = 201,
        GRAPH = 301,
        TENSOR = 501,
        SCALE_OFFSET_ENCODING = 509,
    };
    bool universal = key == CORE || key == BACKEND || key == CONTEXT || key == GRAPH ||
                     key == TENSOR || key == SCALE_OFFSET_ENCODING;

    return universal ? QNN_SUCCESS : QNN_PROPERTY_ERROR_UNKNOWN_KEY;
}

static qnn_status
has_capability(uint32_t key)
{
    const struct ql_capability *capability = ql_capability_with_key(key);

    if (!capability)
        return unlisted_capability(key);
    return capability->cells[ql_served_backend].support == QNNLINT_SUPPORT_YES
               ? QNN_SUCCESS
               : QNN_COMMON_ERROR_NOT_SUPPORTED;
}

static qnn_status
get_api_version(struct qnn_api_version *version)
{
    if (!version)
        return QNN_BACKEND_ERROR_INVALID_ARGUMENT;
    *version = provider.interface.version;
    return QNN_SUCCESS;
}

static qnn_status
get_build_id(const char **id)
{
    if (!id)
        return QNN_BACKEND_ERROR_INVALID_ARGUMENT;
    *id = "v2.51.0.qnnlint_" QNNLINT_VERSION; /* clients parse the SDK release out of it */
    return QNN_SUCCESS;
}

static qnn_status
get_message(qnn_status status, const char **message)
{
    const struct ql_status *known = ql_status_with_code(QNN_STATUS_CODE(status));

    if (!message)
        return QNN_ERROR_INVALID_ARGUMENT;
    if (!known)
        return QNN_ERROR_INVALID_ERROR_HANDLE;
    *message = known->meaning;
    return QNN_SUCCESS;
}

static qnn_status
free_verbose_message(const char *message)
{
    return message ? QNN_SUCCESS : QNN_ERROR_INVALID_ARGUMENT;
}

static qnn_status
not_supported(void)
{
    return QNN_COMMON_ERROR_NOT_SUPPORTED;
}

static qnn_status
not_supported_by_backend(void)
{
    return QNN_BACKEND_ERROR_NOT_SUPPORTED;
}

static const struct qnn_functions served = {
    .property_has_capability = has_capability,
    .backend_create = ql_backend_create,
    .backend_set_config = ql_backend_set_config,
    .backend_get_api_version = get_api_version,
    .backend_get_build_id = get_build_id,
    .backend_register_op_package = ql_backend_register_op_package,
    .backend_get_supported_operations = ql_backend_get_supported_operations,
    .backend_validate_op_config = ql_backend_validate_op_config,
    .backend_free = ql_backend_free,
    .context_create = ql_context_create,
    .context_set_config = ql_context_set_config,
    .context_free = ql_context_free,
    .graph_create = ql_graph_create,
    .graph_set_config = ql_graph_set_config,
    .graph_add_node = ql_graph_add_node,
    .graph_finalize = ql_graph_finalize,
    .graph_retrieve = ql_graph_retrieve,
    .graph_execute = ql_graph_execute,
    .tensor_create_context_tensor = ql_tensor_create_in_context,
    .tensor_create_graph_tensor = ql_tensor_create_in_graph,
    .log_create = ql_log_create,
    .log_set_level = ql_log_set_level,
    .log_free = ql_log_free,
    .device_get_infrastructure = ql_device_get_infrastructure,
    .device_create = ql_device_create,
    .device_set_config = ql_device_set_config,
    .device_free = ql_device_free,
    .error_get_message = get_message,
    .error_get_verbose_message = get_message,
    .error_free_verbose_message = free_verbose_message,
    .backend_get_property = not_supported_by_backend,
};

static void
fill_provider(void)
{
    bool htp = ql_served_backend == QL_BACKEND_HTP;
    bool cpu = ql_served_backend == QL_BACKEND_CPU;
    qnn_other_call *slots[sizeof served / sizeof(qnn_other_call *)];

    provider.interface = (struct qnn_interface){
        .backend_id = htp   ? QNN_BACKEND_ID_HTP
                      : cpu ? QNN_BACKEND_ID_CPU
                            : BACKEND_ID_HTA,
        .provider_name = htp   ? "HTP_QNNLINT"
                         : cpu ? "CPU_QNNLINT"
                               : "HTA_QNNLINT",
        .version = {.core = {2, 40, 0},
                    .backend =
                        htp ? (struct qnn_version){5, 51, 0} : (struct qnn_version){1, 0, 0}},
    };

    /* Clients call slots without checking for NULL. */
    memcpy(slots, &served, sizeof slots);
    for (size_t i = 0; i < QL_COUNT(slots); i++)
        slots[i] = slots[i] ? slots[i] : not_supported;
    memcpy(&provider.interface.functions, slots, sizeof slots);
    for (size_t i = 0; i < SPARE_SLOTS; i++)
        provider.spare[i] = not_supported;
}

qnn_status
QnnInterface_getProviders(const struct qnn_interface *const **providers, uint32_t *count)
{
    static const struct qnn_interface *const list[] = {&provider.interface};
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (!providers || !count)
        return QNN_COMMON_ERROR_INVALID_ARGUMENT;
    pthread_once(&once, fill_provider);
    *providers = list;
    *count = QL_COUNT(list);
    return QNN_SUCCESS;
}
