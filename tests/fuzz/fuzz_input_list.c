#include <string.h>

#include "client/input_list.h"
#include "fuzz.h"

static void
parse_for(size_t input_count, const uint8_t *data, size_t size)
{
    static const struct ql_tensor tensors[] = {{.name = "a"}, {.name = "b_1"}, {.name = "_0"}};
    const struct ql_tensor *const inputs[] = {&tensors[0], &tensors[1], &tensors[2]};
    struct ql_input_list list = {.name = "list", .input_count = input_count, .inputs = inputs};
    struct ql_arena arena = {0};
    struct qnnlint_error error;
    char *text = calloc(size + 1, 1);

    if (text && ql_input_list_parse(&list, memcpy(text, data, size), size, &arena, &error)) {
        for (const struct ql_input_row *row = list.rows; row; row = row->next) {
            for (size_t i = 0; i < input_count; i++)
                REQUIRE(!strpbrk(row->paths[i], "\r\n"));
        }
    }
    ql_arena_free(&arena);
    free(text);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t input_count = 0; input_count <= 3; input_count++)
        parse_for(input_count, data, size);
    return 0;
}
