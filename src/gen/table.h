/* A CSV file in memory. Any fault ends the generator with the file and line. */
#ifndef QL_GEN_TABLE_H
#define QL_GEN_TABLE_H

#include <stdbool.h>
#include <stddef.h>

struct row {
    const struct table *table;
    size_t line;
    const char **cells;
};

struct table {
    const char *path;
    size_t column_count;
    const char **columns;
    size_t row_count;
    struct row *rows;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the name is being declared. */
#define FOR_EACH_ROW(name, in)                                                                     \
    for (const struct row *name = (in)->rows; (name) < (in)->rows + (in)->row_count; (name)++)
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * `columns` is the expected header, as "a,b,c"; the file may have them in any order and case.
 * Blank rows are skipped, cells are trimmed, and a row that repeats another is a fault.
 * The path is relative to the data folder.
 */
const struct table *table_load(const char *path, const char *columns);

/* Fails on two rows that agree in all of the columns, given as "a,b". */
void table_require_unique(const struct table *table, const char *columns);

/* The first row whose cell is `value`, or NULL. */
const struct row *table_find(const struct table *table, const char *column, const char *value);

const char *row_text(const struct row *row, const char *column);
bool row_is(const struct row *row, const char *column, const char *value);
long row_integer(const struct row *row, const char *column);

/* The position of the cell among `choices`, given as "a,b,c", in any letter case. */
size_t row_choice(const struct row *row, const char *column, const char *choices);

_Noreturn void row_fail(const struct row *row, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
