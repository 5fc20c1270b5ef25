/*
 * An op package with one op, Swish: y = x / (1 + exp(-beta x)), in FLOAT_32.
 * It offers both versions of the interface; a package of your own needs only one.
 */
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <qnnlint/kernel.h>

QNNLINT_API qnn_op_package_provider swish_provider_v1_4;
QNNLINT_API qnn_op_package_provider swish_provider_v2_0;

struct package {
    qnn_log_callback *log;
};

struct swish {
    struct qnnlint_kernel kernel;
    float beta;
};

static qnn_status
get_info(const struct qnn_op_package_info **info)
{
    static const char *const ops[] = {"Swish"};
    static const struct qnnlint_kernel_interface kernels = {QNNLINT_KERNEL_TAG,
                                                            QNNLINT_KERNEL_VERSION};
    static const struct qnn_op_package_info example = {
        .name = "example", .op_names = ops, .op_count = 1, .package_info = &kernels};

    if (!info)
        return QNN_OP_PACKAGE_ERROR_INVALID_INFO;
    *info = &example;
    return QNN_SUCCESS;
}

static qnn_status
refuse(const struct package *package, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (package->log)
        package->log(format, QNN_LOG_LEVEL_ERROR, 0, arguments);
    va_end(arguments);
    return QNN_OP_PACKAGE_ERROR_VALIDATION_FAILURE;
}

static bool
is_beta(const struct qnn_param *param)
{
    return strcmp(param->name, "beta") == 0 && param->kind == QNN_PARAMTYPE_SCALAR &&
           param->scalar.datatype == QNN_DATATYPE_FLOAT_32;
}

static bool
same_shape(const struct qnn_tensor *a, const struct qnn_tensor *b)
{
    return a->rank == b->rank &&
           (!a->rank || memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0);
}

static qnn_status
validate(qnn_handle package, struct qnn_op_config op)
{
    if (!package)
        return QNN_OP_PACKAGE_ERROR_INVALID_HANDLE;
    if (strcmp(op.type, "Swish") != 0)
        return refuse(package, "this package has no op %s", op.type);
    if (op.input_count != 1 || op.output_count != 1 || op.inputs->type == QNN_TENSOR_TYPE_NULL ||
        op.outputs->type == QNN_TENSOR_TYPE_NULL)
        return refuse(package, "Swish has one input and one output");
    if (op.inputs->datatype != QNN_DATATYPE_FLOAT_32 ||
        op.outputs->datatype != QNN_DATATYPE_FLOAT_32)
        return refuse(package, "Swish takes and gives FLOAT_32");
    if (!same_shape(op.inputs, op.outputs))
        return refuse(package, "the output of Swish must have the shape of its input");
    if (op.param_count > 1 || (op.param_count && !is_beta(op.params)))
        return refuse(package, "the only parameter of Swish is beta, a FLOAT_32 scalar");
    return QNN_SUCCESS;
}

static qnn_status
run(struct qnnlint_kernel *kernel, const struct qnn_op_config *node)
{
    float beta = ((struct swish *)kernel)->beta;
    const float *x = node->inputs->data;
    float *y = node->outputs->data;

    for (size_t i = 0; i < node->outputs->data_size / sizeof *y; i++)
        y[i] = x[i] / (1 + expf(-beta * x[i]));
    return QNN_SUCCESS;
}

static qnn_status
create_op_impl(qnn_handle package, void *graph_infrastructure, void *node, void **op_impl)
{
    const struct qnn_op_config *op = node;

    (void)package;
    (void)graph_infrastructure;
    if (!op || !op_impl)
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;

    struct swish *swish = malloc(sizeof *swish);
    if (!swish)
        return QNN_COMMON_ERROR_GENERAL;
    *swish = (struct swish){{run}, op->param_count ? op->params->scalar.f32 : 1};
    *op_impl = swish;
    return QNN_SUCCESS;
}

static qnn_status
free_op_impl(qnn_handle package, void *op_impl)
{
    (void)package;
    if (!op_impl)
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;
    free(op_impl);
    return QNN_SUCCESS;
}

/* Version 2.0: each backend creates an instance. */

static qnn_status
create(void *infrastructure, qnn_log_callback *log, uint32_t level, qnn_handle *handle)
{
    (void)infrastructure;
    (void)level; /* only errors are logged, and every level shows those */
    if (!handle)
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;

    struct package *package = malloc(sizeof *package);
    if (!package)
        return QNN_COMMON_ERROR_GENERAL;
    package->log = log;
    *handle = package;
    return QNN_SUCCESS;
}

static qnn_status
free_package(qnn_handle package)
{
    if (!package)
        return QNN_OP_PACKAGE_ERROR_INVALID_HANDLE;
    free(package);
    return QNN_SUCCESS;
}

qnn_status
swish_provider_v2_0(struct qnn_op_package_interface *interface)
{
    if (!interface)
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;
    interface->version = (struct qnn_version){2, 0, 0};
    interface->v2_0 = (struct qnn_op_package_v2_0){
        .create = create,
        .get_info = get_info,
        .validate_op_config = validate,
        .create_op_impl = create_op_impl,
        .free_op_impl = free_op_impl,
        .free = free_package,
    };
    return QNN_SUCCESS;
}

/* Version 1.4: the library is the one instance. */

static struct package library;
static bool initialised;

static qnn_status
init(void *infrastructure)
{
    (void)infrastructure;
    if (initialised)
        return QNN_OP_PACKAGE_ERROR_LIBRARY_ALREADY_INITIALIZED;
    initialised = true;
    return QNN_SUCCESS;
}

static qnn_status
terminate(void)
{
    initialised = false;
    return QNN_SUCCESS;
}

static qnn_status
validate_v1(struct qnn_op_config op)
{
    return initialised ? validate(&library, op) : QNN_OP_PACKAGE_ERROR_LIBRARY_NOT_INITIALIZED;
}

static qnn_status
create_op_impl_v1(void *graph_infrastructure, void *node, void **op_impl)
{
    return create_op_impl(&library, graph_infrastructure, node, op_impl);
}

static qnn_status
free_op_impl_v1(void *op_impl)
{
    return free_op_impl(&library, op_impl);
}

static qnn_status
log_initialize(qnn_log_callback *log, uint32_t level)
{
    (void)level;
    library.log = log;
    return QNN_SUCCESS;
}

static qnn_status
log_terminate(void)
{
    library.log = NULL;
    return QNN_SUCCESS;
}

qnn_status
swish_provider_v1_4(struct qnn_op_package_interface *interface)
{
    if (!interface)
        return QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT;
    interface->version = (struct qnn_version){1, 4, 0};
    interface->v1_4 = (struct qnn_op_package_v1_4){
        .init = init,
        .terminate = terminate,
        .get_info = get_info,
        .validate_op_config = validate_v1,
        .create_op_impl = create_op_impl_v1,
        .free_op_impl = free_op_impl_v1,
        .log_initialize = log_initialize,
        .log_terminate = log_terminate,
    };
    return QNN_SUCCESS;
}
