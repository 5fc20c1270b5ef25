/* QNN's op-package interface, versions 1.4 and 2.0. See qnn_types.h. */
#ifndef QNNLINT_QNN_OP_PACKAGE_H
#define QNNLINT_QNN_OP_PACKAGE_H

#include <qnnlint/qnn_types.h>

enum {
    QNN_OP_PACKAGE_ERROR_LIBRARY_ALREADY_INITIALIZED = 3000,
    QNN_OP_PACKAGE_ERROR_LIBRARY_NOT_INITIALIZED = 3001,
    QNN_OP_PACKAGE_ERROR_INVALID_HANDLE = 3002,
    QNN_OP_PACKAGE_ERROR_INVALID_INFRASTRUCTURE = 3100,
    QNN_OP_PACKAGE_ERROR_INVALID_INFO = 3101,
    QNN_OP_PACKAGE_ERROR_VALIDATION_FAILURE = 3110,
    QNN_OP_PACKAGE_ERROR_INVALID_ARGUMENT = 3200,
};

/* Only the name and the op names are required. */
struct qnn_op_package_info {
    const char *name;
    const char *const *op_names;
    const void *op_info;
    uint32_t op_count;
    const void *optimizations;
    uint32_t optimization_count;
    const char *sdk_build_id;
    const struct qnn_api_version *sdk_api_version;
    const void *package_info; /* each backend defines its own: ours is in kernel.h */
    const struct qnn_version *opset_version;
    size_t reserved[12];
};

/* One instance for the whole process. */
struct qnn_op_package_v1_4 {
    qnn_status (*init)(void *infrastructure);
    qnn_status (*terminate)(void);
    qnn_status (*get_info)(const struct qnn_op_package_info **info);
    qnn_status (*validate_op_config)(struct qnn_op_config config);
    qnn_status (*create_op_impl)(void *graph_infrastructure, void *node, void **op_impl);
    qnn_status (*free_op_impl)(void *op_impl);
    qnn_status (*log_initialize)(qnn_log_callback *callback, uint32_t level);
    qnn_status (*log_set_level)(uint32_t level);
    qnn_status (*log_terminate)(void);
};

/* Any number of instances, each behind a handle. */
struct qnn_op_package_v2_0 {
    qnn_status (*create)(void *infrastructure, qnn_log_callback *callback, uint32_t level,
                         qnn_handle *package);
    qnn_status (*get_info)(const struct qnn_op_package_info **info);
    qnn_status (*validate_op_config)(qnn_handle package, struct qnn_op_config config);
    qnn_status (*create_op_impl)(qnn_handle package, void *graph_infrastructure, void *node,
                                 void **op_impl);
    qnn_status (*free_op_impl)(qnn_handle package, void *op_impl);
    qnn_status (*log_set_level)(qnn_handle package, uint32_t level);
    qnn_status (*free)(qnn_handle package);
};

struct qnn_op_package_interface {
    struct qnn_version version; /* selects a member */
    union {
        struct qnn_op_package_v1_4 v1_4;
        struct qnn_op_package_v2_0 v2_0;
    };
};

/* What a package exports, under a name of its choice. */
typedef qnn_status qnn_op_package_provider(struct qnn_op_package_interface *interface);

#endif
