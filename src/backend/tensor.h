/* The tensors that a client has created: deep copies, known by id. */
#ifndef QL_BACKEND_TENSOR_H
#define QL_BACKEND_TENSOR_H

#include "backend/graph.h"

struct ql_created_tensor {
    struct ql_tensor tensor;
    const struct ql_served_graph *graph; /* NULL for a context tensor */

    /* Kept for graph tensors only, under their graph's lock. */
    bool is_read;
    bool is_written;
    uint64_t bound_in_run;
};

/* NULL, and a line in the log, unless the id is that of one of the graph's or its context's. */
struct ql_created_tensor *ql_tensor_find(const struct ql_served_graph *graph,
                                         const struct qnn_tensor *given);

/* A client may fill in no more than the id. A shape that it does give must be the tensor's. */
bool ql_tensor_shape_agrees(const struct ql_tensor *tensor, const struct qnn_tensor *given);

qnn_status ql_tensor_create_in_context(qnn_handle handle, struct qnn_tensor *given);
qnn_status ql_tensor_create_in_graph(qnn_handle handle, struct qnn_tensor *given);

#endif
