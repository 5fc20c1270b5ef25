/* The route of an ONNX model through `qnnlint check`. */
#ifndef QL_CLI_ONNX_ONNX_H
#define QL_CLI_ONNX_ONNX_H

#include "cli/check/check.h"
#include "read/onnx_result.h"

/* One model, to be loaded for one target. */
struct ql_onnx_job {
    const struct ql_onnx_options *options;
    const char *name;
    const char *data_folder;
    int file;
    const struct qnnlint_target *target;
};

/* Whether the path is "-" and standard input starts like an ONNX model. It consumes nothing. */
bool ql_onnx_is_piped(const char *path);

/* As ql_check_file. */
bool ql_check_onnx(struct ql_check *check, const char *path);

/* Has ONNX Runtime load the model on a library: NULL for ours, or the value of --confirm. */
bool ql_onnx_load(const struct ql_onnx_job *job, const char *library, struct ql_arena *arena,
                  struct ql_onnx_outcome *outcome, bool *crashed, struct qnnlint_error *error);

/* Has the front end say where the library of `--confirm bundled` is. NULL on an error. */
const char *ql_bundled_library(struct ql_arena *arena, struct qnnlint_error *error);

/* As ql_confirm, but it compares where the nodes end. */
bool ql_onnx_confirm(struct ql_confirmation *confirmation, const struct ql_onnx_job *job,
                     struct ql_result *result, struct qnnlint_error *error);

#endif
