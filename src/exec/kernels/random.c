#include "exec/kernels/random.h"

#include <math.h>
#include <string.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

enum distribution {
    UNIFORM,
    NORMAL,
};

static uint64_t
next_bits(struct ql_random *random)
{
    uint64_t bits = random->state += 0x9E3779B97F4A7C15;

    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

struct ql_random *
ql_node_random(struct ql_call *call, const double *seed)
{
    struct ql_random *random = ql_state(call, 1, sizeof *random);

    if (!random || random->seeded)
        return random;
    random->seeded = true;
    if (seed)
        memcpy(&random->state, seed, sizeof random->state);
    for (const char *letter = call->op->name; !seed && *letter; letter++)
        random->state = next_bits(random) ^ (unsigned char)*letter;
    return random;
}

double
ql_random_uniform(struct ql_random *random)
{
    return (double)(next_bits(random) >> 11) * 0x1p-53;
}

/* The Box-Muller transform. */
double
ql_random_normal(struct ql_random *random)
{
    double radius = sqrt(-2 * log(1 - ql_random_uniform(random)));

    return radius * cos(2 * M_PI * ql_random_uniform(random));
}

static bool
draw(struct ql_call *call)
{
    const struct ql_view *seed = ql_input(call, 1);
    const struct ql_view *y = ql_output(call, 0);
    bool normal = call->variant == NORMAL;
    double origin = ql_number(call, normal ? "mean" : "low", 0);
    double spread = normal ? ql_number(call, "scale", 1) : ql_number(call, "high", 1) - origin;

    if (seed && !ql_expect_count(call, seed, 1))
        return false;

    struct ql_random *random = ql_node_random(call, seed ? seed->values : NULL);
    if (!random)
        return false;
    for (size_t i = 0; i < y->count; i++)
        y->values[i] = origin + spread * (normal ? ql_random_normal : ql_random_uniform)(random);
    return true;
}

const struct ql_kernel ql_random_kernels[] = {
    {"RandomNormalLike", draw, .inputs = 1, .variant = NORMAL},
    {"RandomUniformLike", draw, .inputs = 1, .variant = UNIFORM},
    {0},
};
