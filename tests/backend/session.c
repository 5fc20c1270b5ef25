#include "backend/session.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "qnn/export.h"
#include "support/op_text.h"

_Thread_local char logged[4096];

void
capture_log(const char *format, uint32_t level, uint64_t timestamp, va_list arguments)
{
    size_t length = strlen(logged);

    (void)level;
    (void)timestamp;
    vsnprintf(logged + length, sizeof logged - length, format, arguments);
}

const char *
built(const char *path)
{
    return test_string(QL_TEXT("%s/%s", getenv("QNNLINT_TEST_BUILD"), path));
}

const struct qnn_interface *
load_backend(const char *name)
{
    /* Global, as ONNX Runtime loads it. */
    void *library =
        dlopen(built(QL_TEXT("src/backend/libqnnlint-%s.so", name)), RTLD_NOW | RTLD_GLOBAL);
    const struct qnn_interface *const *providers;
    uint32_t count;

    ck_assert_msg(library, "%s", dlerror());
    assert_ok(((qnn_get_providers *)dlsym(library, QNN_GET_PROVIDERS_SYMBOL))(&providers, &count));
    ck_assert_uint_eq(count, 1);
    return providers[0];
}

struct session
open_session(const char *name)
{
    struct session s = {.qnn = &load_backend(name)->functions};

    assert_ok(s.qnn->log_create(capture_log, QNN_LOG_LEVEL_WARN, &s.log));
    assert_ok(s.qnn->backend_create(s.log, NULL, &s.backend));
    assert_ok(s.qnn->context_create(s.backend, NULL, NULL, &s.context));
    assert_ok(s.qnn->graph_create(s.context, "main", NULL, &s.graph));
    return s;
}

void
close_session(const struct session *session)
{
    assert_ok(session->qnn->backend_free(session->backend));
    assert_ok(session->qnn->log_free(session->log));
}

struct qnn_op_config
config_of(const char *op)
{
    static struct ql_arena until_exit;
    struct qnn_op_config config;
    struct qnnlint_error error;

    ck_assert_msg(ql_qnn_export_op(&until_exit, op_from_text(op), &config, &error), "%s",
                  error.message);
    return config;
}

qnn_status
create_device(const struct session *session, struct qnn_htp_device_config option,
              qnn_handle *device)
{
    const struct qnn_config *list[] = {&(struct qnn_config){.custom = &option}, NULL};

    return session->qnn->device_create(session->log, list, device);
}

qnn_status
validate(const struct session *session, const char *op)
{
    *logged = 0;
    return session->qnn->backend_validate_op_config(session->backend, config_of(op));
}

static qnn_status
create_tensor(const struct session *session, struct qnn_tensor *tensor)
{
    return tensor->id ? 0 : session->qnn->tensor_create_graph_tensor(session->graph, tensor);
}

qnn_status
add_node(const struct session *session, struct qnn_op_config *config)
{
    qnn_status status = QNN_SUCCESS;

    for (uint32_t i = 0; !status && i < config->input_count; i++)
        status = create_tensor(session, &config->inputs[i]);
    for (uint32_t i = 0; !status && i < config->output_count; i++)
        status = create_tensor(session, &config->outputs[i]);
    for (uint32_t i = 0; !status && i < config->param_count; i++) {
        if (config->params[i].kind == QNN_PARAMTYPE_TENSOR)
            status = create_tensor(session, &config->params[i].tensor);
    }
    return status ? status : session->qnn->graph_add_node(session->graph, *config);
}

qnn_status
execute(const struct session *session, const struct qnn_op_config *config, const void *input,
        uint32_t input_size, void *output, uint32_t output_size)
{
    struct qnn_tensor in = config->inputs[0];
    struct qnn_tensor out = config->outputs[0];

    in.data = (void *)input;
    in.data_size = input_size;
    out.data = output;
    out.data_size = output_size;
    return session->qnn->graph_execute(session->graph, &in, 1, &out, 1, NULL, NULL);
}
