#include <stdlib.h>

#include "backend/linked.h"
#include "backend/session.h"
#include "support/allocation.h"

struct scene {
    const char *package;
    struct qnn_op_config wide;
    struct qnn_op_config refused;
};

static qnn_status
compose(struct session *s, struct scene *scene)
{
    const struct qnn_operation_name *names;
    uint32_t count;
    qnn_status status = s->qnn->backend_register_op_package(s->backend, scene->package,
                                                            "swish_provider_v1_4", NULL);

    if (status || (status = s->qnn->backend_get_supported_operations(s->backend, &count, &names)) ||
        (status = s->qnn->backend_validate_op_config(s->backend, scene->wide)) ||
        (status = s->qnn->backend_validate_op_config(s->backend, scene->refused)) != 3110 ||
        (status = s->qnn->context_create(s->backend, NULL, NULL, &s->context)) ||
        (status = s->qnn->graph_create(s->context, "main", NULL, &s->graph)) ||
        (status = add_node(s, &scene->wide)))
        return status;
    return s->qnn->graph_finalize(s->graph, NULL, NULL);
}

static bool
attempt(void *context, struct qnnlint_error *error)
{
    struct scene *scene = context;
    struct session s = {.qnn = linked_backend()};
    qnn_handle device = NULL;
    float x = 1;
    float y[40];
    qnn_status status;

    for (uint32_t i = 0; i < scene->wide.input_count; i++)
        scene->wide.inputs[i].id = 0;
    scene->wide.outputs->id = 0;
    if (!(status = s.qnn->log_create(capture_log, QNN_LOG_LEVEL_ERROR, &s.log)) &&
        !(status = s.qnn->backend_create(s.log, NULL, &s.backend)) &&
        !(status = s.qnn->device_create(s.log, NULL, &device)) && !(status = compose(&s, scene)) &&
        !getenv("QNNLINT_RECORD"))
        status = execute(&s, &scene->wide, &x, sizeof x, y, sizeof y);
    s.qnn->backend_free(s.backend);
    s.qnn->device_free(device);
    s.qnn->log_free(s.log);
    error->status = status == QNN_COMMON_ERROR_MEM_ALLOC ? QNNLINT_ERROR_MEMORY : QNNLINT_OK;
    return !status;
}

START_TEST(each_failed_allocation_is_reported_and_leaks_nothing)
{
    struct scene scene = {
        built("tests/backend/libswish.so"),
        config_of("Concat f32[1]:input f32[1]:static*39 -> f32[40]:output axis=0"),
        config_of("Relu f32[2] -> f32[3]"),
    };

    if (_i)
        setenv("QNNLINT_RECORD", "/dev/null", 1);
    ck_assert_uint_gt(assert_survives_each_allocation(attempt, &scene), 20);
    unsetenv("QNNLINT_RECORD");
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_failed_allocation_is_reported_and_leaks_nothing, 0, 2);
}
