/* The values of a static tensor, written as nested arrays. */
#include <math.h>

#include "model/element.h"
#include "read/graph/reader.h"

/* What a first pass over the values finds. */
struct census {
    size_t count;
    bool has_null;
    bool has_negative;
    bool has_fraction;
    double largest;
};

/* The cursor bounds the recursion, here and below. */
static void
take_census(struct ql_cursor *c, struct census *census)
{
    enum ql_json_kind kind = ql_cursor_peek(c);

    if (kind == QL_JSON_ARRAY) {
        for (ql_cursor_open_array(c, "data"); ql_cursor_element(c);)
            take_census(c, census);
    } else if (kind == QL_JSON_NULL) {
        census->has_null = true;
        ql_cursor_skip(c);
    } else {
        double value = ql_cursor_number(c, "each value");

        census->count++;
        census->has_negative |= value < 0;
        census->has_fraction |= !isfinite(value) || value != trunc(value);
        census->largest = fmax(census->largest, fabs(value));
    }
}

/* The largest 64-bit integers reach us rounded up, as `most` is. */
static bool
holds(const struct ql_datatype_facts *facts, double value)
{
    double most = (double)(UINT64_MAX >> (64 - facts->bits + facts->is_signed));
    double least = facts->is_signed ? -most - 1 : 0;

    return facts->family == QL_FAMILY_FLOAT ||
           (value >= least && value <= most && value == trunc(value));
}

/* Returns the index of the next value. */
static size_t
store_values(struct ql_cursor *c, enum ql_datatype datatype, void *data, size_t index)
{
    if (ql_cursor_peek(c) == QL_JSON_ARRAY) {
        for (ql_cursor_open_array(c, "data"); ql_cursor_element(c);)
            index = store_values(c, datatype, data, index);
        return index;
    }

    const char *at = c->position.at;
    double value = ql_cursor_number(c, "each value");

    if (holds(&ql_datatypes[datatype], value))
        ql_element_put(&(struct ql_tensor){.datatype = datatype}, data, index, value);
    else
        ql_cursor_fail(c, at, QNNLINT_ERROR_INPUT, "%.*s is not a value of %s",
                       (int)(c->position.at - at), at, ql_datatypes[datatype].name);
    return index + 1;
}

/* Dumps write null or empty arrays for what they cannot print: those values stay unknown. */
static void
store(struct ql_reader *r, struct ql_position start, const struct census *census,
      struct ql_tensor *tensor)
{
    struct ql_cursor *c = &r->cursor;
    uint64_t elements = ql_tensor_elements(tensor);

    if (c->failed || census->has_null || (!census->count && elements))
        return;
    if (census->count != elements) {
        ql_cursor_fail(c, start.at, QNNLINT_ERROR_INPUT, "%zu values do not fill the shape %s",
                       census->count, QL_SHAPE_OF(tensor));
        return;
    }

    char *data = ql_read_alloc(r, census->count, (ql_datatypes[tensor->datatype].bits + 7U) / 8);
    if (data) {
        c->position = start;
        store_values(c, tensor->datatype, data, 0);
    }
    tensor->data = data;
}

void
ql_read_data(struct ql_reader *r, struct ql_tensor *tensor)
{
    struct ql_position start = r->cursor.position;
    struct census census = {0};

    if (ql_datatypes[tensor->datatype].family == QL_FAMILY_OTHER) {
        ql_cursor_skip(&r->cursor);
        return;
    }
    take_census(&r->cursor, &census);
    store(r, start, &census, tensor);
}

struct shape {
    uint32_t dims[QL_MAX_RANK];
    uint32_t rank;     /* set by the first value or empty array; 0 until then */
    uint32_t measured; /* a bit for each dimension that an array has set */
};

static void
measure(struct ql_cursor *c, uint32_t depth, struct shape *shape)
{
    bool is_array = ql_cursor_peek(c) == QL_JSON_ARRAY;
    const char *at = c->position.at;
    uint32_t count = 0;
    bool even = true;

    if (!is_array) {
        ql_cursor_number(c, "each value");
    } else if (depth == QL_MAX_RANK) {
        ql_cursor_fail(c, at, QNNLINT_ERROR_LIMIT, "the rank is past the limit of %d", QL_MAX_RANK);
        return;
    } else {
        for (ql_cursor_open_array(c, "a parameter"); ql_cursor_element(c); count++)
            measure(c, depth + 1, shape);
        even = !(shape->measured & 1U << depth) || shape->dims[depth] == count;
        shape->dims[depth] = count;
        shape->measured |= 1U << depth;
    }
    if (!shape->rank)
        shape->rank = depth + is_array;
    if (!even || is_array != (depth < shape->rank))
        ql_cursor_fail(c, at, QNNLINT_ERROR_INPUT, "the rows of an array differ in shape");
}

void
ql_read_array(struct ql_reader *r, struct ql_tensor *tensor)
{
    struct ql_cursor *c = &r->cursor;
    struct ql_position start = c->position;
    struct shape shape = {0};
    struct census census = {0};

    measure(c, 0, &shape);
    c->position = start;
    take_census(c, &census);

    tensor->role = QL_ROLE_STATIC;
    tensor->rank = shape.rank;
    tensor->dims =
        ql_cursor_allocated(c, ql_arena_copy(r->arena, shape.dims, shape.rank, sizeof(uint32_t)));
    if (census.has_fraction || census.largest > (census.has_negative ? 0x1p31 : UINT32_MAX))
        tensor->datatype = QL_FLOAT_32;
    else
        tensor->datatype = census.has_negative ? QL_INT_32 : QL_UINT_32;
    if (!c->failed)
        store(r, start, &census, tensor);
}
