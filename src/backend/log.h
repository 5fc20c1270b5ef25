#ifndef QL_BACKEND_LOG_H
#define QL_BACKEND_LOG_H

#include <qnnlint/common.h>

#include "backend/object.h"

struct ql_chip {
    _Alignas(8) uint32_t soc_model;
    uint32_t arch;
};

struct ql_log {
    struct ql_object object;
    qnn_log_callback *callback; /* NULL: silent */
    atomic_uint level;

    /* Validation gets no device. All that links one to a backend is the log that they share. */
    _Atomic struct ql_chip chip;
    atomic_size_t device_count;
};

static inline bool
ql_log_level_is_valid(uint32_t level)
{
    return (level >= QNN_LOG_LEVEL_ERROR && level <= QNN_LOG_LEVEL_DEBUG) || level == QNN_UNDEFINED;
}

static inline bool
ql_log_wants(const struct ql_log *log, uint32_t level)
{
    return log->callback && level <= log->level;
}

struct ql_log *ql_log_new(qnn_log_callback *callback, uint32_t level);

/* The NULL handle stands for one silent log. Release what is found. */
struct ql_log *ql_log_find(qnn_handle handle);

void ql_log(const struct ql_log *log, uint32_t level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Logs an error and gives the status, so that a caller can return it. */
#define QL_LOG_REFUSAL(log, status, ...)                                                           \
    (ql_log((log), QNN_LOG_LEVEL_ERROR, __VA_ARGS__), (qnn_status)(status))

/* The same for an error. It gives `status`, unless the cause is a lack of memory. */
qnn_status ql_log_refusal(const struct ql_log *log, qnn_status status,
                          const struct qnnlint_error *error);

qnn_status ql_log_create(qnn_log_callback *callback, uint32_t level, qnn_handle *handle);
qnn_status ql_log_set_level(qnn_handle handle, uint32_t level);
qnn_status ql_log_free(qnn_handle handle);

#endif
