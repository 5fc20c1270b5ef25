#include "cli/json.h"

#include <stdlib.h>

#include "cli/command.h"
#include "cli/terminal.h"

json_t *
ql_json_push(json_t *array, json_t *item)
{
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *
ql_json_strings(const char *const *strings)
{
    json_t *array = json_array();

    for (; *strings; strings++)
        array = ql_json_push(array, json_string(*strings));
    return array;
}

json_t *
ql_json_known(json_int_t number)
{
    return number ? json_integer(number) : json_null();
}

int
ql_print_json(json_t *document)
{
    char *text = document ? json_dumps(document, JSON_INDENT(2)) : NULL;

    json_decref(document);
    if (!text)
        return ql_complain("out of memory");
    puts(text);
    free(text);
    return QL_EXIT_PASSED;
}
