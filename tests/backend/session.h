/* A QNN client for tests. Ops are written as in support/op_text.h. */
#ifndef TEST_BACKEND_SESSION_H
#define TEST_BACKEND_SESSION_H

#include <qnnlint/qnn_backend.h>

#include "support/suite.h"

#define assert_status(call, expected) ck_assert_uint_eq((call), (expected))
#define assert_ok(call) assert_status((call), QNN_SUCCESS)
#define assert_logged(text) ck_assert_msg(strstr(logged, (text)), "the log is: %s", logged)

#define FLOAT_RELU "Relu f32[1,4]:input -> f32[1,4]:output"

enum {
    SM8650 = 57,
    QCS6490 = 35, /* v68, with no FP16 */
};

struct session {
    const struct qnn_functions *qnn;
    qnn_handle log;
    qnn_handle backend;
    qnn_handle context;
    qnn_handle graph;
};

/* What this thread has been told through capture_log(). */
extern _Thread_local char logged[4096];
qnn_log_callback capture_log;

/* A path in the build tree. */
const char *built(const char *path);
const struct qnn_interface *load_backend(const char *name);

/* Everything from the log to an empty graph, with no device. */
struct session open_session(const char *name);
void close_session(const struct session *session);

struct qnn_op_config config_of(const char *op);
qnn_status create_device(const struct session *session, struct qnn_htp_device_config option,
                         qnn_handle *device);
qnn_status validate(const struct session *session, const char *op);

/* Creates the tensors that have no id yet, and adds the node. */
qnn_status add_node(const struct session *session, struct qnn_op_config *config);

/* For a graph whose ends are the first input and output of one node. */
qnn_status execute(const struct session *session, const struct qnn_op_config *config,
                   const void *input, uint32_t input_size, void *output, uint32_t output_size);

#endif
