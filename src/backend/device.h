#ifndef QL_BACKEND_DEVICE_H
#define QL_BACKEND_DEVICE_H

#include <qnnlint/qnn_backend.h>

#include "backend/log.h"

struct ql_device {
    struct ql_object object;
    struct ql_log *log;
    _Atomic struct ql_chip chip; /* zeros: none was named */
    atomic_size_t context_count;
};

qnn_status ql_device_create(qnn_handle log_handle, const struct qnn_config **config,
                            qnn_handle *handle);
qnn_status ql_device_set_config(qnn_handle handle, const struct qnn_config **config);
qnn_status ql_device_get_infrastructure(const void **infrastructure);
qnn_status ql_device_free(qnn_handle handle);

#endif
