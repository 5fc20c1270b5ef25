/* Which Python runs the ONNX front end, and where it may import from. */
#ifndef QL_CLI_ONNX_PYTHON_H
#define QL_CLI_ONNX_PYTHON_H

#include <limits.h>
#include <stdbool.h>

struct ql_python {
    char interpreter[PATH_MAX];
    char packages[PATH_MAX]; /* the folder that holds ours; empty if the interpreter has it */
};

void ql_python_find(struct ql_python *python);

/* Sets PYTHONPATH, so call it in the child. */
bool ql_python_export_path(const struct ql_python *python);

#endif
