/* libqnnlint-ops.so: the built-in op package on its own, under both interface versions. */
#include <pthread.h>
#include <stdlib.h>

#include <qnnlint/qnn_backend.h>

#include "backend/builtin.h"

QNNLINT_API qnn_op_package_provider qnnlint_ops_provider_v1_4;
QNNLINT_API qnn_op_package_provider qnnlint_ops_provider_v2_0;

static struct qnn_op_package_v2_0
builtin(void)
{
    struct qnn_op_package_interface interface;

    ql_builtin_provider(&interface);
    return interface.v2_0;
}

static qnn_status
create(void *infrastructure, qnn_log_callback *callback, uint32_t level, qnn_handle *handle)
{
    struct qnnlint_error error;

    if (!handle || (callback && !ql_log_level_is_valid(level)))
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;
    if (infrastructure)
        return QNN_OP_PACKAGE_ERROR_INVALID_INFRASTRUCTURE;

    struct ql_judge judge = {.log = ql_log_new(callback, level)};
    if (!judge.log)
        return QNN_COMMON_ERROR_MEM_ALLOC;

    qnn_status status = ql_target_parse(getenv("QNNLINT_TARGET"), &judge.target, &error)
                            ? builtin().create(&judge, NULL, 0, handle)
                            : QL_LOG_REFUSAL(judge.log, QNN_COMMON_ERROR_GENERAL,
                                             "QNNLINT_TARGET: %s", error.message);
    ql_object_release(judge.log);
    return status;
}

qnn_status
qnnlint_ops_provider_v2_0(struct qnn_op_package_interface *interface)
{
    qnn_status status = ql_builtin_provider(interface);

    if (!status)
        interface->v2_0.create = create;
    return status;
}

/* Version 1.4 is one instance of 2.0, whose log can be attached later. */

static pthread_mutex_t life_cycle = PTHREAD_MUTEX_INITIALIZER;
static _Atomic qnn_handle only_instance;
static qnn_log_callback *_Atomic log_callback;

static void
forward_log(const char *format, uint32_t level, uint64_t timestamp, va_list arguments)
{
    qnn_log_callback *callback = log_callback;

    if (callback)
        callback(format, level, timestamp, arguments);
}

static qnn_status
without_handle(qnn_status status)
{
    return status == QNN_OP_PACKAGE_ERROR_INVALID_HANDLE
               ? QNN_OP_PACKAGE_ERROR_LIBRARY_NOT_INITIALIZED
               : status;
}

static qnn_status
init(void *infrastructure)
{
    qnn_handle created;

    pthread_mutex_lock(&life_cycle);
    qnn_status status = only_instance
                            ? QNN_OP_PACKAGE_ERROR_LIBRARY_ALREADY_INITIALIZED
                            : create(infrastructure, forward_log, QNN_LOG_LEVEL_ERROR, &created);
    if (!status)
        only_instance = created;
    pthread_mutex_unlock(&life_cycle);
    return status;
}

static qnn_status
terminate(void)
{
    log_callback = NULL;
    return without_handle(builtin().free(atomic_exchange(&only_instance, NULL)));
}

static qnn_status
get_info(const struct qnn_op_package_info **info)
{
    return only_instance ? builtin().get_info(info) : QNN_OP_PACKAGE_ERROR_LIBRARY_NOT_INITIALIZED;
}

static qnn_status
validate(struct qnn_op_config config)
{
    return without_handle(builtin().validate_op_config(only_instance, config));
}

static qnn_status
create_op_impl(void *graph_infrastructure, void *node, void **op_impl)
{
    return without_handle(
        builtin().create_op_impl(only_instance, graph_infrastructure, node, op_impl));
}

static qnn_status
free_op_impl(void *op_impl)
{
    return without_handle(builtin().free_op_impl(only_instance, op_impl));
}

static qnn_status
log_set_level(uint32_t level)
{
    qnn_status status = without_handle(builtin().log_set_level(only_instance, level));

    return status == QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT ? QNN_LOG_ERROR_INVALID_ARGUMENT
                                                           : status;
}

static qnn_status
log_initialize(qnn_log_callback *callback, uint32_t level)
{
    qnn_status status = log_set_level(level);

    if (!status)
        log_callback = callback;
    return status;
}

static qnn_status
log_terminate(void)
{
    return log_initialize(NULL, QNN_LOG_LEVEL_ERROR);
}

qnn_status
qnnlint_ops_provider_v1_4(struct qnn_op_package_interface *interface)
{
    if (!interface)
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;
    *interface = (struct qnn_op_package_interface){
        .version = {1, 4, 0},
        .v1_4 = {init, terminate, get_info, validate, create_op_impl, free_op_impl, log_initialize,
                 log_set_level, log_terminate},
    };
    return QNN_SUCCESS;
}
