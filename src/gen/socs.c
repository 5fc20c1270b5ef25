#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "gen/generator.h"
#include "gen/table.h"
#include "gen/topics.h"

/* An empty cell is 0: not published. */
static long
optional_number(const struct row *row, const char *column)
{
    if (row_is(row, column, ""))
        return 0;

    long value = row_integer(row, column);
    if (value < 1 || value > UINT16_MAX)
        row_fail(row, "%s must be from 1 to %d, or empty", column, UINT16_MAX);
    return value;
}

static long
arch_of(const struct row *row)
{
    const char *text = row_text(row, "arch");

    if (!*text)
        return 0;
    if (!strchr("vV", *text) || strlen(text) != 3 || strspn(text + 1, "0123456789") != 2)
        row_fail(row, "arch must be like v75, or empty, not '%s'", text);
    return strtol(text + 1, NULL, 10);
}

static bool
owns_id(const struct row *row)
{
    return optional_number(row, "id") && row_choice(row, "owns_id", "no,yes");
}

static void
check_id(const struct row *row)
{
    long id = optional_number(row, "id");
    size_t owners = 0;

    FOR_EACH_ROW (other, row->table)
        owners += optional_number(other, "id") == id && owns_id(other);
    if (id && owners != 1)
        row_fail(row, "exactly one chip must own id %ld, not %zu", id, owners);
}

static bool
has_name(struct words names, const char *name)
{
    for (size_t i = 0; i < names.count; i++) {
        if (strcasecmp(names.items[i], name) == 0)
            return true;
    }
    return false;
}

static void
check_names(const struct table *socs)
{
    struct words *names = allocate(socs->row_count, sizeof *names);

    for (size_t i = 0; i < socs->row_count; i++) {
        const struct row *row = &socs->rows[i];
        const char *aliases = row_text(row, "aliases");

        names[i] =
            split(formatted("%s%s%s", row_text(row, "name"), *aliases ? ";" : "", aliases), ';');
        if (row_is(row, "name", "") || row_is(row, "sources", ""))
            row_fail(row, "a chip needs a name and its sources");
        for (size_t n = 0; n < names[i].count; n++) {
            if (!*names[i].items[n])
                row_fail(row, "an alias is empty");
            for (size_t j = 0; j < i; j++) {
                if (has_name(names[j], names[i].items[n]))
                    row_fail(row, "line %zu has the name '%s' too", socs->rows[j].line,
                             names[i].items[n]);
            }
        }
    }
}

static void
emit_owners(const struct table *socs)
{
    emit("\nconst struct ql_soc *const ql_soc_owners[] = {\n    NULL,\n");
    for (size_t i = 0; i < socs->row_count; i++) {
        if (owns_id(&socs->rows[i]))
            emit("    [%ld] = &ql_socs[%zu],\n", optional_number(&socs->rows[i], "id"), i);
    }
    emit("};\n\nconst size_t ql_soc_id_end = sizeof ql_soc_owners / sizeof *ql_soc_owners;\n");
}

void
generate_socs(void)
{
    const struct table *socs =
        table_load("socs.csv", "name,aliases,id,owns_id,arch,vtcm_mb,fp16,sources,note");

    check_names(socs);
    emit_to("soc_table.c");
    emit("#include \"tables/soc.h\"\n\nconst struct ql_soc ql_socs[] = {\n");
    FOR_EACH_ROW (row, socs) {
        check_id(row);
        emit("    {%s, %s, %s, ", as_c_string(row_text(row, "name")),
             as_c_list(split(row_text(row, "aliases"), ';')),
             as_c_list(split(row_text(row, "sources"), ';')));
        emit("%s, %ld, %d, %ld, %ld, %zu},\n", as_c_string_or_null(row_text(row, "note")),
             optional_number(row, "id"), owns_id(row), arch_of(row),
             optional_number(row, "vtcm_mb"), row_choice(row, "fp16", "unknown,no,yes"));
    }
    emit("};\n\nconst size_t ql_soc_count = %zu;\n", socs->row_count);
    emit_owners(socs);
}
