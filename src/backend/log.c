#include "backend/log.h"

#include <stdio.h>
#include <time.h>

#include <qnnlint/qnn_backend.h>

static struct ql_log silent_log = {.object.users = 1};

struct ql_log *
ql_log_new(qnn_log_callback *callback, uint32_t level)
{
    struct ql_log *log = ql_object_new(sizeof *log, NULL, NULL);

    if (log) {
        log->callback = callback;
        log->level = level;
    }
    return log;
}

struct ql_log *
ql_log_find(qnn_handle handle)
{
    return handle ? ql_object_find(handle, QL_OBJECT_LOG) : ql_object_retain(&silent_log);
}

void
ql_log(const struct ql_log *log, uint32_t level, const char *format, ...)
{
    if (!ql_log_wants(log, level))
        return;

    struct timespec now;
    va_list arguments;
    clock_gettime(CLOCK_MONOTONIC, &now);
    va_start(arguments, format);
    log->callback(format, level, (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec,
                  arguments);
    va_end(arguments);
}

/* What a client asks for by giving no callback. */
__attribute__((format(printf, 1, 0))) static void
write_to_default_stream(const char *format, uint32_t level, uint64_t timestamp, va_list arguments)
{
    (void)level;
    (void)timestamp;
    flockfile(stderr);
    fputs("qnnlint: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

qnn_status
ql_log_create(qnn_log_callback *callback, uint32_t level, qnn_handle *handle)
{
    if (!handle || !ql_log_level_is_valid(level))
        return QNN_LOG_ERROR_INVALID_ARGUMENT;

    struct ql_log *log = ql_log_new(callback ? callback : write_to_default_stream, level);
    if (!log)
        return QNN_COMMON_ERROR_MEM_ALLOC;
    *handle = ql_object_publish(log, QL_OBJECT_LOG);
    ql_object_release(log);
    return QNN_SUCCESS;
}

qnn_status
ql_log_set_level(qnn_handle handle, uint32_t level)
{
    struct ql_log *log = ql_object_find(handle, QL_OBJECT_LOG);

    if (!log)
        return QNN_LOG_ERROR_INVALID_HANDLE;
    if (ql_log_level_is_valid(level))
        log->level = level;
    ql_object_release(log);
    return ql_log_level_is_valid(level) ? QNN_SUCCESS : QNN_LOG_ERROR_INVALID_ARGUMENT;
}

qnn_status
ql_log_free(qnn_handle handle)
{
    struct ql_log *log = ql_object_find(handle, QL_OBJECT_LOG);

    if (log)
        log->level = 0; /* a backend may outlive its log, and the callback may not */
    ql_object_release(log);
    return ql_object_retire(handle, QL_OBJECT_LOG) ? QNN_SUCCESS : QNN_LOG_ERROR_INVALID_HANDLE;
}

qnn_status
ql_log_refusal(const struct ql_log *log, qnn_status status, const struct qnnlint_error *error)
{
    return QL_LOG_REFUSAL(
        log, error->status == QNNLINT_ERROR_MEMORY ? QNN_COMMON_ERROR_MEM_ALLOC : status, "%s",
        error->message);
}
