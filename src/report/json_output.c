#include "report/json_output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "model/text.h"
#include "model/utf8.h"

/* Nine digits give back any float32. ASCII keeps terminal controls and bidi marks inert. */
#define DUMP_FLAGS (JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9))

static json_t *
repaired_string(const char *text)
{
    char *mended = ql_utf8_mend(text);
    json_t *string = json_string(mended);

    free(mended);
    return string;
}

json_t *
ql_json_text(struct ql_output *out, const char *text)
{
    if (!text)
        return NULL;

    json_t *string = json_string(text);
    return ql_output_require(out, string ? string : repaired_string(text));
}

void
ql_json_set(struct ql_output *out, json_t *object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(object, key, value) != 0)
        ql_output_fail(out, ENOMEM);
}

void
ql_json_set_text(struct ql_output *out, json_t *object, const char *key, const char *text)
{
    if (text)
        ql_json_set(out, object, key, ql_json_text(out, text));
}

void
ql_json_append(struct ql_output *out, json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) != 0)
        ql_output_fail(out, ENOMEM);
}

/* Escapes what jansson leaves: DEL, the "</script>" of a page, and a CI log's "##[command]". */
static int
write_chunk(const char *bytes, size_t count, void *output)
{
    size_t start = 0;

    for (size_t i = 0; i < count; i++) {
        if (bytes[i] == '<' || bytes[i] == 0x7F ||
            (bytes[i] == '#' && i > 0 && bytes[i - 1] == '#')) {
            ql_output_bytes(output, bytes + start, i - start);
            ql_output_markup(output, QL_TEXT("\\u%04x", (unsigned)bytes[i]));
            start = i + 1;
        }
    }
    ql_output_bytes(output, bytes + start, count - start);
    return 0;
}

static void
dump(struct ql_output *out, json_t *value, size_t flags)
{
    if (!out->failure && (!value || json_dump_callback(value, write_chunk, out, flags) != 0))
        ql_output_fail(out, ENOMEM);
    json_decref(value);
}

void
ql_json_write(struct ql_output *out, json_t *value)
{
    dump(out, value, DUMP_FLAGS);
}

void
ql_json_open(struct ql_output *out, json_t *value, const char *array_key)
{
    ql_print(out, "{");
    dump(out, value, DUMP_FLAGS | JSON_EMBED);
    ql_print(out, ", \"%s\": [", array_key);
}

void
ql_json_element(struct ql_output *out, size_t index, json_t *value)
{
    ql_output_markup(out, index ? ",\n  " : "\n  ");
    ql_json_write(out, value);
}
