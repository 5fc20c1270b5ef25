/* Runs the ONNX front end, `python -m qnnlint.onnx`, as a child process. */
#ifndef QL_CLI_ONNX_FRONT_END_H
#define QL_CLI_ONNX_FRONT_END_H

#include <stdbool.h>

#include <jansson.h>

#include <qnnlint/common.h>

struct ql_front_end_call {
    const char *name;   /* of the model, for messages */
    int model;          /* a file that becomes the child's standard input */
    const char *target; /* for QNNLINT_TARGET */
    size_t argument_count;
    const char *const *arguments;
};

/*
 * A new reference to the child's result, or NULL. `*crashed` says whether a signal ended the child.
 * Its temporary files are gone on return, and also when a signal ends this process meanwhile.
 */
json_t *ql_front_end_run(const struct ql_front_end_call *call, bool *crashed,
                         struct qnnlint_error *error);

#endif
