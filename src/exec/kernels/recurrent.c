#include <cblas.h>
#include <math.h>
#include <string.h>

#include "exec/kernels/families.h"
#include "exec/shape.h"

/* The operand numbers of one gate. NONE is never an operand. */
struct gate {
    uint32_t x_weights;
    uint32_t h_weights;
    uint32_t bias;
    uint32_t h_bias;
    uint32_t peephole;
    uint32_t layer_norm;
};

#define NONE UINT32_MAX

enum {
    INPUT_GATE,
    FORGET_GATE,
    CELL_GATE,
    OUTPUT_GATE,
    LSTM_GATES,
    LSTM_H0 = 10,
    LSTM_C0 = 11,
    LSTM_PROJECTION = 22,
    LSTM_PROJECTION_BIAS = 23,
    LSTM_RESET = 24,
    LSTM_FIRST_GATE_OUTPUT = 3,
};

static const struct gate lstm_gates[LSTM_GATES] = {
    [INPUT_GATE] = {16, 17, 21, NONE, 18, 12},
    [FORGET_GATE] = {1, 4, 7, NONE, 19, 13},
    [CELL_GATE] = {2, 5, 8, NONE, NONE, 14},
    [OUTPUT_GATE] = {3, 6, 9, NONE, 20, 15},
};

enum {
    UPDATE_GATE,
    RESET_GATE,
    NEW_GATE,
    GRU_GATES,
    GRU_H0 = 13,
    GRU_RESET = 14,
};

static const struct gate gru_gates[GRU_GATES] = {
    [UPDATE_GATE] = {1, 4, 7, 10, NONE, NONE},
    [RESET_GATE] = {2, 5, 8, 11, NONE, NONE},
    [NEW_GATE] = {3, 6, 9, 12, NONE, NONE},
};

struct sequence {
    struct ql_call *call;
    uint32_t steps;
    uint32_t batch;
    uint32_t inputs;
    uint32_t units;
    uint32_t outputs; /* differs from `units` under a projection */
    bool time_major;
    bool reverse;
};

/* Both pass an operand that is left out. */
static bool
expect_matrix(struct ql_call *call, uint32_t index, uint32_t rows, uint32_t columns)
{
    return !ql_input(call, index) || QL_EXPECT_DIMS(call, ql_input(call, index), rows, columns);
}

static bool
expect_count(struct ql_call *call, const struct ql_view *view, uint64_t rows, uint64_t columns)
{
    return !view || ql_expect_count(call, view, rows * columns);
}

static bool
read_sequence(struct ql_call *call, const struct gate *gates, size_t gate_count, struct sequence *s)
{
    const struct ql_view *x = ql_input(call, 0);
    const struct ql_view *h_weights = ql_input(call, gates[1].h_weights);

    if (!ql_expect_rank(call, x, 2, 3) || !ql_expect_rank(call, h_weights, 2, 2))
        return false;
    s->call = call;
    s->time_major = ql_flag(call, "time_major", true);
    s->reverse = ql_flag(call, "direction", false);
    s->steps = x->rank == 2 ? 1 : x->dims[!s->time_major];
    s->batch = x->rank == 2 ? x->dims[0] : x->dims[s->time_major];
    s->inputs = x->dims[x->rank - 1];
    s->units = h_weights->dims[0];
    s->outputs = h_weights->dims[1];
    if (!s->inputs || !h_weights->count || (s->inputs | s->units | s->outputs) > INT32_MAX)
        return ql_refuse(call, "the weights are empty or too large");

    for (const struct gate *gate = gates; gate < gates + gate_count; gate++) {
        const uint32_t vectors[] = {gate->bias, gate->h_bias, gate->peephole, gate->layer_norm};

        if (!expect_matrix(call, gate->x_weights, s->units, s->inputs) ||
            !expect_matrix(call, gate->h_weights, s->units, s->outputs))
            return false;
        for (size_t i = 0; i < QL_COUNT(vectors); i++) {
            if (!expect_count(call, ql_input(call, vectors[i]), 1, s->units))
                return false;
        }
    }
    return expect_count(call, ql_output(call, 0), (uint64_t)s->steps * s->batch, s->outputs);
}

/* Which row of the input and of the output belongs to the nth step that an item takes. */
static size_t
row_at(const struct sequence *s, size_t step, size_t item)
{
    size_t time = s->reverse ? s->steps - 1 - step : step;

    return s->time_major ? time * s->batch + item : item * s->steps + time;
}

static double
element_or(const struct ql_call *call, uint32_t index, size_t i, double absent)
{
    return ql_input(call, index) ? ql_input(call, index)->values[i] : absent;
}

/* sums += in[index] x vector, if that operand is there. */
static void
add_product(const struct ql_call *call, uint32_t index, const double *vector, double *sums)
{
    const struct ql_view *matrix = ql_input(call, index);

    if (matrix)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)matrix->dims[0], (int)matrix->dims[1], 1,
                    matrix->values, (int)matrix->dims[1], vector, 1, 1, sums, 1);
}

/* One operand that gives a part of the state its first value, and one that receives its last. */
struct state_part {
    uint32_t initial;
    uint32_t final;
    size_t count;
};

/* The parts, end to end. They go on from the last run unless the node is reset. */
static double *
restore_state(struct ql_call *call, const struct state_part *parts, size_t part_count,
              uint32_t reset_index)
{
    const struct ql_view *reset = ql_input(call, reset_index);
    size_t total = 0;

    for (const struct state_part *part = parts; part < parts + part_count; part++) {
        if (!expect_count(call, ql_input(call, part->initial), 1, part->count) ||
            !expect_count(call, ql_output(call, part->final), 1, part->count))
            return NULL;
        total += part->count;
    }

    double *state =
        expect_count(call, reset, 1, 1) ? ql_state(call, total + 1, sizeof *state) : NULL;
    if (!state)
        return NULL;

    double *has_run = &state[total];
    if (*has_run != 0 && reset && reset->values[0] == 0 && ql_input(call, 0)->rank == 3)
        return state;
    for (size_t p = 0, at = 0; p < part_count; p++) {
        for (size_t i = 0; i < parts[p].count; i++)
            state[at++] = element_or(call, parts[p].initial, i, 0);
    }
    *has_run = 1;
    return state;
}

static void
output_state(struct ql_call *call, const struct state_part *parts, size_t part_count,
             const double *state)
{
    for (size_t p = 0; p < part_count; state += parts[p++].count) {
        if (ql_output(call, parts[p].final))
            memcpy(ql_output(call, parts[p].final)->values, state, parts[p].count * sizeof *state);
    }
}

static double
logistic(double x)
{
    return 1 / (1 + exp(-x));
}

static double
clip(double x, double threshold)
{
    return threshold > 0 ? fmin(fmax(x, -threshold), threshold) : x;
}

static void
standardize(double *values, size_t count)
{
    const double epsilon = 1e-8;
    double mean = 0;
    double variance = 0;

    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        variance += (values[i] - mean) * (values[i] - mean) / (double)count;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - mean) / sqrt(variance + epsilon);
}

static void
lstm_gate(const struct sequence *s, int which, const double *x, const double *h, const double *cell,
          double *values)
{
    const struct gate *gate = &lstm_gates[which];

    for (size_t u = 0; u < s->units; u++)
        values[u] = ql_input(s->call, gate->peephole)
                        ? element_or(s->call, gate->peephole, u, 0) * cell[u]
                        : 0;
    add_product(s->call, gate->x_weights, x, values);
    add_product(s->call, gate->h_weights, h, values);
    if (ql_input(s->call, gate->layer_norm))
        standardize(values, s->units);
    for (size_t u = 0; u < s->units; u++) {
        double sum = values[u] * element_or(s->call, gate->layer_norm, u, 1) +
                     element_or(s->call, gate->bias, u, 0);

        values[u] = which == CELL_GATE ? tanh(sum) : logistic(sum);
    }
}

/* `work` receives the four gates, then the hidden values before their projection. */
static void
lstm_step(const struct sequence *s, const double *x, double *h, double *cell, double *work)
{
    double *input = work;
    double *forget = input + s->units;
    double *candidate = forget + s->units;
    double *output = candidate + s->units;
    double *hidden = output + s->units;
    bool coupled = !ql_input(s->call, lstm_gates[INPUT_GATE].x_weights);
    double cell_limit = ql_number(s->call, "cell_clip_threshold", 0);
    double output_limit = ql_number(s->call, "output_clip_threshold", 0);

    lstm_gate(s, INPUT_GATE, x, h, cell, input);
    lstm_gate(s, FORGET_GATE, x, h, cell, forget);
    lstm_gate(s, CELL_GATE, x, h, cell, candidate);
    for (size_t u = 0; u < s->units; u++) {
        input[u] = coupled ? 1 - forget[u] : input[u];
        cell[u] = clip(forget[u] * cell[u] + input[u] * candidate[u], cell_limit);
    }
    lstm_gate(s, OUTPUT_GATE, x, h, cell, output);
    for (size_t u = 0; u < s->units; u++)
        hidden[u] = output[u] * tanh(cell[u]);

    if (!ql_input(s->call, LSTM_PROJECTION)) {
        memcpy(h, hidden, s->units * sizeof *h);
        return;
    }
    for (size_t p = 0; p < s->outputs; p++)
        h[p] = element_or(s->call, LSTM_PROJECTION_BIAS, p, 0);
    add_product(s->call, LSTM_PROJECTION, hidden, h);
    for (size_t p = 0; p < s->outputs; p++)
        h[p] = clip(h[p], output_limit);
}

static bool
check_lstm(const struct sequence *s)
{
    struct ql_call *call = s->call;

    if (!ql_input(call, LSTM_PROJECTION) && s->outputs != s->units)
        return ql_refuse(call, "%u units cannot give %u outputs without a projection", s->units,
                         s->outputs);
    for (uint32_t i = 0; i <= LSTM_GATES; i++) {
        if (!expect_count(call, ql_output(call, LSTM_FIRST_GATE_OUTPUT + i), s->batch, s->units))
            return false;
    }
    return expect_matrix(call, LSTM_PROJECTION, s->outputs, s->units) &&
           expect_count(call, ql_input(call, LSTM_PROJECTION_BIAS), 1, s->outputs);
}

static bool
lstm(struct ql_call *call)
{
    struct sequence s;

    if (!read_sequence(call, lstm_gates, LSTM_GATES, &s) || !check_lstm(&s))
        return false;

    const struct state_part parts[] = {{LSTM_H0, 2, (size_t)s.batch * s.outputs},
                                       {LSTM_C0, 1, (size_t)s.batch * s.units}};
    double *state = restore_state(call, parts, QL_COUNT(parts), LSTM_RESET);
    double *work = state ? ql_scratch(call, s.units, (LSTM_GATES + 1) * sizeof *work) : NULL;
    if (!work)
        return false;
    for (size_t item = 0; item < s.batch; item++) {
        double *h = state + item * s.outputs;
        double *cell = state + parts[0].count + item * s.units;

        for (size_t step = 0; step < s.steps; step++) {
            size_t row = row_at(&s, step, item);

            lstm_step(&s, ql_input(call, 0)->values + row * s.inputs, h, cell, work);
            memcpy(ql_output(call, 0)->values + row * s.outputs, h, s.outputs * sizeof *h);
        }
        for (size_t i = 0; i <= LSTM_GATES; i++) {
            const struct ql_view *gate = ql_output(call, LSTM_FIRST_GATE_OUTPUT + i);

            if (gate)
                memcpy(gate->values + item * s.units, work + i * s.units, s.units * sizeof *work);
        }
    }
    output_state(call, parts, QL_COUNT(parts), state);
    return true;
}

/* values = in[weights] x vector + in[bias] */
static void
affine(const struct sequence *s, uint32_t weights, uint32_t bias, const double *vector,
       double *values)
{
    for (size_t u = 0; u < s->units; u++)
        values[u] = element_or(s->call, bias, u, 0);
    add_product(s->call, weights, vector, values);
}

enum {
    GRU_WORK_ROWS = 2 * GRU_GATES + 1,
};

static void
gru_step(const struct sequence *s, const double *x, double *h, double *work)
{
    bool linear_before_reset = ql_flag(s->call, "linear_before_reset", false);
    double *from_x[GRU_GATES];
    double *from_h[GRU_GATES];
    double *reset_h = work + (size_t)2 * GRU_GATES * s->units;

    for (size_t g = 0; g < GRU_GATES; g++) {
        from_x[g] = work + 2 * g * s->units;
        from_h[g] = from_x[g] + s->units;
        affine(s, gru_gates[g].x_weights, gru_gates[g].bias, x, from_x[g]);
        if (g != NEW_GATE || linear_before_reset)
            affine(s, gru_gates[g].h_weights, gru_gates[g].h_bias, h, from_h[g]);
    }
    for (size_t u = 0; u < s->units; u++) {
        double reset = logistic(from_x[RESET_GATE][u] + from_h[RESET_GATE][u]);

        from_h[NEW_GATE][u] *= reset;
        reset_h[u] = reset * h[u];
    }
    if (!linear_before_reset)
        affine(s, gru_gates[NEW_GATE].h_weights, gru_gates[NEW_GATE].h_bias, reset_h,
               from_h[NEW_GATE]);
    for (size_t u = 0; u < s->units; u++) {
        double update = logistic(from_x[UPDATE_GATE][u] + from_h[UPDATE_GATE][u]);

        h[u] = update * h[u] + (1 - update) * tanh(from_x[NEW_GATE][u] + from_h[NEW_GATE][u]);
    }
}

static bool
gru(struct ql_call *call)
{
    struct sequence s;

    if (!read_sequence(call, gru_gates, GRU_GATES, &s) ||
        !expect_matrix(call, gru_gates[0].h_weights, s.units, s.units))
        return false;

    const struct state_part part = {GRU_H0, 1, (size_t)s.batch * s.units};
    double *state = restore_state(call, &part, 1, GRU_RESET);
    double *work = state ? ql_scratch(call, s.units, GRU_WORK_ROWS * sizeof *work) : NULL;
    if (!work)
        return false;
    for (size_t item = 0; item < s.batch; item++) {
        double *h = state + item * s.units;

        for (size_t step = 0; step < s.steps; step++) {
            size_t row = row_at(&s, step, item);

            gru_step(&s, ql_input(call, 0)->values + row * s.inputs, h, work);
            memcpy(ql_output(call, 0)->values + row * s.units, h, s.units * sizeof *h);
        }
    }
    output_state(call, &part, 1, state);
    return true;
}

const struct ql_kernel ql_recurrent_kernels[] = {
    {"Lstm", lstm, .inputs = 7},
    {"Gru", gru, .inputs = 7},
    {0},
};
