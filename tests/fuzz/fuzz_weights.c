#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client/weights.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t dims[] = {2, 2};
    struct ql_tensor tensors[] = {
        {.name = "w", .role = QL_ROLE_STATIC, .datatype = QL_FLOAT_32, .rank = 2, .dims = dims},
        {.name = "layer/b", .role = QL_ROLE_STATIC, .datatype = QL_INT_8, .rank = 1, .dims = dims},
    };
    struct ql_graph graph = {
        .file = "graph", .tensor_count = QL_COUNT(tensors), .tensors = tensors};
    struct qnnlint_error error;
    int file = memfd_create("weights", 0);

    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    if (ql_weights_load(&graph, QL_TEXT("/proc/self/fd/%d", file), &qnnlint_tar_reader,
                        &graph.arena, &error) &&
        ql_first_missing_weight(&graph))
        abort();
    ql_arena_free(&graph.arena);
    close(file);
    return 0;
}
