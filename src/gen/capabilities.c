#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "gen/generator.h"
#include "gen/table.h"
#include "gen/topics.h"

#define BACKENDS "cpu,gpu,hta,lpai,htp,htp-qemu,dsp"

static const char prefix[] = "QNN_PROPERTY_";

static bool
is_constant(const char *word)
{
    return *word && strcmp(word, as_c_constant(word)) == 0;
}

static const char *
short_name(const struct row *row)
{
    const char *name = row_text(row, "name");

    if (strncmp(name, prefix, strlen(prefix)) != 0 || !is_constant(name + strlen(prefix)))
        row_fail(row, "a name is a constant that starts with %s, not '%s'", prefix, name);
    return name + strlen(prefix);
}

static long
key_of(const struct row *row)
{
    return row_is(row, "key", "") ? 0 : row_integer(row, "key");
}

static void
check_key(const struct row *row)
{
    long key = key_of(row);

    if (key < 0 || key > INT32_MAX)
        row_fail(row, "key %ld is out of range", key);
    for (const struct row *other = row->table->rows; key && other < row; other++) {
        if (key_of(other) == key)
            row_fail(row, "line %zu has key %ld too", other->line, key);
    }
}

static void
emit_platforms(const struct row *row, const char *field, struct words cell)
{
    struct words platforms = {cell.count - 1, cell.items + 1};

    for (size_t i = 0; i < platforms.count; i++) {
        if (!is_constant(platforms.items[i]))
            row_fail(row, "a platform is written like QNX, not '%s'", platforms.items[i]);
    }
    emit(".support = QNNLINT_SUPPORT_YES, .%s = %s", field, as_c_list(platforms));
}

static void
emit_cell(const struct row *row, const char *backend)
{
    struct words cell = split(row_text(row, backend), ' ');

    emit("        [QL_BACKEND_%s] = {", as_c_constant(backend));
    if (cell.count > 1 && strcasecmp(cell.items[0], "only") == 0) {
        emit_platforms(row, "only", cell);
    } else if (cell.count > 1 && strcasecmp(cell.items[0], "except") == 0) {
        emit_platforms(row, "except", cell);
    } else {
        row_choice(row, backend, "yes,no,depends");
        emit(".support = QNNLINT_SUPPORT_%s", as_c_constant(cell.items[0]));
    }
    emit("},\n");
}

void
generate_capabilities(void)
{
    const struct table *table = table_load("capabilities.csv", "name,key," BACKENDS ",summary");
    struct words backends = split(BACKENDS, ',');

    table_require_unique(table, "name");
    emit_to("capability_ids.h");
    emit("#pragma once\n\nenum ql_capability_id {\n");
    FOR_EACH_ROW (row, table)
        emit("    QL_CAP_%s,\n", short_name(row));
    emit("    QL_CAP_COUNT,\n};\n");

    emit_to("capability_table.c");
    emit("#include \"tables/capability.h\"\n\n"
         "const struct ql_capability ql_capabilities[QL_CAP_COUNT] = {\n");
    FOR_EACH_ROW (row, table) {
        check_key(row);
        emit("    {%s, %s, %ld, {\n", as_c_string(row_text(row, "name")),
             as_c_string(row_text(row, "summary")), key_of(row));
        for (size_t i = 0; i < backends.count; i++)
            emit_cell(row, backends.items[i]);
        emit("    }},\n");
    }
    emit("};\n");
}
