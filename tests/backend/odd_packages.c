/* Op packages that are not for our kernels, or not right. */
#include <stdlib.h>

#include <qnnlint/kernel.h>

QNNLINT_API qnn_op_package_provider for_another_backend, without_hook, too_new, nameless;

static const char *const ops[] = {"Op"};
static struct qnn_op_package_info package_info = {
    .op_names = ops, .op_count = 1, .package_info = "q"};

static qnn_status
init(void *infrastructure)
{
    return infrastructure ? QNN_OP_PACKAGE_ERROR_INVALID_INFRASTRUCTURE : QNN_SUCCESS;
}

static qnn_status
terminate(void)
{
    return QNN_SUCCESS;
}

static qnn_status
get_info(const struct qnn_op_package_info **info)
{
    *info = &package_info;
    return QNN_SUCCESS;
}

static qnn_status
validate(struct qnn_op_config config)
{
    return config.input_count == 1 ? QNN_SUCCESS : QNN_OP_PACKAGE_ERROR_VALIDATION_FAILURE;
}

/* It expects another backend's structs, so to call it at all is the fault. */
static qnn_status
create_op_impl(void *graph_infrastructure, void *node, void **op_impl)
{
    (void)graph_infrastructure;
    (void)node;
    (void)op_impl;
    abort();
}

qnn_status
for_another_backend(struct qnn_op_package_interface *interface)
{
    package_info.name = "odd";
    *interface = (struct qnn_op_package_interface){
        {1, 4, 0},
        .v1_4 = {init, terminate, get_info, validate, create_op_impl, .free_op_impl = init}};
    return QNN_SUCCESS;
}

qnn_status
without_hook(struct qnn_op_package_interface *interface)
{
    for_another_backend(interface);
    interface->v1_4.validate_op_config = NULL;
    return QNN_SUCCESS;
}

qnn_status
too_new(struct qnn_op_package_interface *interface)
{
    interface->version.major = 3;
    return QNN_SUCCESS;
}

qnn_status
nameless(struct qnn_op_package_interface *interface)
{
    for_another_backend(interface);
    package_info.name = "";
    return QNN_SUCCESS;
}
