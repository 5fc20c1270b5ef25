/* Both ops follow the ONNX operators that ONNX Runtime lowers to them. */
#include <cblas.h>
#include <math.h>
#include <string.h>

#include "exec/kernels/families.h"
#include "exec/kernels/softmax.h"
#include "exec/shape.h"

/* Tables with one row for each position, and one angle for each pair of elements. */
struct rotation {
    const struct ql_view *cosines;
    const struct ql_view *sines;
    size_t pairs;
    size_t rows;
    bool interleaved;
};

static bool
read_rotation(struct ql_call *call, uint32_t first_input, size_t head_size, struct rotation *r)
{
    *r = (struct rotation){ql_input(call, first_input), ql_input(call, first_input + 1),
                           .interleaved = ql_flag(call, "interleaved", false)};
    if (!r->cosines || !r->sines)
        return ql_refuse(call, "the cosines or sines are missing");
    if (!ql_expect_rank(call, r->cosines, 2, 3) ||
        !ql_expect_count(call, r->sines, r->cosines->count))
        return false;
    r->pairs = r->cosines->dims[r->cosines->rank - 1];
    r->rows = ql_span(r->cosines, 0, r->cosines->rank - 1);
    return 2 * r->pairs <= head_size ||
           ql_refuse(call, "%zu angles are too many for a head of %zu", r->pairs, head_size);
}

static bool
rotate(struct ql_call *call, const struct rotation *r, double position, double *head)
{
    size_t row;

    if (!ql_checked_index(call, position, r->rows, &row))
        return false;
    for (size_t i = 0; i < r->pairs; i++) {
        double *first = r->interleaved ? &head[2 * i] : &head[i];
        double *second = r->interleaved ? first + 1 : first + r->pairs;
        double cosine = r->cosines->values[row * r->pairs + i];
        double sine = r->sines->values[row * r->pairs + i];
        double rotated = *first * cosine - *second * sine;

        *second = *first * sine + *second * cosine;
        *first = rotated;
    }
    return true;
}

static bool
rotary_embedding(struct ql_call *call)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *positions = ql_input(call, 3);
    const struct ql_view *y = ql_output(call, 0);
    struct rotation rotation;

    if (!ql_expect_rank(call, x, 4, 4) || !ql_expect_count(call, y, x->count) ||
        !read_rotation(call, 1, x->dims[3], &rotation) ||
        (positions && !QL_EXPECT_DIMS(call, positions, x->dims[0], x->dims[2])))
        return false;
    memcpy(y->values, x->values, x->count * sizeof *x->values);
    for (size_t head = 0; head < ql_span(x, 0, 3); head++) {
        size_t token = head / ql_span(x, 1, 3) * x->dims[2] + head % x->dims[2];

        if (!rotate(call, &rotation, positions ? positions->values[token] : (double)token,
                    y->values + head * x->dims[3]))
            return false;
    }
    return true;
}

enum {
    QUERY,
    LAST_POSITIONS, /* for each item, how many tokens it has in all, less one */
    TOTAL_LENGTH,
    KEY,
    VALUE,
    PAST_KEY,
    PAST_VALUE,
    COSINES,
    POSITIONS = COSINES + 2,
};

/* Where the heads of the new tokens lie. Without a key, the query holds all three. */
struct heads {
    double *values;
    size_t stride;
};

struct attention {
    struct ql_call *call;
    size_t batch;
    size_t tokens;
    size_t heads;
    size_t kv_heads;
    size_t head_size;
    size_t capacity; /* of the cache, in tokens */
    struct heads query;
    struct heads key;
    struct heads value;
    double *keys; /* the cache: [batch, kv_heads, capacity, head_size] */
    double *values;
    double *scores;
    bool rotates;
    struct rotation rotation;
};

static bool
read_heads(struct ql_call *call, struct attention *a)
{
    const struct ql_view *query = ql_input(call, QUERY);
    const struct ql_view *key = ql_input(call, KEY);
    const struct ql_view *value = ql_input(call, VALUE);
    int64_t heads = ql_integer(call, "num_heads", 0);
    int64_t kv_heads = ql_integer(call, "kv_num_heads", 0);

    if (!ql_expect_rank(call, query, 3, 3))
        return false;
    if (kv_heads < 1 || heads < 1 || heads > query->dims[2] || heads % kv_heads ||
        query->dims[2] % (key ? heads : heads + 2 * kv_heads) || !key != !value)
        return ql_refuse(call, "the head counts do not fit the query, key and value");
    a->batch = query->dims[0];
    a->tokens = query->dims[1];
    a->heads = heads;
    a->kv_heads = kv_heads;
    a->head_size = query->dims[2] / (key ? heads : heads + 2 * kv_heads);

    size_t kv_width = a->kv_heads * a->head_size;
    a->query = (struct heads){query->values, query->dims[2]};
    if (!key || !value) {
        a->key = (struct heads){query->values + a->heads * a->head_size, query->dims[2]};
        a->value = (struct heads){a->key.values + kv_width, query->dims[2]};
        return true;
    }
    a->key = (struct heads){key->values, kv_width};
    a->value = (struct heads){value->values, kv_width};
    return QL_EXPECT_DIMS(call, key, a->batch, a->tokens, kv_width) &&
           ql_expect_count(call, value, key->count);
}

/* The present cache starts as a copy of the past one. */
static double *
start_cache(const struct attention *a, const struct ql_view *past, const struct ql_view *present)
{
    struct ql_call *call = a->call;

    if (a->capacity > INT32_MAX || a->head_size > INT32_MAX) {
        ql_refuse(call, "the cache is too large");
        return NULL;
    }
    if ((present &&
         !QL_EXPECT_DIMS(call, present, a->batch, a->kv_heads, a->capacity, a->head_size)) ||
        (past && !QL_EXPECT_DIMS(call, past, a->batch, a->kv_heads, a->capacity, a->head_size)))
        return NULL;

    double *cache = present ? present->values
                            : ql_scratch(call, a->batch * a->kv_heads * a->head_size,
                                         a->capacity * sizeof *cache);
    if (cache && past)
        memcpy(cache, past->values, past->count * sizeof *cache);
    return cache;
}

static bool
read_attention(struct ql_call *call, struct attention *a)
{
    const struct ql_view *cache =
        ql_output(call, 1) ? ql_output(call, 1) : ql_input(call, PAST_KEY);
    const struct ql_view *positions = ql_input(call, POSITIONS);

    *a = (struct attention){call, .rotates = ql_flag(call, "do_rotary", false)};
    if (!read_heads(call, a) || (cache && !ql_expect_rank(call, cache, 4, 4)) ||
        !ql_expect_count(call, ql_input(call, LAST_POSITIONS), a->batch) ||
        !ql_expect_count(call, ql_input(call, TOTAL_LENGTH), 1) ||
        !QL_EXPECT_DIMS(call, ql_output(call, 0), a->batch, a->tokens, a->heads * a->head_size) ||
        (positions && !ql_expect_count(call, positions, a->batch * a->tokens)) ||
        (a->rotates && !read_rotation(call, COSINES, a->head_size, &a->rotation)))
        return false;
    a->capacity = cache ? cache->dims[2] : a->tokens;
    a->keys = start_cache(a, ql_input(call, PAST_KEY), ql_output(call, 1));
    a->values = a->keys ? start_cache(a, ql_input(call, PAST_VALUE), ql_output(call, 2)) : NULL;
    a->scores = a->values ? ql_scratch(call, a->capacity, sizeof *a->scores) : NULL;
    return a->scores;
}

/* Adds one token to the cache, in `slot`, and lets it attend to the first `visible` there. */
static bool
attend(const struct attention *a, size_t token, size_t slot, size_t visible)
{
    const struct ql_view *positions = ql_input(a->call, POSITIONS);
    double position = positions ? positions->values[token] : (double)slot;
    double scale = ql_number(a->call, "scale", 0);
    size_t size = a->head_size;

    for (size_t head = 0; head < a->heads; head++) {
        size_t kv_head = head / (a->heads / a->kv_heads);
        size_t start = (token / a->tokens * a->kv_heads + kv_head) * a->capacity * size;
        double *query = a->query.values + token * a->query.stride + head * size;
        double *key = a->keys + start + slot * size;

        memcpy(key, a->key.values + token * a->key.stride + kv_head * size, size * sizeof *key);
        memcpy(a->values + start + slot * size,
               a->value.values + token * a->value.stride + kv_head * size, size * sizeof *key);
        if (a->rotates && (!rotate(a->call, &a->rotation, position, query) ||
                           !rotate(a->call, &a->rotation, position, key)))
            return false;
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)visible, (int)size,
                    scale != 0 ? scale : 1 / sqrt((double)size), a->keys + start, (int)size, query,
                    1, 0, a->scores, 1);
        ql_softmax(a->scores, visible);
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)visible, (int)size, 1, a->values + start,
                    (int)size, a->scores, 1, 0,
                    ql_output(a->call, 0)->values + (token * a->heads + head) * size, 1);
    }
    return true;
}

static bool
group_query_attention(struct ql_call *call)
{
    struct attention a;

    if (!read_attention(call, &a))
        return false;

    /* A first prompt has no past, and may be padded on the right. */
    bool is_first_prompt = ql_input(call, TOTAL_LENGTH)->values[0] == (double)a.tokens;
    for (size_t item = 0; item < a.batch; item++) {
        size_t last;

        if (!ql_checked_index(call, ql_input(call, LAST_POSITIONS)->values[item], a.capacity,
                              &last))
            return false;
        if (a.tokens > (is_first_prompt ? a.capacity : last + 1))
            return ql_refuse(call, "%zu new tokens do not fit in the sequence", a.tokens);
        for (size_t i = 0; i < a.tokens; i++) {
            size_t slot = is_first_prompt ? i : last + 1 - a.tokens + i;

            if (!attend(&a, item * a.tokens + i, slot, (slot < last ? slot : last) + 1))
                return false;
        }
    }
    return true;
}

const struct ql_kernel ql_attention_kernels[] = {
    {"RotaryEmbedding", rotary_embedding, .inputs = 3},
    {"GroupQueryAttention", group_query_attention, .inputs = 3},
    {0},
};
