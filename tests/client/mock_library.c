/* A backend and an op package that do to each node what its name starts with. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <qnnlint/common.h>
#include <qnnlint/qnn_backend.h>
#include <qnnlint/qnn_op_package.h>

QNNLINT_API qnn_get_providers QnnInterface_getProviders;
QNNLINT_API qnn_op_package_provider mock_package;

static qnn_log_callback *logger;
static uint32_t chip;

static void
say(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (logger)
        logger(format, QNN_LOG_LEVEL_ERROR, 0, arguments);
    va_end(arguments);
}

static int
starts(const char *name, const char *word)
{
    return strncmp(name, word, strlen(word)) == 0;
}

static qnn_status
judge(struct qnn_op_config op)
{
    puts("noise from the library");
    fflush(stdout);
    if (starts(op.name, "crash"))
        raise(SIGKILL);
    if (starts(op.name, "hang"))
        raise(SIGALRM); /* as the client's patience running out would */
    if (starts(op.name, "exit"))
        _exit(0);
    if (starts(op.name, "shrug"))
        return QNN_COMMON_ERROR_NOT_SUPPORTED;
    if (!starts(op.name, "refuse"))
        return QNN_SUCCESS;
    say("<E> no %s on chip %u\n", op.type, chip);
    for (uint32_t i = 0; i < op.param_count; i++) {
        const struct qnn_param *param = &op.params[i];

        say("<E> %s is 0x%x", param->name,
            param->kind == QNN_PARAMTYPE_SCALAR ? param->scalar.datatype : param->tensor.datatype);
    }
    return QNN_OP_PACKAGE_ERROR_VALIDATION_FAILURE;
}

static qnn_status
validate(qnn_handle handle, struct qnn_op_config op)
{
    (void)handle;
    return judge(op);
}

static qnn_status
log_create(qnn_log_callback *callback, uint32_t level, qnn_handle *log)
{
    (void)level;
    logger = callback;
    *log = &logger;
    return QNN_SUCCESS;
}

static qnn_status
backend_create(qnn_handle log, const struct qnn_config **config, qnn_handle *backend)
{
    (void)config;
    if (getenv("MOCK_CRASHES_AT_START"))
        raise(SIGKILL);
    *backend = log;
    return QNN_SUCCESS;
}

static qnn_status
device_create(qnn_handle log, const struct qnn_config **config, qnn_handle *device)
{
    chip = ((const struct qnn_htp_device_config *)config[0]->custom)->soc_model;
    *device = log;
    if (chip < 100)
        return QNN_SUCCESS;
    say("this SDK is older than the chip");
    return QNN_DEVICE_ERROR_INVALID_CONFIG;
}

static qnn_status
get_build_id(const char **id)
{
    *id = "v2.99-mock";
    return QNN_SUCCESS;
}

qnn_status
QnnInterface_getProviders(const struct qnn_interface *const **providers, uint32_t *count)
{
    static const struct qnn_interface interface = {
        .backend_id = QNN_BACKEND_ID_HTP,
        .version.core = {2, 40, 0},
        .functions = {.log_create = log_create,
                      .backend_create = backend_create,
                      .backend_get_build_id = get_build_id,
                      .device_create = device_create,
                      .backend_validate_op_config = validate},
    };
    static const struct qnn_interface *const list[] = {&interface};

    *providers = list;
    *count = 1;
    return QNN_SUCCESS;
}

static qnn_status
package_create(void *infrastructure, qnn_log_callback *callback, uint32_t level,
               qnn_handle *package)
{
    (void)infrastructure;
    return log_create(callback, level, package);
}

static qnn_status
package_get_info(const struct qnn_op_package_info **info)
{
    static const char *const ops[] = {"Mystery"};
    static const struct qnn_op_package_info mock = {.name = "mock", .op_names = ops, .op_count = 1};

    *info = &mock;
    return QNN_SUCCESS;
}

static qnn_status
package_free(qnn_handle package)
{
    (void)package;
    return QNN_SUCCESS;
}

qnn_status
mock_package(struct qnn_op_package_interface *interface)
{
    *interface = (struct qnn_op_package_interface){
        .version = {2, 0, 0},
        .v2_0 = {.create = package_create,
                 .get_info = package_get_info,
                 .validate_op_config = validate,
                 .free = package_free},
    };
    return QNN_SUCCESS;
}
